"""Rotations, curves and meshes."""
