import { actionBoxes, apparentHeight, bestAzimuth, shotOf } from "./framing.js";

const SMALLEST_FIGURE = 0.45; // of the picture's height

/** Points the camera at the whole scene or at one person. */
export class Director {
  /** The person whom the camera goes along with, or null. */
  followed = null;
  #camera;
  #cast;
  #playback;
  #action;
  #place;

  constructor(camera, cast, playback) {
    [this.#camera, this.#cast, this.#playback] = [camera, cast, playback];
    this.#action = actionBoxes(cast, playback.seconds);
    playback.addEventListener("change", () => this.#keepUp());
  }

  /** Show the whole scene, unless a lone person would be lost in it. */
  open() {
    const { lens } = this.#camera;
    const [lead, ...others] = this.#cast.people;
    const azimuth = bestAzimuth(this.#cast, this.#playback.seconds);
    const lost = apparentHeight(lead, shotOf(this.#action, azimuth, lens), lens) < SMALLEST_FIGURE;
    this.follow(lost && !others.length ? lead : null, azimuth);
  }

  follow(person, azimuth = this.#camera.azimuth) {
    const { time } = this.#playback;
    this.followed = person;
    this.#place = person?.placeAt(time);
    const boxes = person ? [person.boxAt(time)] : this.#action;
    this.#camera.cutTo(shotOf(boxes, azimuth, this.#camera.lens));
  }

  /** Fit the shot to a picture of another shape, unless the viewer chose it. */
  reframe() {
    if (!this.#camera.handled) this.follow(this.followed);
  }

  #keepUp() {
    if (!this.followed) return;
    const place = this.followed.placeAt(this.#playback.time);
    this.#camera.carry(place.clone().sub(this.#place));
    this.#place = place;
  }
}
