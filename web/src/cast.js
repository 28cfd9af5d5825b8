import { AnimationClip, AnimationMixer, Box3, LinearInterpolant, LoopOnce, Quaternion, Vector3 } from "three";
import { Cutaway } from "./cutaway.js";
import { Effect } from "./effects.js";
import { loadModel } from "./models.js";

const STEADYING = [-0.5, -0.375, -0.25, -0.125, 0, 0.125, 0.25, 0.375, 0.5]; // seconds: about one stride
const LIGHTER_FROM = 15; // metres
const MOST_GLANCES = 400;

/** The people and things of a GLB that walkon wrote. */
export class Cast {
  /** Boxes that stand for all that the effects cover. */
  spectacle = [];
  #shows = [];

  static async load(glb, floor) {
    return new Cast(await loadModel(glb), floor);
  }

  constructor({ scene, animations: [clip = new AnimationClip("still", 0, [])] }, floor) {
    this.object = scene;
    const tagged = (tag) => scene.children.filter((node) => tag in node.userData);
    this.people = tagged("person").map((root) => new Person(root, clip, floor));
    this.things = tagged("thing").map((node) => new Thing(node));
    this.inPlace = tagged("scenery").length > 0;
    this.cutaway = new Cutaway(scene);
    this.mixer = new AnimationMixer(scene);
    this.action = this.mixer.clipAction(clip).setLoop(LoopOnce).play();
    this.action.paused = true;
    for (const person of this.people) if (!person.standard) person.survey(this, clip.duration);
    const owners = new Map(this.people.map((person) => [person.id, person]));
    for (const share of [1, 0.75, 0.5, 0.25, 0]) {
      this.pose(share * clip.duration);
      for (const node of tagged("gear")) owners.get(node.userData.owner).makeRoomFor(node);
      for (const thing of this.things) thing.include();
    }
  }

  get time() {
    return this.action.time;
  }

  pose(time) {
    this.action.time = time;
    this.mixer.update(0);
    for (const show of this.#shows) show(time);
  }

  /** The members of a large crowd have a lighter body for when they are far from the camera. */
  dressFor(lens) {
    for (const node of this.object.children) {
      const [near, far] = node.userData.geometries ?? [];
      if (!near) continue;
      const distant = node.skeleton.bones[0].position.distanceTo(lens.position) > LIGHTER_FROM;
      Object.assign(node, { geometry: (distant && far) || near, visible: Boolean(far) || !distant });
    }
  }

  makeRoomFor(points) {
    this.spectacle = points.map((point) => new Box3().expandByPoint(new Vector3(...point)));
  }

  addEffect(look, states, fps) {
    const [effect, { order }] = [new Effect(look), look];
    const show = (time) => effect.show(states, Effect.size(look) * order[Math.min(Math.round(time * fps), order.length - 1)]);
    this.#shows.push(show);
    this.object.add(effect.object);
    show(0);
  }
}

class Person {
  #joints = new Map();
  #path;
  #standing;
  #floor;
  #reach;
  #hips;
  #unturn;
  #crown = 0;

  constructor(root, clip, floor) {
    this.id = root.userData.person;
    this.root = root;
    // three.js strips some characters from node names, and keeps the originals in userData.
    const bare = (name) => (name.startsWith(`${this.id}_`) ? name.slice(this.id.length + 1) : name);
    root.traverse((node) => this.#joints.set(bare(node.userData.name), node));
    this.#hips = this.#joints.get("humanoid_root") ?? firstFork(root);
    this.#unturn = this.#hips.getWorldQuaternion(new Quaternion()).invert();
    /** Whether it is built like the people of a scene, whose root goes where they go. */
    this.standard = this.#hips === root && this.#joints.has("sacroiliac") && root.position.y > 0;
    this.height = root.userData.height;
    if (this.#joints.has("skullbase")) {
      const above = this.standard ? 1.04 * this.height - this.jointPosition("skullbase").y : 0;
      this.#crown = Math.max(0.14 * this.height, above);
    }
    [this.#standing, this.#floor, this.#reach] = [root.position.y, floor, 0.25 * this.height];
    this.#path = clip.tracks.find((track) => track.name === `${root.name}.position`).createInterpolant();
  }

  /** Find the path and the reach of any other skeleton by playing it through. */
  survey(cast, seconds) {
    const count = Math.min(Math.ceil(seconds * 8) + 1, MOST_GLANCES);
    const times = Array.from({ length: count }, (_, n) => (seconds * n) / Math.max(count - 1, 1));
    const joints = [];
    this.#hips.traverse((node) => joints.push(node));
    const path = times.flatMap((time) => {
      cast.pose(time);
      const box = new Box3().setFromPoints(joints.map((node) => node.getWorldPosition(new Vector3())));
      const [middle, size] = [box.getCenter(new Vector3()), box.getSize(new Vector3())];
      this.#reach = Math.max(this.#reach, 0.55 * size.x, 0.55 * size.z);
      return [middle.x, Math.max(box.max.y - this.height, this.#floor), middle.z];
    });
    [this.#path, this.#standing] = [new LinearInterpolant(times, path, 3, []), 0];
  }

  /** Widen the person's box to hold a piece of their equipment where it is now. */
  makeRoomFor(piece) {
    if (piece.scale.x < 1e-3) return;
    const { min, max } = new Box3().setFromObject(piece).translate(this.root.position.clone().negate());
    this.#reach = Math.max(this.#reach, -min.x, max.x, -min.z, max.z);
  }

  /** Where an H-Anim joint is now, in the world. */
  jointPosition(name) {
    return this.#joints.get(name).getWorldPosition(new Vector3());
  }

  /** The way that the pelvis now faces, in radians from +Z toward +X. */
  get facing() {
    const turn = this.#hips.getWorldQuaternion(new Quaternion()).multiply(this.#unturn);
    const forward = new Vector3(0, 0, 1).applyQuaternion(turn);
    return Math.atan2(forward.x, forward.z);
  }

  get top() {
    if (this.#joints.has("skullbase")) return this.jointPosition("skullbase").add(new Vector3(0, this.#crown, 0));
    return this.#hips.getWorldPosition(new Vector3()).setY(this.#floor + this.height);
  }

  /** The point of the floor under the person, without the sway of each step. */
  placeAt(time) {
    const sum = new Vector3();
    for (const shift of STEADYING) sum.add(new Vector3().fromArray(this.#path.evaluate(time + shift)));
    sum.divideScalar(STEADYING.length);
    return sum.setY(Math.max(sum.y - this.#standing, this.#floor));
  }

  /** About the height of the feet now, whether the person stands, sits or lies. */
  get level() {
    if (!this.standard) return this.#floor;
    return Math.min(this.jointPosition("l_talocrural").y, this.jointPosition("r_talocrural").y, this.root.position.y);
  }

  /** A box that holds the person at a time, with room for the arms, equipment and a name. */
  boxAt(time) {
    const place = this.placeAt(time);
    const reach = this.#reach;
    const top = 1.08 * this.height;
    return new Box3(new Vector3(-reach, 0, -reach), new Vector3(reach, top, reach)).translate(place);
  }
}

function firstFork(joint) {
  return joint.children.length === 1 && joint.children[0].children.length ? firstFork(joint.children[0]) : joint;
}

class Thing {
  #node;

  constructor(node) {
    this.id = node.userData.thing;
    this.#node = node;
    /** Holds every place at which `include` has seen it. */
    this.box = this.#bounds();
  }

  get top() {
    const box = this.#bounds();
    return box.getCenter(new Vector3()).setY(box.max.y + 0.04);
  }

  include() {
    this.box.union(this.#bounds());
  }

  #bounds() {
    return new Box3().setFromObject(this.#node).expandByPoint(this.#node.position);
  }
}
