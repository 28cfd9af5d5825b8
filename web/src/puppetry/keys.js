// The time, the keys along it, and playing them.
import { byId, element } from "../dom.js";

const SPARE_SECONDS = 2;

export function showKeys(puppet) {
  const [slider, seconds, play] = ["time", "seconds", "play"].map(byId);
  const playing = () => play.ariaPressed === "true";
  const now = () => Number(seconds.value);
  let listed = null;

  function seek(time) {
    slider.max = Math.max(slider.max, time);
    slider.value = seconds.value = Number(time.toFixed(2));
    // With no keys there is nothing to seek, and the pose that is being made would be lost.
    return puppet.state.times.length ? puppet.edit({ do: "seek", value: now() }) : null;
  }

  async function toggle() {
    play.ariaPressed = String(!playing());
    const began = performance.now() - 1000 * now();
    while (playing() && puppet.state.times.at(-1) > 0) {
      await seek(((performance.now() - began) / 1000) % puppet.state.times.at(-1));
      await new Promise(requestAnimationFrame);
    }
    play.ariaPressed = "false";
  }

  function list() {
    const { times } = puppet.state;
    if (listed === (listed = times.join())) return;
    slider.max = Math.max(4, (times.at(-1) ?? 0) + SPARE_SECONDS);
    byId("marks").replaceChildren(...times.map((value) => element("option", { value })));
    byId("key-list").replaceChildren(...times.map((time) => element("button", { type: "button", onclick: () => seek(time) }, `${time} s`)));
  }

  slider.oninput = () => seek(Number(slider.value));
  seconds.onchange = () => seek(now());
  play.onclick = toggle;
  for (const kind of ["key", "unkey"]) byId(kind).onclick = () => puppet.edit({ do: kind, value: now() });
  puppet.addEventListener("change", list);
  list();
}
