"""Skeletons, skins, faces, the H-Anim vocabulary and the default human."""
