// The pose stream, as docs/live.md lays it out, played a moment late so that there are two frames to move between.
import { Quaternion, Vector3 } from "three";

const VERSION = 1;
const [HEADER, POINT, FACE, PIECE] = [24, 24, 52, 32]; // bytes
const STEPS = 511 * Math.SQRT2;
const DELAY = 0.08; // seconds
const KEPT = 12;
const ADRIFT = 0.5; // seconds; a frame that is later than this sets the clock afresh

const [turnA, turnB, pointB] = [new Quaternion(), new Quaternion(), new Vector3()];
const parts = [0, 0, 0, 0];

class Frame {
  constructor(buffer) {
    const data = (this.data = new DataView(buffer));
    if (data.getUint16(0, true) !== VERSION) throw new Error("The server is of another version. Reload the page.");
    this.stride = POINT + 4 * data.getUint16(2, true) + FACE;
    this.revision = data.getUint32(4, true);
    this.time = data.getFloat64(8, true);
    this.pieces = HEADER + this.stride * data.getUint32(16, true);
    this.effects = this.pieces + PIECE * data.getUint32(20, true);
  }

  point(at, into) {
    const { data } = this;
    return into.set(data.getFloat64(at, true), data.getFloat64(at + 8, true), data.getFloat64(at + 16, true));
  }

  turn(at, into) {
    const word = this.data.getUint32(at, true);
    const largest = word >>> 30;
    let [shift, rest] = [20, 1];
    for (let part = 0; part < 4; part++) {
      if (part === largest) continue;
      parts[part] = (((word >>> shift) & 1023) - 511) / STEPS;
      [shift, rest] = [shift - 10, rest - parts[part] ** 2];
    }
    parts[largest] = Math.sqrt(Math.max(rest, 0));
    return into.fromArray(parts);
  }
}

/** Everything at one time, between two frames. People and pieces go by their place in the cast. */
class Moment {
  constructor(from, to, time) {
    const share = to === from ? 0 : (time - from.time) / (to.time - from.time);
    Object.assign(this, { from, to, share, time, revision: from.revision });
  }

  root(person, into) {
    return this.#point(HEADER + person * this.from.stride, into);
  }

  joint(person, joint, into) {
    return this.#turn(HEADER + person * this.from.stride + POINT + 4 * joint, into);
  }

  face(person, shape) {
    const at = HEADER + (person + 1) * this.from.stride - FACE + shape;
    return (this.from.data.getUint8(at) * (1 - this.share) + this.to.data.getUint8(at) * this.share) / 255;
  }

  placePiece(piece, { position, quaternion, scale }) {
    const at = this.from.pieces + piece * PIECE;
    this.#point(at, position);
    this.#turn(at + POINT, quaternion);
    scale.setScalar(Math.max(this.from.data.getFloat32(at + POINT + 4, true), 1e-6));
  }

  #point(at, into) {
    return this.from.point(at, into).lerp(this.to.point(at, pointB), this.share);
  }

  #turn(at, into) {
    return into.slerpQuaternions(this.from.turn(at, turnA), this.to.turn(at, turnB), this.share);
  }
}

export class Poses {
  #frames = [];
  #lead = 0; // of the world's clock over the page's

  /** The time in the world that is shown and heard now. */
  get time() {
    return performance.now() / 1000 + this.#lead - DELAY;
  }

  add(buffer) {
    const frame = new Frame(buffer);
    const last = this.#frames.at(-1);
    if (last && (last.revision !== frame.revision || last.time >= frame.time)) this.#frames = [];
    // The frame that came soonest tells the time best; later ones pull only a little.
    const lead = frame.time - performance.now() / 1000;
    const afresh = lead > this.#lead || lead < this.#lead - ADRIFT || !last;
    this.#lead = afresh ? lead : this.#lead + 0.02 * (lead - this.#lead);
    this.#frames = [...this.#frames.slice(1 - KEPT), frame];
  }

  forget() {
    this.#frames = [];
  }

  /** Null until a frame has come. */
  now() {
    return this.at(this.time);
  }

  /** As near to a time as the frames that are kept allow. */
  at(wanted) {
    const frames = this.#frames;
    if (!frames.length) return null;
    const time = Math.min(Math.max(wanted, frames[0].time), frames.at(-1).time);
    const before = frames.findLastIndex((frame) => frame.time <= time);
    return new Moment(frames[before], frames[before + 1] ?? frames[before], time);
  }
}
