import { Link } from "../studio/link.js";

/** A person's control rig, as the server last worked it out. It fires "change" and "chosen". */
export class Puppet extends EventTarget {
  state = { pose: {}, curves: {}, times: [], controls: {}, joints: {}, warnings: [] };
  chosen = "body";
  #link = new Link();
  #queue = Promise.resolve();
  #waiting = null;

  async open() {
    const people = await (await this.#link.fetch("api/people")).json();
    this.person = new URLSearchParams(location.search).get("person") ?? people[0]?.id ?? "nobody";
    // The keys outlive a reload, and a visit to the world.
    Object.assign(this.state, JSON.parse(sessionStorage.getItem(`puppet ${this.person}`)));
    const model = await (await this.post("/model")).arrayBuffer();
    await this.edit({ do: "show" });
    return model;
  }

  post(path, fields) {
    const { pose, curves } = this.state;
    const body = JSON.stringify({ person: this.person, pose, curves, ...fields });
    return this.#link.fetch(`api/studio/rig${path}`, { method: "POST", body, type: "application/json" });
  }

  choose(name) {
    this.chosen = name;
    this.dispatchEvent(new Event("chosen"));
  }

  /** Edits are made in order. One that still waits gives way to the next of its kind, so that a drag never lags. */
  edit(fields) {
    const old = this.#waiting;
    const alike = old && ["do", "control", "attribute"].every((key) => old[key] === fields[key]);
    if (alike && ["move", "set", "seek", "turn"].includes(fields.do)) {
      if (fields.do === "turn") fields.vector = fields.vector.map((part, axis) => part + old.vector[axis]);
      Object.assign(old, fields);
      return this.#queue;
    }
    this.#waiting = fields;
    return (this.#queue = this.#queue.then(() => this.#send(fields)));
  }

  async #send(fields) {
    if (this.#waiting === fields) this.#waiting = null;
    let trouble = "";
    try {
      this.state = await (await this.post("", fields)).json();
      const { pose, curves } = this.state;
      sessionStorage.setItem(`puppet ${this.person}`, JSON.stringify({ pose, curves }));
    } catch (error) {
      trouble = error.message;
    }
    this.trouble = trouble;
    this.dispatchEvent(new Event("change"));
  }
}
