// Where a camera should stand. A shot is { target, offset }: the point looked at, and from there to the camera.
import { Box3, MathUtils, Vector3 } from "three";

const ELEVATION = MathUtils.degToRad(12);
const THREE_QUARTERS = MathUtils.degToRad(35);
const MARGIN = 1.12;
const PATH_SAMPLES = 24;

/** Boxes that hold everyone from start to end, and every thing. */
export function actionBoxes(cast, seconds) {
  const times = Array.from({ length: PATH_SAMPLES + 1 }, (_, n) => (seconds * n) / PATH_SAMPLES);
  const people = cast.people.flatMap((person) => times.map((time) => person.boxAt(time)));
  return [...people, ...cast.things.map((thing) => thing.box)];
}

/** A three-quarter view of the first person, from the side on which fewer things are in the way. */
export function openingAzimuth(cast, seconds) {
  const [lead] = cast.people;
  const start = lead.placeAt(0);
  const travel = lead.placeAt(seconds).sub(start);
  const ahead = travel.length() > 1 ? Math.atan2(travel.x, travel.z) : lead.facing;
  const left = new Vector3(Math.cos(ahead), 0, -Math.sin(ahead));
  const others = [...cast.things, ...cast.people.slice(1)];
  const leaning = others.reduce((sum, other) => sum + Math.sign(other.top.clone().sub(start).dot(left)), 0);
  return ahead + (leaning > 0 ? -THREE_QUARTERS : THREE_QUARTERS);
}

/** The nearest shot from `azimuth` that shows all the boxes through a camera's lens. */
export function shotOf(boxes, azimuth, { fov, aspect }) {
  const back = new Vector3().setFromSphericalCoords(1, Math.PI / 2 - ELEVATION, azimuth);
  const right = new Vector3(Math.cos(azimuth), 0, -Math.sin(azimuth));
  const up = back.clone().cross(right);
  const points = boxes.flatMap(corners);
  const slope = Math.tan(MathUtils.degToRad(fov / 2)) / MARGIN;

  // Slide two opposite sides of the view's pyramid in until each touches a point; the camera is where they meet.
  function squeeze(axis, sideSlope) {
    let [high, low] = [-Infinity, Infinity];
    for (const point of points) {
      high = Math.max(high, point.dot(axis) + sideSlope * point.dot(back));
      low = Math.min(low, point.dot(axis) - sideSlope * point.dot(back));
    }
    return { middle: (high + low) / 2, depth: (high - low) / (2 * sideSlope) };
  }

  const [sideways, upright] = [squeeze(right, slope * aspect), squeeze(up, slope)];
  const depth = Math.max(sideways.depth, upright.depth);
  const centre = new Box3().setFromPoints(points).getCenter(new Vector3());
  const target = right.multiplyScalar(sideways.middle).addScaledVector(up, upright.middle);
  target.addScaledVector(back, centre.dot(back));
  return { target, offset: back.multiplyScalar(depth - centre.dot(back)) };
}

/** The share of the picture's height that a person fills at a shot's target. */
export function apparentHeight(person, shot, { fov }) {
  return person.height / (2 * shot.offset.length() * Math.tan(MathUtils.degToRad(fov / 2)));
}

function corners({ min, max }) {
  return [min.x, max.x].flatMap((x) => [min.y, max.y].flatMap((y) => [min.z, max.z].map((z) => new Vector3(x, y, z))));
}
