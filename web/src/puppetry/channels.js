// The chosen control's attributes as fields, so that a keyboard can do all that dragging does.
import { byId, element } from "../dom.js";

export function showChannels(puppet) {
  const chooser = byId("control");
  chooser.append(...Object.keys(puppet.state.controls).map((name) => element("option", {}, name)));
  chooser.addEventListener("change", () => puppet.choose(chooser.value));
  for (const side of ["left", "right"]) byId(`mirror-${side}`).onclick = () => puppet.edit({ do: "mirror", value: side });
  byId("reset").onclick = () => puppet.edit({ do: "reset" });

  function field(control, attribute, { type, limits, options }) {
    const id = `field-${attribute}`;
    const choices = type === "bool" ? ["off", "on"] : options;
    const slides = limits && limits[1] - limits[0] < 200 && !attribute.endsWith("length");
    const input = choices.length
      ? element("select", { id }, ...choices.map((name, value) => element("option", { value }, name)))
      : element("input", { id, type: slides ? "range" : "number", step: "any", ...(limits && { min: limits[0], max: limits[1] }) });
    input.addEventListener(slides ? "input" : "change", () => {
      const value = Number(input.value);
      puppet.edit(attribute === "space" ? { do: "switch", control, value: options[value] } : { do: "set", control, attribute, value });
    });
    return element("div", { className: "line" }, element("label", { htmlFor: id }, attribute), input);
  }

  function build() {
    const control = (chooser.value = puppet.chosen);
    const { attributes, limb } = puppet.state.controls[control];
    const match = (value) => element("button", { type: "button", onclick: () => puppet.edit({ do: "switch", control, value }) }, `Match to ${value.toUpperCase()}`);
    const rows = Object.entries(attributes).map((each) => field(control, ...each));
    byId("attributes").replaceChildren(...rows, ...(limb ? [element("div", { className: "line" }, match("fk"), match("ik"))] : []));
    fill();
  }

  function fill() {
    for (const [attribute, { value }] of Object.entries(puppet.state.controls[puppet.chosen].attributes)) {
      const input = byId(`field-${attribute}`);
      if (!input.matches("[type=range]:active")) input.value = Number(value.toFixed(3));
    }
  }

  puppet.addEventListener("chosen", build);
  puppet.addEventListener("change", fill);
  build();
}
