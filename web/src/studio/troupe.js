import { CapsuleGeometry, Group, InstancedMesh, Matrix4, MeshStandardMaterial, Vector3 } from "three";
import { Cutaway } from "../cutaway.js";
import { Effect } from "../effects.js";
import { discard, loadModel } from "../models.js";
import { Figure } from "./figure.js";
import { oneAtATime } from "./pacing.js";

const MOST_BODIES = 24; // Each keeps its 52 face shapes on the graphics card. People further off are pegs.
const MOST_PEGS = 1000;
const NEAR = 500; // metres; skinning on the graphics card is too coarse further from the origin

/** The people, pieces and place of the live cast. It fires "change" when a model has come or gone. */
export class Troupe extends EventTarget {
  object = new Group();
  /** The point of the world that is drawn at zero. */
  origin = new Vector3();
  figures = new Map();
  pieces = [];
  effects = [];
  place = { model: null, object: null };
  cutaway = null;
  /** The revision of the cast that has been posed. */
  posed = null;
  #session;
  #cast = null;
  #centre = new Vector3();
  #pegs = new InstancedMesh(
    new CapsuleGeometry(0.19, 1.3, 4, 10).translate(0, -0.1, 0),
    new MeshStandardMaterial({ color: "#aab2bf" }),
    MOST_PEGS,
  );

  constructor(session) {
    super();
    this.#session = session;
    this.object.add(Object.assign(this.#pegs, { count: 0, castShadow: true, frustumCulled: false, visible: false }));
    session.on("roles", () => session.cast !== this.#cast && this.#list(session.cast));
  }

  get things() {
    return this.pieces.filter(({ thing, object }) => thing !== undefined && object);
  }

  /** Whether anything that should be seen has yet to be fetched. */
  get loading() {
    return this.posed === null || this.#wanted().length > 0;
  }

  /** Returns whether the moment was one of this cast. */
  pose(moment) {
    if (!this.#cast || moment?.revision !== this.#cast.revision) return false;
    const first = this.figures.size ? moment.root(0, new Vector3()) : this.origin;
    if (first.distanceTo(this.origin) > NEAR) this.origin.copy(first).setY(0).round();
    this.place.object?.position.copy(this.origin).negate();
    [...this.figures.values()].forEach((figure, place) => figure.pose(moment, place, this.origin));
    this.pieces.forEach(({ object }, place) => {
      if (!object) return;
      moment.placePiece(place, object);
      object.position.sub(this.origin);
    });
    let at = moment.from.effects;
    for (const { look, effect } of this.effects) {
      effect.show(moment.from.data.buffer, at);
      effect.object.position.fromArray(look.origin).sub(this.origin);
      at += Effect.size(look);
    }
    const bare = [...this.figures.values()].filter(({ object }) => !object).slice(0, MOST_PEGS);
    bare.forEach(({ root }, place) => this.#pegs.setMatrixAt(place, new Matrix4().setPosition(root)));
    Object.assign(this.#pegs, { count: bare.length, visible: bare.length > 0 }).instanceMatrix.needsUpdate = true;
    this.posed = moment.revision;
    return true;
  }

  /** Give bodies to the people nearest a point. */
  attendTo(point) {
    this.#centre.copy(point);
    const kept = new Set(this.#nearest(MOST_BODIES + 8));
    for (const figure of this.figures.values()) {
      if (!figure.object || kept.has(figure)) continue;
      discard(figure.object);
      figure.undress();
    }
    this.#fetchAll();
  }

  #nearest(count) {
    const { chosen, you } = this.#session;
    const away = ({ id, root }) => (id === chosen || id === you.avatar ? -1 : root.distanceTo(this.#centre));
    return [...this.figures.values()].sort((one, other) => away(one) - away(other)).slice(0, count);
  }

  #list(cast) {
    const before = [...this.figures.values(), ...this.pieces, this.place];
    const spare = new Map(this.pieces.map((piece) => [JSON.stringify(piece.listed), piece]));
    const figure = ({ id, model }) => (this.figures.get(id)?.model === model ? this.figures.get(id) : new Figure(id, model));
    this.figures = new Map(cast.people.map((listed) => [listed.id, figure(listed)]));
    this.pieces = cast.pieces.map((listed) => {
      const known = spare.get(JSON.stringify(listed));
      spare.delete(JSON.stringify(listed));
      return known ?? { ...listed, listed, object: null };
    });
    if (cast.place !== this.place.model) [this.place, this.cutaway] = [{ model: cast.place, object: null }, null];
    const after = new Set([...this.figures.values(), ...this.pieces, this.place]);
    for (const gone of before.filter((each) => !after.has(each))) {
      gone.gone = true;
      if (gone.object) discard(gone.object);
    }
    for (const { effect } of this.effects) discard(effect.object);
    this.effects = cast.effects.map((look) => ({ look, effect: new Effect(look) }));
    for (const { effect } of this.effects) this.object.add(effect.object);
    [this.#cast, this.posed] = [cast, null];
    this.#fetchAll();
  }

  #wanted() {
    const dressed = this.#nearest(MOST_BODIES);
    const owners = new Set(dressed.map(({ id }) => id));
    const pieces = this.pieces.filter(({ owner }) => owner === undefined || owners.has(owner));
    return [this.place, ...pieces, ...dressed].filter(({ model, object, failed }) => model && !object && !failed);
  }

  #fetchAll = oneAtATime(async () => {
    for (let next; (next = this.#wanted()[0]); ) {
      try {
        const { scene } = await loadModel(await (await this.#session.link.fetch(next.model)).arrayBuffer());
        if (!next.gone) this.#stage(next, scene);
      } catch (error) {
        if (error instanceof TypeError) return; // The server is away, and will list the cast again.
        next.failed = true;
        if (error.status !== 404) this.#session.fire("trouble", `A model cannot be shown: ${error.message}`);
      }
      this.dispatchEvent(new Event("change"));
    }
  });

  #stage(entry, scene) {
    if (entry instanceof Figure) entry.wear(scene, this.#session);
    else entry.object = scene;
    if (entry === this.place) this.cutaway = new Cutaway(scene);
    this.object.add(scene);
    this.posed = null;
  }
}
