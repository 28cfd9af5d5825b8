import { AnimationMixer, Box3, LoopOnce, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const STEADYING = [-0.5, -0.375, -0.25, -0.125, 0, 0.125, 0.25, 0.375, 0.5]; // seconds: about one stride

/** The people and things of a GLB that walkon wrote. */
export class Cast {
  static async load(glb, floor) {
    return new Cast(await new GLTFLoader().parseAsync(glb, ""), floor);
  }

  constructor({ scene, animations: [clip] }, floor) {
    this.object = scene;
    scene.traverse((node) => {
      // The shadow map covers only what is near the camera's focus, and would cut a building's shadow short.
      node.castShadow = !("scenery" in node.userData);
      node.receiveShadow = true;
      // A skinned mesh's bounds stay where it was bound, however far the person walks.
      if (node.isSkinnedMesh) node.frustumCulled = false;
    });
    const tagged = (tag) => scene.children.filter((node) => tag in node.userData);
    this.people = tagged("person").map((root) => new Person(root, clip, floor));
    this.things = tagged("thing").map((node) => new Thing(node));
    this.mixer = new AnimationMixer(scene);
    this.action = this.mixer.clipAction(clip).setLoop(LoopOnce).play();
    this.action.paused = true;
    const owners = new Map(this.people.map((person) => [person.id, person]));
    for (const share of [1, 0.75, 0.5, 0.25, 0]) {
      this.pose(share * clip.duration);
      for (const node of tagged("gear")) owners.get(node.userData.owner).makeRoomFor(node);
    }
  }

  get time() {
    return this.action.time;
  }

  pose(time) {
    this.action.time = time;
    this.mixer.update(0);
  }
}

class Person {
  #joints = new Map();
  #path;
  #standing;
  #floor;
  #reach;

  constructor(root, clip, floor) {
    this.id = root.userData.person;
    this.root = root;
    // three.js strips some characters from node names, and keeps the originals in userData.
    root.traverse((node) => this.#joints.set(node.userData.name.slice(this.id.length + 1), node));
    this.height = root.userData.height;
    [this.#standing, this.#floor, this.#reach] = [root.position.y, floor, 0.25 * this.height];
    this.#path = clip.tracks.find((track) => track.name === `${root.name}.position`).createInterpolant();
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
    const forward = this.root.getWorldDirection(new Vector3());
    return Math.atan2(forward.x, forward.z);
  }

  get top() {
    return this.jointPosition("skullbase").add(new Vector3(0, 0.14 * this.height, 0));
  }

  /** The point of the floor under the person, without the sway of each step. */
  placeAt(time) {
    const sum = new Vector3();
    for (const shift of STEADYING) sum.add(new Vector3().fromArray(this.#path.evaluate(time + shift)));
    sum.divideScalar(STEADYING.length);
    return sum.setY(Math.max(sum.y - this.#standing, this.#floor));
  }

  /** A box that holds the person at a time, with room for the arms, equipment and a name. */
  boxAt(time) {
    const place = this.placeAt(time);
    const reach = this.#reach;
    const top = 1.08 * this.height;
    return new Box3(new Vector3(-reach, 0, -reach), new Vector3(reach, top, reach)).translate(place);
  }
}

class Thing {
  constructor(node) {
    this.id = node.userData.thing;
    this.box = new Box3().setFromObject(node).expandByPoint(node.position);
    this.top = this.box.getCenter(new Vector3()).setY(this.box.max.y + 0.04);
  }
}
