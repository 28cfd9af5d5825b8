// Who is near, where, who they are, what they look at, what they do and their status; and joining.
import { byId, element, setText } from "../dom.js";
import { fillAids, spelt } from "./condition.js";
import { colorOf } from "./marks.js";

const BEARINGS = ["ahead", "ahead left", "to the left", "behind left", "behind", "behind right", "to the right", "ahead right"];
const DOINGS = [
  [/locomotion/, (person) => (/chair/.test(person.aid?.name) ? "wheeling" : "walking")],
  [/speech/, () => "speaking"],
  [/laugh/, () => "laughing"],
  [/pointing/, () => "pointing"],
  [/gesture/, () => "gesturing"],
  [/reach|grab/, () => "reaching"],
  [/^head$/, () => "moving the head"],
  [/posture/, () => "changing posture"],
  [/animation|blend|body/, () => "playing a motion"],
];
const STOREY = 2; // metres
const NEAR_METRES = [2, 3]; // within which somebody has come near, and beyond which they have gone

const apart = (one, other) => Math.hypot(one.root.x - other.root.x, one.root.z - other.root.z);

function whereabouts(person, from) {
  if (!from || person === from) return `at ${person.root.x.toFixed(1)}, ${person.root.z.toFixed(1)}`;
  const bearing = (Math.atan2(person.root.x - from.root.x, person.root.z - from.root.z) * 180) / Math.PI - from.facing;
  const rise = person.root.y - from.root.y;
  const storey = Math.abs(rise) < STOREY ? "" : rise > 0 ? ", above" : ", below";
  return `${apart(person, from).toFixed(1)} m ${BEARINGS[((Math.round(bearing / 45) % 8) + 8) % 8]}${storey}`;
}

function activity(person, you) {
  const doing = DOINGS.filter(([kinds]) => person.doing.some((kind) => kinds.test(kind))).map(([, word]) => word(person));
  const { looks_at, holding } = person;
  if (holding.length) doing.push(`holding ${holding.join(" and ")}`);
  if (looks_at) doing.push(`looking at ${looks_at === you.avatar ? "you" : looks_at}`);
  const words = doing.join(", ") || "at rest";
  return words[0].toUpperCase() + words.slice(1);
}

export function showPeople(session) {
  const [list, menu, rows] = [byId("people"), byId("person"), new Map()];
  let [near, known] = [new Set(), null];

  function row(id) {
    const parts = Object.fromEntries(["who", "where", "what", "status"].map((name) => [name, element("span", { className: name, dir: "auto" })]));
    const name = element("b", { dir: "auto" }, id);
    const button = element("button", { type: "button", onclick: () => session.choose(id) }, name, ...Object.values(parts).flatMap((part) => [" ", part]));
    return { ...parts, button, node: element("li", {}, button) };
  }

  function showList() {
    const { nearby, you, chosen } = session;
    const from = nearby.get(you.avatar) ?? nearby.get(chosen);
    setText(byId("people-title"), !from ? "Nobody is here" : `Near ${from.id === you.avatar ? "you" : from.id}`);
    for (const [id, { node }] of rows) {
      if (!nearby.has(id)) rows.delete(id) && node.remove();
    }
    // Rows keep their order, so that none moves from under a finger or the focus.
    for (const person of nearby.values()) {
      if (!rows.has(person.id)) list.append(rows.set(person.id, row(person.id)).get(person.id).node);
      const [parts, user] = [rows.get(person.id), session.users.find(({ avatar }) => avatar === person.id)];
      const role = !user ? [] : person.id === you.avatar ? "you" : user.host ? "host" : "guest";
      setText(parts.who, [role, person.aid ? spelt(person.aid.name).toLowerCase() : []].flat().join(" · "));
      setText(parts.where, whereabouts(person, from));
      setText(parts.what, activity(person, you));
      setText(parts.status, user?.status ? `“${user.status}”` : "");
      parts.button.style.setProperty("--mark", user ? colorOf(person.id) : "");
      parts.button.ariaCurrent = person.id === chosen ? "true" : null;
    }
  }

  function noticeWhoComesNear() {
    const own = session.nearby.get(session.you.avatar);
    const others = own ? [...session.nearby.values()].filter((person) => person !== own) : [];
    const now = others.filter((person) => person.root.distanceTo(own.root) < NEAR_METRES[Number(near.has(person.id))]);
    for (const person of now) {
      if (!near.has(person.id)) session.fire("told", `${person.id} is near you, ${whereabouts(person, own)}`);
    }
    near = new Set(now.map(({ id }) => id));
  }

  function showRoles() {
    const { you, users, cast, chosen, joined } = session;
    const ids = cast.people.map(({ id }) => id);
    if (ids.join("\n") !== [...menu.options].map(({ value }) => value).join("\n")) {
      menu.replaceChildren(...ids.map((value) => element("option", { value }, value)));
    }
    menu.value = chosen;
    Object.assign(byId("animate"), { search: new URLSearchParams({ person: chosen }), hidden: chosen === null });
    [byId("join").hidden, byId("own").hidden] = [joined, !joined];
    setText(byId("role"), joined ? `${you.name}, ${you.host ? "host" : "guest"}` : you.host ? "Host" : "Guest");
    const steers = chosen !== null && chosen === session.steered;
    for (const control of document.querySelectorAll(".steers")) control.disabled = !steers;
    for (const control of document.querySelectorAll(".hosts")) control.hidden = !you.host;
    byId("not-yours").hidden = steers || chosen === null;
    const now = new Map(users.map(({ name, status }) => [name, status]));
    for (const [name, status] of known ? now : []) {
      if (!known.has(name)) session.fire("told", `${name} has joined`);
      else if (status && status !== known.get(name)) session.fire("told", `${name}'s status: ${status}`);
    }
    for (const name of known?.keys() ?? []) if (!now.has(name)) session.fire("told", `${name} has left`);
    known = now;
  }

  session.on("presence", showList);
  session.on("presence", noticeWhoComesNear);
  for (const type of ["roles", "chosen"]) session.on(type, showRoles);
  menu.addEventListener("change", () => session.choose(menu.value));
  bindForms(session);
}

function bindForms(session) {
  const { link } = session;
  session.on("options", ({ aids }) => fillAids(byId("own-aid"), aids));
  byId("join").addEventListener("submit", () =>
    session.attempt(async () => {
      await link.join({ name: byId("own-name").value.trim(), avatar: { aid: byId("own-aid").value } });
      byId("status").focus();
    }),
  );
  byId("own").addEventListener("submit", () => session.attempt(() => link.ask("status", { text: byId("status").value })));
  byId("invite").addEventListener("click", () =>
    session.attempt(async () => {
      const address = `${location.origin}${location.pathname}#key=${(await link.ask("studio")).invitation}`;
      const copied = await navigator.clipboard?.writeText(address).then(() => true, () => false);
      session.fire("told", `${copied ? "Copied the" : "The"} address for guests: ${address}`);
    }),
  );
  for (const button of document.querySelectorAll(".stop")) {
    button.addEventListener("click", () => session.attempt(() => link.ask("interrupt", { person: session.chosen })));
  }
}
