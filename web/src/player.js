import { OrbitCamera } from "./camera.js";
import { Director } from "./director.js";
import { showLabels } from "./labels.js";

const LONGEST_STEP = 0.5; // seconds; a longer gap means that the tab was hidden

/** Plays a cast on a stage. It draws only when something has changed, so a paused page costs nothing. */
export class Player {
  framesDrawn = 0;
  #placeLabels;
  #requested = false;
  #lastTick = null;

  constructor(stage, cast, playback, labelLayer) {
    const canvas = stage.renderer.domElement;
    Object.assign(this, { stage, cast, playback, camera: new OrbitCamera(canvas) });
    this.director = new Director(this.camera, cast, playback);
    this.#placeLabels = showLabels(labelLayer, cast);
    stage.scene.add(cast.object);
    this.#fit(canvas);
    this.director.open();
    stage.lightFor(this.camera.azimuth);

    playback.addEventListener("change", () => {
      cast.pose(playback.time);
      this.#request();
    });
    this.camera.addEventListener("change", () => this.#request());
    canvas.addEventListener("webglcontextrestored", () => this.#request());
    new ResizeObserver(() => {
      this.#fit(canvas);
      this.director.reframe();
    }).observe(canvas);
  }

  draw() {
    const { followed } = this.director;
    const watched = followed ? [followed] : this.cast.people;
    this.cast.cutaway.showTo(watched.map((person) => person.level));
    this.cast.dressFor(this.camera.lens);
    this.stage.draw(this.camera.lens, this.camera.target);
    this.#placeLabels(this.camera.lens);
    this.framesDrawn += 1;
  }

  #fit({ clientWidth, clientHeight }) {
    if (!clientWidth || !clientHeight) return;
    this.stage.resize(clientWidth, clientHeight);
    this.camera.setAspect(clientWidth / clientHeight);
  }

  #request() {
    if (!this.#requested) requestAnimationFrame((now) => this.#tick(now));
    this.#requested = true;
  }

  #tick(now) {
    this.playback.advance(Math.min((now - (this.#lastTick ?? now)) / 1000, LONGEST_STEP));
    this.#lastTick = this.playback.playing ? now : null;
    this.#requested = false;
    this.draw();
    if (this.playback.playing) this.#request();
  }
}
