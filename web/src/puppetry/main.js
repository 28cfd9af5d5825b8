// The page on which one person is posed and keyed.
import { Vector3 } from "three";
import { CAMERA_KEYS, OrbitCamera } from "../camera.js";
import { byId, element, setText } from "../dom.js";
import { loadModel } from "../models.js";
import { openStage } from "../stage.js";
import { showChannels } from "./channels.js";
import { showHandles } from "./handles.js";
import { showKeys } from "./keys.js";
import { Puppet } from "./puppet.js";
import { showWeights } from "./weights.js";

async function save(puppet, suffix) {
  try {
    const href = URL.createObjectURL(await (await puppet.post(`/saved.${suffix}`)).blob());
    element("a", { href, download: `${puppet.person}-keys.${suffix}` }).click();
    URL.revokeObjectURL(href);
  } catch (error) {
    setText(byId("caption"), error.message);
  }
}

async function start() {
  const [canvas, puppet] = [byId("canvas"), new Puppet()];
  const [stage, camera] = [openStage(canvas), new OrbitCamera(canvas)];
  const model = (await loadModel(await puppet.open())).scene;
  let due = false;

  function redraw() {
    if (due) return;
    due = true;
    requestAnimationFrame(() => {
      due = false;
      stage.draw(camera.lens, camera.target);
      canvas.dispatchEvent(new Event("drawn"));
    });
  }

  function pose() {
    for (const [name, numbers] of Object.entries(puppet.state.joints)) {
      const bone = model.getObjectByName(name);
      bone.position.fromArray(numbers);
      bone.quaternion.fromArray(numbers, 3);
    }
    setText(byId("caption"), puppet.trouble || (puppet.state.warnings[0] ?? ""));
  }

  puppet.addEventListener("change", pose);
  pose();
  setText(byId("role"), puppet.person);
  stage.scene.add(model, showHandles(puppet, canvas, camera, redraw));
  showChannels(puppet);
  showKeys(puppet);
  showWeights(puppet, model, redraw);
  for (const button of byId("actions").children) button.onclick = () => save(puppet, button.dataset.save);

  const height = puppet.state.controls.root.size * 3.8;
  camera.addEventListener("change", redraw);
  camera.cutTo({ target: new Vector3(0, 0.55 * height, 0), offset: new Vector3(0.7, 0.3, 2.3).multiplyScalar(height) });
  canvas.addEventListener("keydown", (event) => {
    if (!CAMERA_KEYS[event.key]) return;
    event.preventDefault();
    camera.nudge(CAMERA_KEYS[event.key]);
  });
  new ResizeObserver(() => {
    stage.resize(canvas.clientWidth, canvas.clientHeight);
    camera.setAspect(canvas.clientWidth / canvas.clientHeight);
  }).observe(canvas);
  window.walkonPuppetry = { puppet, camera, redraw };
}

start().catch((error) => setText(byId("message"), `The rig cannot be shown. ${error.message}`));
