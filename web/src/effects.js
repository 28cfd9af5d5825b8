// Cloth, creatures, plants, particles and the colour of the light, as docs/live.md lays them out.
import * as three from "three";

const OPACITY = 10; // its column in a particle's row

const SPRITE_VERTEX = `
attribute vec3 at, tail; attribute float radius; attribute vec4 tone; varying vec2 corner; varying vec4 shade;
void main() {
  vec4 head = modelViewMatrix * vec4(at, 1.0);
  vec2 back = (modelViewMatrix * vec4(tail, 0.0)).xy + vec2(1e-6, 0.0), along = normalize(back);
  float wide = max(radius, -0.0007 * head.z);
  head.xy += back * (0.5 + 0.5 * position.x) + wide * (along * position.x + vec2(-along.y, along.x) * position.y);
  corner = position.xy;
  shade = vec4(tone.rgb, tone.a * radius / wide);
  gl_Position = tone.a > 0.0 ? projectionMatrix * head : vec4(2.0, 2.0, 2.0, 1.0);
}`;
const SPRITE_FRAGMENT = `
uniform float soft, glows; varying vec2 corner; varying vec4 shade;
void main() {
  float inside = max(1.0 - dot(corner, corner), 0.0);
  float cover = shade.a * mix(min(4.0 * inside, 1.0), inside * inside, soft);
  gl_FragColor = vec4(pow(shade.rgb, vec3(1.0 / 2.2)) * cover, cover * (1.0 - 0.7 * glows));
}`;

export class Effect {
  #look;
  #values;

  /** Its bytes in each frame. */
  static size({ rows, columns }) {
    return 4 * columns + 4 * Math.ceil((rows * columns) / 2);
  }

  constructor(look) {
    this.#look = look;
    this.#values = new Float32Array(look.rows * look.columns);
    this.object = look.tint ? tint(look) : look.drawn ? sprites(look, this.#values) : surface(look, this.#values);
    this.object.frustumCulled = false;
    this.object.position.fromArray(look.origin);
  }

  show(buffer, at) {
    const { rows, columns, tint, drawn } = this.#look;
    if (tint) return;
    const [steps, counts] = [new Float32Array(buffer, at, columns), new Int16Array(buffer, at + 4 * columns, rows * columns)];
    for (let n = 0; n < counts.length; n++) this.#values[n] = counts[n] * steps[n % columns];
    const { geometry } = this.object;
    (drawn ? geometry.attributes.at.data : geometry.attributes.position).needsUpdate = true;
    if (!drawn) geometry.computeVertexNormals();
  }
}

function surface({ triangles, colors, roughness }, values) {
  const geometry = new three.BufferGeometry().setIndex(triangles);
  geometry.setAttribute("position", new three.BufferAttribute(values, 3));
  geometry.setAttribute("color", new three.Float32BufferAttribute(colors, 3));
  const material = new three.MeshStandardMaterial({ vertexColors: true, roughness, side: three.DoubleSide });
  return Object.assign(new three.Mesh(geometry, material), { castShadow: true, receiveShadow: true });
}

function sprites({ rows, columns, drawn, glows }, values) {
  const geometry = new three.InstancedBufferGeometry().copy(new three.PlaneGeometry(2, 2));
  const data = new three.InstancedInterleavedBuffer(values, columns);
  for (const [name, size, first] of [["at", 3, 0], ["tail", 3, 3], ["radius", 1, 6], ["tone", 4, OPACITY - 3]]) {
    geometry.setAttribute(name, new three.InterleavedBufferAttribute(data, size, first));
  }
  geometry.instanceCount = rows;
  const uniforms = { soft: { value: Number(drawn === "volume") }, glows: { value: Number(glows) } };
  const blended = { transparent: true, premultipliedAlpha: true, depthWrite: false };
  const material = new three.ShaderMaterial({ uniforms, vertexShader: SPRITE_VERTEX, fragmentShader: SPRITE_FRAGMENT, ...blended });
  return Object.assign(new three.Mesh(geometry, material), { renderOrder: 2 });
}

/** A pane over the whole picture, which multiplies what is behind it. */
function tint(look) {
  const material = new three.ShaderMaterial({
    uniforms: { tint: { value: new three.Vector3(...look.tint.map((each) => each ** (1 / 2.2))) } },
    vertexShader: "void main() { gl_Position = vec4(position.xy, 0.0, 1.0); }",
    fragmentShader: "uniform vec3 tint; void main() { gl_FragColor = vec4(tint, 1.0); }",
    ...{ blending: three.MultiplyBlending, premultipliedAlpha: true, transparent: true, depthTest: false },
  });
  return Object.assign(new three.Mesh(new three.PlaneGeometry(2, 2), material), { renderOrder: 1 });
}
