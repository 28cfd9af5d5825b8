import { Color, Group, Mesh, PlaneGeometry, ShaderMaterial, ShadowMaterial } from "three";

export const SKY = new Color("#f1f2f4");

const vertexShader = `
  varying vec2 ground;
  varying vec2 fromMiddle;
  void main() {
    ground = (modelMatrix * vec4(position, 1.0)).xz;
    fromMiddle = position.xz;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }`;

const fragmentShader = `
  uniform vec3 sky, floorColor, lineColor;
  varying vec2 ground;
  varying vec2 fromMiddle;
  void main() {
    vec2 pixel = fwidth(ground);
    vec2 toLine = abs(fract(ground - 0.5) - 0.5);
    // Lines fade where they crowd together, or they would shimmer.
    vec2 line = (1.0 - smoothstep(0.0, 1.0, (toLine - 0.003) / pixel)) * (1.0 - smoothstep(0.0, 0.3, pixel));
    vec3 color = mix(floorColor, lineColor, max(line.x, line.y));
    gl_FragColor = vec4(mix(color, sky, smoothstep(0.15, 1.0, length(fromMiddle))), 1.0);
    #include <colorspace_fragment>
  }`;

/** The plane y = 0, with a line every metre. It fades into the sky at a radius of 1: move and scale it at will. */
export function makeFloor() {
  const square = new PlaneGeometry(2, 2, 8, 8).rotateX(-Math.PI / 2);
  const uniforms = {
    sky: { value: SKY },
    floorColor: { value: new Color("#dfe1e5") },
    lineColor: { value: new Color("#b9bec7") },
  };
  // The grid is pushed back in depth, so that the shadows on it do not flicker.
  const behind = { polygonOffset: true, polygonOffsetFactor: 2, polygonOffsetUnits: 2 };
  const grid = new Mesh(square, new ShaderMaterial({ uniforms, vertexShader, fragmentShader, ...behind }));
  const shadows = new Mesh(square, new ShadowMaterial({ color: "#1c2438", opacity: 0.3, toneMapped: false }));
  shadows.receiveShadow = true;
  return new Group().add(grid, shadows);
}
