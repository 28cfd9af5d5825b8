"""Fits the baked face shapes to one face."""

import numpy as np

from walkon.arrays import Floats
from walkon.body.face import FACE_SHAPES
from walkon.body.human import baked

_BASE_MOUTH_WIDTH = 0.0622  # metres across the teeth of the face for which the shapes were made
_BASE_EYE_RADIUS = 0.0146


def eye_radius(points: dict[str, Floats]) -> float:
    eyeball = points["eyeball"]
    return float(np.linalg.norm(eyeball - eyeball.mean(axis=0), axis=1).mean())


def fit_expressions(points: dict[str, Floats]) -> dict[str, Floats]:
    """For each set of points on the head, its displacement (face shapes, points, 3) in each shape."""
    eye, mouth = eye_radius(points) / _BASE_EYE_RADIUS, np.ptp(points["upper_teeth"][:, 0]) / _BASE_MOUTH_WIDTH
    scales = np.array([eye if name.startswith(("eye", "brow")) else mouth for name in FACE_SHAPES], dtype=np.float32)
    moves = baked.shapes("expressions") * scales[:, None, None]
    return {name: moves[:, span] for name, span in baked.point_sets().items()}
