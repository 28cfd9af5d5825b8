"""Writes meshes, with their materials, skin weights and morphs."""

from collections.abc import Sequence

import numpy as np

from walkon.arrays import Floats, Ints
from walkon.body.model import Part
from walkon.formats.gltf.document import CLAMP, INDEX_DATA, REPEAT, VERTEX_DATA, Document, Json, as_indices
from walkon.geometry import quat
from walkon.geometry.mesh import Material, Mesh, Texture


def add_mesh(document: Document, name: str, mesh: Mesh) -> int:
    return document.add("meshes", {"name": name, "primitives": [primitive_of(document, mesh)]})


def add_part(document: Document, name: str, part: Part, shapes: Sequence[str]) -> int:
    """People who have one part share its mesh."""
    if (key := (part, *shapes)) not in document.made:
        document.made[key] = _new_part(document, name, part, shapes)
    return document.made[key]


def _new_part(document: Document, name: str, part: Part, shapes: Sequence[str]) -> int:
    primitive = primitive_of(document, part.mesh)
    joints, weights = _influences(part.joints, part.weights)
    primitive["attributes"] |= {
        "JOINTS_0": document.accessor(joints, VERTEX_DATA),
        "WEIGHTS_0": document.accessor(weights, VERTEX_DATA),
    }
    mesh: Json = {"name": name, "primitives": [primitive]}
    if shapes:
        primitive["targets"] = [{"POSITION": _add_morph(document, part, shape)} for shape in shapes]
        mesh |= {"weights": [0] * len(shapes), "extras": {"targetNames": list(shapes)}}
    return document.add("meshes", mesh)


def _influences(joints: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """As glTF wants them: no joint twice on a vertex, and sums of 1."""
    shares = weights.astype(np.float64)
    for later in range(1, 4):
        for earlier in range(later):
            again = np.flatnonzero((joints[:, later] == joints[:, earlier]) & (shares[:, earlier] > 0))
            shares[again, earlier] += shares[again, later]
            shares[again, later] = 0.0
    stored = (shares / shares.sum(axis=1, keepdims=True)).astype(np.float32)
    return np.where(stored > 0, joints, 0).astype(np.uint16), stored


def _add_morph(document: Document, part: Part, shape: str) -> int:
    count = len(part.mesh.positions)
    if (morph := part.morphs.get(shape)) and len(morph.vertices):
        return document.sparse_accessor(count, morph.vertices, morph.deltas)
    # One explicit zero, because some readers stumble over an accessor that has no data at all.
    return document.sparse_accessor(count, np.zeros(1, np.int32), np.zeros((1, 3)))


def primitive_of(document: Document, mesh: Mesh) -> Json:
    normals = np.where(mesh.normals.any(axis=1, keepdims=True), quat.unit(mesh.normals), (0.0, 1.0, 0.0))
    attributes = {
        "POSITION": document.accessor(mesh.positions.astype(np.float32), VERTEX_DATA, bounds=True),
        "NORMAL": document.accessor(normals.astype(np.float32), VERTEX_DATA),
    }
    colors, tint = np.clip(mesh.colors, 0, 1).astype(np.float32), [1.0, 1.0, 1.0]
    if (colors == colors[0]).all():  # Many programs ignore the colours of vertices.
        tint = colors[0].tolist()
    else:
        attributes["COLOR_0"] = document.accessor(colors, VERTEX_DATA)
    if mesh.uvs is not None:
        attributes["TEXCOORD_0"] = document.accessor(mesh.uvs.astype(np.float32), VERTEX_DATA)
    return {
        "attributes": attributes,
        "indices": document.accessor(as_indices(mesh.triangles, len(mesh.positions)), INDEX_DATA),
        "material": _add_material(document, mesh.material, tint, mesh.uvs is not None),
    }


def _add_material(document: Document, material: Material, tint: list[float], mapped: bool) -> int:
    pbr: Json = {"metallicFactor": material.metallic, "roughnessFactor": float(np.clip(material.roughness, 0.0, 1.0))}
    item: Json = {"name": material.name, "pbrMetallicRoughness": pbr, "doubleSided": bool(material.double_sided)}
    opacity = 1.0 if material.alpha_mode == "OPAQUE" else max(float(material.opacity), 0.0)
    if (color := [*tint, min(opacity, 1.0)]) != [1.0] * 4:
        pbr["baseColorFactor"] = color
    if material.alpha_mode != "OPAQUE":
        item["alphaMode"] = material.alpha_mode
    if material.alpha_mode == "MASK" and opacity > 1.0:
        item["alphaCutoff"] = 0.5 / opacity
    if material.texture and mapped:
        pbr["baseColorTexture"] = _use(document, material.texture)
    if any(material.emissive):
        item["emissiveFactor"] = list(material.emissive)
    for kind, texture in material.maps if mapped else ():
        (pbr if kind == "metallicRoughness" else item)[f"{kind}Texture"] = _use(document, texture)
    return document.share("materials", item)


def _use(document: Document, texture: Texture) -> Json:
    image = document.share("images", {"bufferView": document.blob(texture.data), "mimeType": texture.mime_type})
    across, down = (REPEAT if repeats else CLAMP for repeats in texture.repeats)
    sampler = document.share("samplers", {"wrapS": across, "wrapT": down})
    return {"index": document.share("textures", {"source": image, "sampler": sampler})}
