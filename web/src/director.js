import { Vector3 } from "three";
import { actionBoxes, apparentHeight, bestAzimuth, shotOf } from "./framing.js";

const SMALLEST_FIGURE = 0.45; // of the picture's height
const SMALLEST_OF_MANY = 0.05;
const SURROUNDINGS = new Vector3(1.2, 0.2, 1.2); // metres of a place that are shown round someone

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

  /** Show the whole scene, unless a lone person would be lost in it, or everybody in a large place. */
  open() {
    const { lens } = this.#camera;
    const [lead, ...others] = this.#cast.people;
    const azimuth = bestAzimuth(this.#cast, this.#playback.seconds);
    if (!lead || this.#cast.spectacle.length) return this.follow(null, lead ? azimuth : 0.4);
    const share = apparentHeight(lead, shotOf(this.#action, azimuth, lens, this.#cast.inPlace), lens);
    const lost = others.length ? this.#cast.inPlace && share < SMALLEST_OF_MANY : share < SMALLEST_FIGURE;
    this.follow(lost ? lead : null, azimuth);
  }

  follow(person, azimuth = this.#camera.azimuth) {
    const { time } = this.#playback;
    this.followed = person;
    this.#place = person?.placeAt(time);
    const { inPlace } = this.#cast;
    const boxes = person ? [person.boxAt(time)] : this.#action;
    if (person && inPlace) boxes[0].expandByVector(SURROUNDINGS);
    this.#camera.cutTo(shotOf(boxes, azimuth, this.#camera.lens, inPlace));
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
