"""A body as capsules that hold its skin, for particles and cloth to meet."""

from functools import lru_cache

import numpy as np
from scipy.optimize import least_squares

from walkon.arrays import Floats, Ints, Rows
from walkon.body import hanim
from walkon.body.model import Body
from walkon.geometry import quat
from walkon.physics.contacts import SOLID

_CHEST, _WAIST = hanim.JOINTS.index("vt10"), hanim.JOINTS.index("vl3")
# Where capsules overlap the later one wins, so that a swinging hand cannot press cloth into a thigh.
_CARRIERS: tuple[int, ...] = (hanim.SKULL, *hanim.WRIST, *hanim.ELBOW, *hanim.SHOULDER, _CHEST, _WAIST, hanim.ROOT)
_CARRIERS += (*hanim.ANKLE, *hanim.KNEE, *hanim.HIP)
_BROAD = (_CHEST, _WAIST, hanim.ROOT)  # These take one for each side.
_MOST_FITTED = 300
_HAND, _PALM = (0.03, 0.08), 0.027  # heights


@lru_cache(maxsize=8)
def standing_skin(body: Body) -> tuple[Floats, Ints]:
    """Its vertices in the neutral pose, and the carrier that each mostly follows."""
    skin, rest, places, owners = body.skin(), body.skeleton.rest_positions(), [np.zeros((0, 3))], [np.zeros(0, int)]
    carriers = np.zeros(len(rest), int)
    for joint, parent in enumerate(body.skeleton.parents):
        carriers[joint] = joint if joint in _CARRIERS else carriers[parent]
    for part in skin.parts:
        binds = skin.inverse_bind[part.joints]
        local = np.einsum("vjab,vb->vja", binds[..., :3, :3], part.mesh.positions) + binds[..., :3, 3]
        places.append(np.einsum("vj,vja->va", part.weights, local + rest[part.joints]))
        owners.append(carriers[part.joints[np.arange(len(binds)), part.weights.argmax(axis=1)]])
    return np.concatenate(places), np.concatenate(owners)


@lru_cache(maxsize=256)
def capsules_of(body: Body) -> tuple[Ints, Rows]:
    """The joint of each, and the capsules in their joints' frames."""
    (places, owners), rest = standing_skin(body), body.skeleton.rest_positions()
    groups = [
        (joint, own - rest[joint])
        for joint in _CARRIERS
        for side in ((1.0, -1.0) if joint in _BROAD else (0.0,))
        if len(own := places[(owners == joint) & (side * places[:, 0] >= 0.0)]) >= 8
    ]
    rows = np.zeros(len(groups), SOLID)
    for row, (joint, points) in zip(rows, groups, strict=True):
        (row["ends"], row["radii"]), row["arm"] = _enclosing(points), joint in (*hanim.ELBOW, *hanim.WRIST)
        if joint in hanim.WRIST:  # The fingers move, so their place in the skin says little.
            row["ends"], row["radii"] = np.outer(_HAND, (0.0, -body.measures.height, 0.0)), _PALM * body.measures.height
    return np.array([joint for joint, _ in groups], int), rows


def placed(body: Body, places: Floats, turns: Floats) -> Rows:
    """In the world, from the joints' places and rotations there."""
    joints, rows = capsules_of(body)
    rows = rows.copy()
    rows["ends"] = places[joints, None] + quat.rotate(turns[joints, None], rows["ends"])
    return rows


def _enclosing(points: Floats) -> tuple[Floats, Floats]:
    def gaps(shape: Floats, some: Floats) -> Floats:
        start, axis = shape[:3], shape[3:6] - shape[:3]
        share = np.clip((some - start) @ axis / (axis @ axis + 1e-12), 0.0, 1.0)
        away = np.linalg.norm(some - start - share[:, None] * axis, axis=1)
        return np.asarray(away - shape[6] - share * (shape[7] - shape[6]))

    def misfits(shape: Floats) -> Floats:
        found = gaps(shape, few)
        return np.hstack([np.where(found > 0.0, 25.0 * found, found), 2.0 * (shape[:6] - guess[:6])])

    few, (low, high) = points[:: len(points) // _MOST_FITTED + 1], (points.min(axis=0), points.max(axis=0))
    radius, longest = np.sort(high - low)[1] / 2.0, np.eye(3)[np.argmax(high - low)]
    half = longest * max((high - low).max() / 2.0 - 0.5 * radius, 0.01)
    guess = np.r_[(low + high) / 2.0 - half, (low + high) / 2.0 + half, radius, radius]
    shape = least_squares(misfits, guess, max_nfev=30).x
    return shape[:6].reshape(2, 3), np.abs(shape[6:]) + max(np.quantile(gaps(shape, points), 0.98), 0.0)
