walkon: 1
rig:
  nodes:
    - {"name": "root", "parent": null, "kind": "control", "at": [0.0, 0.0, 0.0], "order": "YXZ", "shape": "ring", "size": 0.1}
    - {"name": "hip", "parent": "root", "kind": "joint", "at": [0.0, 0.9, 0.0], "order": "XZY"}
    - {"name": "knee", "parent": "hip", "kind": "joint", "at": [0.0, 0.5, 0.03], "order": "YXZ"}
    - {"name": "ankle", "parent": "knee", "kind": "joint", "at": [0.0, 0.08, 0.0], "order": "YXZ"}
    - {"name": "pole", "parent": "root", "kind": "control", "at": [0.0, 0.5, 0.5], "order": "YXZ", "shape": "ring", "size": 0.1}
    - {"name": "foot", "parent": "root", "kind": "control", "at": [0.0, 0.08, 0.0], "order": "YXZ", "shape": "ring", "size": 0.1}
    - {"name": "heel", "parent": "foot", "kind": "null", "at": [0.0, 0.0, -0.06], "order": "YXZ"}
    - {"name": "handle", "parent": "heel", "kind": "null", "at": [0.0, 0.08, 0.0], "order": "YXZ"}
    - {"name": "marker", "parent": "root", "kind": "null", "at": [0.0, 0.0, 0.0], "order": "YXZ"}
  attributes:
    - {"plug": "foot.roll", "type": "float", "default": 0.0, "limits": [-10.0, 10.0]}
  limits: {}
  constraints:
    - {"node": "marker", "kind": "position", "targets": {"knee": "1"}, "keep_offset": false}
  ik:
    - {"end": "ankle", "handle": "handle", "pole": "pole", "backward": null}
  drivers:
    - {"plug": "heel.rx", "from": "foot.roll", "keys": [[-10.0, -30.0, "auto"], [0.0, 0.0, "auto"]]}
    - {"plug": "pole.visible", "from": "foot.roll < 5"}
