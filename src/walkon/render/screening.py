"""What a place's floors, stairs and walls hide from a camera."""

from collections.abc import Iterable

import numpy as np

from walkon.arrays import Bools, Floats
from walkon.motion.take import Prop

_LEAST_AREA = 0.02  # square metres; a handrail or a marking hides nothing
_MOST_FACES = 400


def screens_of(props: Iterable[Prop]) -> Floats:
    """The largest faces (faces, 3, 3) of those that are scenery."""
    meshes = [prop.mesh.positions[prop.mesh.triangles] + prop.at for prop in props if prop.scenery]
    faces = np.concatenate([np.zeros((0, 3, 3)), *meshes])
    areas = np.linalg.norm(np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0]), axis=1) / 2.0
    largest = np.argsort(-areas, kind="stable")[:_MOST_FACES]
    return np.asarray(faces[largest[areas[largest] > _LEAST_AREA]])


def screened(faces: Floats, points: Floats, eyes: Floats) -> Bools:
    """Whether a face lies between each point (..., 3) and its eye, by Möller and Trumbore's test."""
    sight, away = (eyes - points)[..., None, :], points[..., None, :] - faces[:, 0]
    first, second = faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0]
    across, lifted = np.cross(sight, second), np.cross(away, first)
    volume = (first * across).sum(axis=-1)
    volume[volume == 0.0] = np.nan
    u, v, share = ((a * b).sum(axis=-1) / volume for a, b in ((away, across), (sight, lifted), (second, lifted)))
    return np.asarray(((u >= 0.0) & (v >= 0.0) & (u + v <= 1.0) & (share > 0.0) & (share < 1.0)).any(axis=-1))
