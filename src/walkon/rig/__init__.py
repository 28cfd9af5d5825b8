"""Authoring: rig graphs, the generated biped, keys, whole-body IK, and skeletons and weights for plain meshes."""
