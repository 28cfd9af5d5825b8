const RETRY_SECONDS = [0.25, 0.5, 1, 2, 4];
const MOST_MESSAGE_BYTES = 256 * 1024;

/** What the server said when it would not do something. */
export class Refusal extends Error {
  constructor({ error, line, status }) {
    super(error);
    Object.assign(this, { line, status });
  }
}

/** The way to the server. It fires each message by its type, "poses" for a binary one, and "status". */
export class Link extends EventTarget {
  /** "connecting", "live", "lost", or "locked" where a token is needed. */
  status = "connecting";
  #socket = null;
  #waiting = new Map();
  #serial = 0;
  #failures = 0;

  constructor() {
    super();
    // A key in the address would stay in the history, and be passed on with a copied link.
    const given = new URLSearchParams(location.hash.slice(1)).get("key");
    if (given) {
      history.replaceState(null, "", location.pathname + location.search);
      if (given !== sessionStorage.entry) sessionStorage.clear();
      sessionStorage.entry = given;
    }
  }

  /** The key of the user who joined in this tab, or else the one that let it in. */
  get #key() {
    return sessionStorage.user ?? sessionStorage.entry;
  }

  on(type, listener) {
    this.addEventListener(type, ({ detail }) => listener(detail));
  }

  open() {
    const address = new URL("api/stream", location.href.replace(/^http/, "ws"));
    if (this.#key) address.searchParams.set("key", this.#key);
    this.#socket = Object.assign(new WebSocket(address), {
      binaryType: "arraybuffer",
      onmessage: ({ data }) => (typeof data === "string" ? this.#receive(JSON.parse(data)) : this.#fire("poses", data)),
      onclose: () => this.#recover(),
    });
  }

  unlock(token) {
    sessionStorage.entry = token;
    this.#set("connecting");
    this.open();
  }

  async ask(op, fields = {}) {
    if (this.status !== "live") throw new Refusal({ error: "The server cannot be reached. The studio is trying again." });
    const ref = (this.#serial += 1);
    const text = JSON.stringify({ op, ref, ...fields });
    if (text.length > MOST_MESSAGE_BYTES) {
      throw new Refusal({ error: `This is larger than the limit of ${MOST_MESSAGE_BYTES / 1024} KB.` });
    }
    this.#socket.send(text);
    return new Promise((resolve, reject) => this.#waiting.set(ref, { resolve, reject }));
  }

  async fetch(path, { type, ...options } = {}) {
    const headers = this.#key ? { Authorization: `Bearer ${this.#key}` } : {};
    if (type) headers["Content-Type"] = type;
    const response = await fetch(path.replace(/^\//, ""), { ...options, headers });
    if (response.ok) return response;
    const said = await response.json().catch(() => ({}));
    throw new Refusal({ error: `The server answered ${response.status}.`, ...said, status: response.status });
  }

  /** The request is kept, to join again a server that has been restarted. */
  async join(request) {
    const { key, ...user } = await this.ask("join", request);
    Object.assign(sessionStorage, { user: key, joined: JSON.stringify(request) });
    this.#fire("joined", user);
  }

  #receive(message) {
    const waiting = this.#waiting.get(message.ref);
    this.#waiting.delete(message.ref);
    if (message.type === "answer") return waiting?.resolve(message.result);
    if (message.type === "error") return waiting?.reject(new Refusal(message));
    const opening = message.type === "state" && this.status !== "live";
    if (opening) [this.status, this.#failures] = ["live", 0];
    this.#fire(message.type, message);
    if (!opening) return;
    this.#fire("status", this.status);
    if (sessionStorage.joined && !sessionStorage.user) {
      this.join(JSON.parse(sessionStorage.joined)).catch(() => sessionStorage.removeItem("joined"));
    }
  }

  async #recover() {
    for (const { reject } of this.#waiting.values()) reject(new Refusal({ error: "The connection was lost." }));
    this.#waiting.clear();
    if (this.status === "live") this.#set("lost");
    // A socket does not say why it was turned away.
    const refusal = await this.fetch("api/studio/admission").then(() => null, (error) => error);
    if (refusal?.status === 401 && !sessionStorage.user) return this.#set("locked");
    if (refusal?.status === 401) sessionStorage.removeItem("user");
    const seconds = RETRY_SECONDS[Math.min(this.#failures++, RETRY_SECONDS.length - 1)];
    setTimeout(() => this.open(), 1000 * seconds);
  }

  #set(status) {
    this.#fire("status", (this.status = status));
  }

  #fire(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
