walkon: 1
unit: cm
up: +z
forward: -y
joints:
  skullbase: Bone.014
