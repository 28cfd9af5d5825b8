"""Small files that claim or expand to a great deal: by name, the command that reads each, its content and the cause."""

import gzip
import json
import struct

DEEP = 100_000
_TOO_MUCH = "limit|deep|more than"
_ENTITIES = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
_BVH = "HIERARCHY\nROOT a {\nOFFSET 0 0 0\nCHANNELS 3 Xrotation Yrotation Zrotation\n%s}\n"
_BVH += "MOTION\nFrames: %d\nFrame Time: 0.01\n0 0 0\n"
_ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 10)}]\n" for n in range(9))
_PROTOTYPES = "PROTO P0 [] { Group {} }\n" + "".join(
    f"PROTO P{n + 1} [] {{ Group {{ children [ {f'P{n} {{}} ' * 10}] }} }}\n" for n in range(9)
)
_PLANT = "walkon: 1\nseconds: 1\neffects: [{kind: plant, axiom: A, steps: 12, rules: [{match: A, to: %s}]}]"


def _entities(root):
    return f"<!DOCTYPE {root} [{_ENTITIES}]><{root}><speech id='s' name='&e9;'>&e9;</speech></{root}>"


def _nested(root, tag):
    return f"<{root}>{f'<{tag}>' * DEEP}{f'</{tag}>' * DEEP}</{root}>"


def _glb(buffer, count, declared=None):
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": buffer}],
        "bufferViews": [{"buffer": 0, "byteLength": buffer}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": count}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0}],
    }
    text = json.dumps(document).encode().ljust(400)
    chunks = struct.pack("<I4s", 400, b"JSON") + text + struct.pack("<I4s", declared or 36, b"BIN\0") + bytes(36)
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


BOMBS = {
    "entities.bml": ("run", lambda: _entities("bml"), "entit"),
    "entities.x3d": ("convert", lambda: _entities("X3D"), "entit"),
    "entities.dae": ("convert", lambda: _entities("COLLADA"), "entit"),
    "entities.osm": ("study", lambda: _entities("osm"), "entit"),
    "aliases.yaml": ("run", lambda: "walkon: 1\n" + _ALIASES, _TOO_MUCH),
    "prototypes.wrl": ("convert", lambda: f"#VRML V2.0 utf8\n{_PROTOTYPES}P9 {{}}", _TOO_MUCH),
    "zeros.x3dz": ("convert", lambda: gzip.compress(b" " * 2**24) * 200, _TOO_MUCH),
    "frames.bvh": ("convert", lambda: _BVH % ("", 10**9), _TOO_MUCH),
    "buffer.glb": ("convert", lambda: _glb(2**40, 2**35), "buffer|accessor"),
    "count.glb": ("convert", lambda: _glb(36, 2**31), "accessor"),
    "chunk.glb": ("convert", lambda: _glb(36, 3, 2**32 - 4), "cut short|chunk"),
    "triangles.stl": ("rig", lambda: bytes(80) + struct.pack("<I", 2**32 - 1) + bytes(50), "cut short|limit"),
    "vertices.ply": (
        "rig",
        lambda: "ply\nformat ascii 1.0\nelement vertex 4000000000\nproperty float x\nend_header\n",
        _TOO_MUCH,
    ),
    "nested.bml": ("run", lambda: _nested("bml", "required"), _TOO_MUCH),
    "nested.x3d": ("convert", lambda: _nested("X3D", "Group"), _TOO_MUCH),
    "nested.dae": ("convert", lambda: _nested("COLLADA", "node"), _TOO_MUCH),
    "nested.osm": ("study", lambda: _nested("osm", "note"), _TOO_MUCH),
    "nested.wrl": ("convert", lambda: "#VRML V2.0 utf8\n" + "Group { children [" * DEEP + "] }" * DEEP, _TOO_MUCH),
    "nested.yaml": ("run", lambda: "walkon: 1\npeople: " + "[" * DEEP + "]" * DEEP, _TOO_MUCH),
    "nested.gltf": ("convert", lambda: '{"asset": ' + "[" * DEEP + "]" * DEEP + "}", _TOO_MUCH),
    "nested.geojson": ("study", lambda: '{"type": ' + "[" * DEEP + "]" * DEEP + "}", _TOO_MUCH),
    "nested.wkt": ("study", lambda: "GEOMETRYCOLLECTION (" * DEEP + "POINT (0 0)" + ")" * DEEP, _TOO_MUCH),
    "nested.bvh": ("convert", lambda: _BVH % ("JOINT b { OFFSET 0 1 0\n" * DEEP + "}" * DEEP, 1), _TOO_MUCH),
    "people.yaml": ("run", lambda: "walkon: 1\ncrowd: {count: 1000000000, from: [0, 0], to: [9, 9]}", "10000"),
    "seconds.yaml": ("run", lambda: "walkon: 1\nseconds: 1e12\npeople: [{id: a}]", "86400"),
    "growth.yaml": ("run", lambda: _PLANT % ("A" * 30), "limit|modules"),
}


def planted(name, folder):
    """The arguments that read it."""
    command, make, _ = BOMBS[name]
    content = make()
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return command, name, "-o", "out" if command == "study" else "out.glb"
