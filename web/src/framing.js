// Where a camera should stand. A shot is { target, offset }: the point looked at, and from there to the camera.
import { Box3, MathUtils, Vector3 } from "three";

const ELEVATION = MathUtils.degToRad(12);
const OVER_WALLS = MathUtils.degToRad(28);
const THREE_QUARTERS = MathUtils.degToRad(35);
const MARGIN = 1.12;
const PATH_SAMPLES = 24;
const AZIMUTHS = 36;
const MOST_CONSIDERED = 12;
const ELBOW_ROOM = 0.8; // metres across the picture, within which two figures crowd each other

const sampleTimes = (seconds) => Array.from({ length: PATH_SAMPLES + 1 }, (_, n) => (seconds * n) / PATH_SAMPLES);

/** Boxes that hold everyone from start to end, and every thing. */
export function actionBoxes(cast, seconds) {
  const people = cast.people.flatMap((person) => sampleTimes(seconds).map((time) => person.boxAt(time)));
  return [...people, ...cast.things.map((thing) => thing.box), ...cast.spectacle];
}

/** The side from which, over the whole take, people are seen nearest to three-quarters on and least hide each other. */
export function bestAzimuth(cast, seconds) {
  const people = cast.people.slice(0, MOST_CONSIDERED);
  const things = cast.things.slice(0, MOST_CONSIDERED).map((thing) => thing.top);
  const shown = cast.time;
  const moments = sampleTimes(seconds).map((time) => {
    cast.pose(time);
    return people.map(({ top, facing }) => ({ top, facing }));
  });
  cast.pose(shown);

  function cost(azimuth) {
    const right = new Vector3(Math.cos(azimuth), 0, -Math.sin(azimuth));
    const overlap = (a, b) => Math.max(0, 1 - Math.abs(a.dot(right) - b.dot(right)) / ELBOW_ROOM);
    let sum = 0;
    for (const moment of moments) {
      for (const person of moment) {
        sum -= Math.cos(Math.acos(Math.cos(azimuth - person.facing)) - THREE_QUARTERS);
        for (const other of moment) if (other !== person) sum += overlap(person.top, other.top);
        for (const thing of things) sum += overlap(person.top, thing) / 2;
      }
    }
    return sum;
  }

  const azimuths = Array.from({ length: AZIMUTHS }, (_, n) => (2 * Math.PI * n) / AZIMUTHS);
  const costs = azimuths.map(cost);
  return azimuths[costs.indexOf(Math.min(...costs))];
}

/** The nearest shot from `azimuth` that shows all the boxes through a camera's lens. */
export function shotOf(boxes, azimuth, { fov, aspect }, inPlace = false) {
  const back = new Vector3().setFromSphericalCoords(1, Math.PI / 2 - (inPlace ? OVER_WALLS : ELEVATION), azimuth);
  const right = new Vector3(Math.cos(azimuth), 0, -Math.sin(azimuth));
  const up = back.clone().cross(right);
  const points = boxes.length ? boxes.flatMap(corners) : [new Vector3(-1, 0, -1), new Vector3(1, 2, 1)];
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
