import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { decodeInPlace, finish } from "./surfaces.js";

/** A GLB that walkon wrote, made ready for the stage. */
export async function loadModel(glb) {
  const model = await new GLTFLoader().register(decodeInPlace).parseAsync(glb, "");
  model.scene.traverse((node) => {
    // The shadow map covers only what is near the camera's focus, and would cut a building's shadow short.
    node.castShadow = !("scenery" in node.userData);
    node.receiveShadow = true;
    // A skinned mesh's bounds stay where it was bound, however far the person walks.
    if (node.isSkinnedMesh) node.frustumCulled = false;
    if (node.isMesh) finish(node);
  });
  for (const node of model.scene.children.filter(({ userData }) => "far" in userData)) {
    const { far } = node.userData;
    node.userData.geometries = [node.geometry, far < 0 ? null : (await model.parser.getDependency("mesh", far)).geometry];
  }
  return model;
}

/** Take an object off the stage, and free what the graphics card holds of it. */
export function discard(object) {
  object.removeFromParent();
  object.traverse(({ geometry, material, skeleton }) => {
    const textures = Object.values(material ?? {}).filter((value) => value?.isTexture);
    for (const held of [geometry, material, skeleton, ...textures]) held?.dispose();
  });
}
