// The controls in the picture, and dragging them.
import {
  BoxGeometry, EdgesGeometry, Group, IcosahedronGeometry, LineBasicMaterial, LineSegments, OctahedronGeometry, Plane,
  Raycaster, RingGeometry, Vector2, Vector3,
} from "three";

const OUTLINES = {
  ring: new EdgesGeometry(new RingGeometry(1, 1.04, 32).rotateX(Math.PI / 2)),
  box: new EdgesGeometry(new BoxGeometry(2, 1, 2)),
  ball: new EdgesGeometry(new IcosahedronGeometry(1)),
  diamond: new EdgesGeometry(new OctahedronGeometry(1)),
};
const COLORS = { l_: "#c2410c", r_: "#1f5fbf", middle: "#4b5563", chosen: "#12a150" };
const GRIP = 0.012; // of the distance to the camera
const TURN_PER_PIXEL = 0.008;

export function showHandles(puppet, canvas, camera, redraw) {
  const group = new Group();
  const caster = new Raycaster();
  let held = null;

  function update() {
    for (const [name, { at, turn, shape, size, visible }] of Object.entries(puppet.state.controls)) {
      const material = () => new LineBasicMaterial({ depthTest: false, transparent: true, toneMapped: false });
      const handle = group.getObjectByName(name) ?? group.add(new LineSegments(OUTLINES[shape], material())).children.at(-1);
      Object.assign(handle, { name, visible });
      handle.position.fromArray(at);
      handle.quaternion.fromArray(turn);
      handle.scale.setScalar(size);
      handle.material.color.set(name === puppet.chosen ? COLORS.chosen : (COLORS[name.slice(0, 2)] ?? COLORS.middle));
    }
    redraw();
  }

  function rayAt({ offsetX, offsetY }) {
    caster.setFromCamera(new Vector2((2 * offsetX) / canvas.clientWidth - 1, 1 - (2 * offsetY) / canvas.clientHeight), camera.lens);
    return caster.ray;
  }

  /** The chosen control wins where several overlap, and otherwise the one whose line is nearest. */
  function pick(event) {
    const ray = rayAt(event);
    const reach = GRIP * camera.lens.position.distanceTo(camera.target);
    caster.params.Line.threshold = reach;
    const shown = group.children.filter(({ visible }) => visible);
    const hits = [...caster.intersectObjects(shown), ...shown.map((object) => ({ object, point: object.position }))];
    const miss = ({ object, point }) => ray.distanceToPoint(point) - (object.name === puppet.chosen ? reach : 0);
    return hits.filter(({ point }) => ray.distanceToPoint(point) < reach).sort((one, other) => miss(one) - miss(other))[0]?.object;
  }

  function grab(event) {
    const handle = event.button === 0 && pick(event);
    camera.enabled = !handle;
    if (!handle) return;
    puppet.choose(handle.name);
    canvas.setPointerCapture(event.pointerId);
    const plane = new Plane().setFromNormalAndCoplanarPoint(camera.lens.getWorldDirection(new Vector3()), handle.position);
    const offset = handle.position.clone().sub(rayAt(event).intersectPlane(plane, new Vector3()));
    held = { control: handle.name, plane, offset, x: event.offsetX, y: event.offsetY };
  }

  function drag(event) {
    if (!held) return;
    const { control, plane, offset, x, y } = held;
    const { moves, turns } = puppet.state.controls[control];
    Object.assign(held, { x: event.offsetX, y: event.offsetY });
    if (moves && !(turns && event.shiftKey)) {
      const point = rayAt(event).intersectPlane(plane, new Vector3());
      if (point) puppet.edit({ do: "move", control, vector: point.add(offset).toArray() });
    } else if (turns) {
      // The end of the bone follows the pointer: limbs hang below their controls, and the trunk stands above its own.
      const hanging = /^[lr]_/.test(control) ? 1 : -1;
      const turn = new Vector3(held.y - y, 0, hanging * (held.x - x)).applyQuaternion(camera.lens.quaternion);
      puppet.edit({ do: "turn", control, vector: turn.multiplyScalar(TURN_PER_PIXEL).toArray() });
    }
  }

  canvas.addEventListener("pointerdown", grab, { capture: true });
  canvas.addEventListener("pointermove", drag);
  for (const type of ["pointerup", "pointercancel"]) canvas.addEventListener(type, () => ([held, camera.enabled] = [null, true]));
  for (const type of ["change", "chosen"]) puppet.addEventListener(type, update);
  update();
  return group;
}
