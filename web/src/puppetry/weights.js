// Skin weights as colours: every joint in a hue of its own, or one joint's weight on a scale.
import { BufferAttribute, Color, MeshLambertMaterial } from "three";
import { byId, element } from "../dom.js";

const SCALE = ["#1b1464", "#21918c", "#fde725"].map((color) => new Color(color));
const GOLDEN = 0.618034;

function colorsOf({ geometry, skeleton }, joint) {
  const { skinIndex, skinWeight } = geometry.attributes;
  const hues = skeleton.bones.map((_, index) => new Color().setHSL((index * GOLDEN) % 1, 0.8, 0.35));
  const colors = new BufferAttribute(new Float32Array(3 * skinIndex.count), 3);
  for (let vertex = 0; vertex < skinIndex.count; vertex += 1) {
    const color = new Color(0, 0, 0);
    let own = 0;
    for (let slot = 0; slot < 4; slot += 1) {
      const [index, weight] = [skinIndex.getComponent(vertex, slot), skinWeight.getComponent(vertex, slot)];
      color.add(hues[index].clone().multiplyScalar(weight));
      if (skeleton.bones[index].name === joint) own += weight;
    }
    if (joint !== "all") color.lerpColors(...SCALE.slice(Number(own > 0.5)).slice(0, 2), own > 0.5 ? 2 * own - 1 : 2 * own);
    colors.setXYZ(vertex, color.r, color.g, color.b);
  }
  return colors;
}

export function showWeights(puppet, model, redraw) {
  const chooser = byId("weights");
  const names = [["", "Not shown"], ["all", "All joints"], ...Object.keys(puppet.state.joints).map((name) => [name, name])];
  chooser.append(...names.map(([value, words]) => element("option", { value }, words)));
  const painted = new MeshLambertMaterial({ vertexColors: true });
  const skins = model.getObjectsByProperty("isSkinnedMesh", true).map((mesh) => [mesh, mesh.material, mesh.geometry]);
  chooser.addEventListener("change", () => {
    for (const [mesh, material, geometry] of skins) {
      if (mesh.geometry !== geometry) mesh.geometry.dispose();
      Object.assign(mesh, chooser.value ? { material: painted, geometry: geometry.clone() } : { material, geometry });
      if (chooser.value) mesh.geometry.setAttribute("color", colorsOf(mesh, chooser.value));
    }
    redraw();
  });
}
