import { AnimationMixer, Box3, LoopOnce, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const STEADYING = [-0.5, -0.375, -0.25, -0.125, 0, 0.125, 0.25, 0.375, 0.5]; // seconds: about one stride

/** The people and things of a GLB that walkon wrote. */
export class Cast {
  static async load(glb) {
    return new Cast(await new GLTFLoader().parseAsync(glb, ""));
  }

  constructor({ scene, animations: [clip] }) {
    this.object = scene;
    scene.traverse((node) => {
      node.castShadow = node.receiveShadow = true;
      // A skinned mesh's bounds stay where it was bound, however far the person walks.
      if (node.isSkinnedMesh) node.frustumCulled = false;
    });
    const tagged = (tag) => scene.children.filter((node) => tag in node.userData);
    this.people = tagged("person").map((root) => new Person(root, clip));
    this.things = tagged("thing").map((node) => new Thing(node));
    this.mixer = new AnimationMixer(scene);
    this.action = this.mixer.clipAction(clip).setLoop(LoopOnce).play();
    this.action.paused = true;
    this.pose(0);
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

  constructor(root, clip) {
    this.id = root.userData.person;
    this.root = root;
    // three.js strips some characters from node names, and keeps the originals in userData.
    root.traverse((node) => this.#joints.set(node.userData.name.slice(this.id.length + 1), node));
    this.height = root.userData.height;
    this.#path = clip.tracks.find((track) => track.name === `${root.name}.position`).createInterpolant();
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
    return sum.divideScalar(STEADYING.length).setY(0);
  }

  /** A box that holds the person at a time, with room for the arms and a name. */
  boxAt(time) {
    const place = this.placeAt(time);
    const reach = 0.25 * this.height;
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
