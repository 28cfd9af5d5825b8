import { Color, DataTexture, EquirectangularReflectionMapping, LinearFilter, MathUtils } from "three";

const ABOVE = new Color("#f4f7ff");
const BELOW = new Color("#b3aca6");
const ROWS = 32;

/** Light from all round: an overcast sky over a pale floor. Unlike a hemisphere light, it gives surfaces a sheen. */
export function makeSkyLight() {
  const texels = Array.from({ length: ROWS }, (_, row) => {
    const { r, g, b } = BELOW.clone().lerp(ABOVE, MathUtils.smoothstep(row / ROWS, 0.35, 0.75));
    return Array(2 * ROWS).fill([255 * r, 255 * g, 255 * b, 255]);
  });
  return Object.assign(new DataTexture(Uint8Array.from(texels.flat(2)), 2 * ROWS, ROWS), {
    mapping: EquirectangularReflectionMapping,
    minFilter: LinearFilter,
    magFilter: LinearFilter,
    needsUpdate: true,
  });
}
