"""Skin weights as a table (points, joints), and what a rigger does to them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from walkon.arrays import Floats
from walkon.body.model import Part
from walkon.rig.surface import Surface, linked

_FAINT = 0.01


def table_of(parts: Sequence[Part], joints: int) -> Floats:
    """One part after another."""
    owners, weights = (np.concatenate([getattr(part, name) for part in parts]) for name in ("joints", "weights"))
    table = np.zeros((len(owners), joints), np.float32)
    np.add.at(table, (np.arange(len(owners))[:, None], owners), weights)
    return table


def with_weights(parts: Sequence[Part], table: Floats) -> tuple[Part, ...]:
    """Each vertex keeps its four strongest joints, less the fifth's weight so that no seam shows where they change."""
    ranked = np.argsort(-table, axis=1, kind="stable")[:, :5]
    five = np.take_along_axis(table, ranked, axis=1)
    weights = five[:, :4] - 0.999 * five[:, 4:]
    weights[weights < _FAINT * weights[:, :1]] = 0.0
    weights = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
    joints = np.where(weights > 0.0, ranked[:, :4], 0).astype(np.uint16)
    ends = np.cumsum([len(part.mesh.positions) for part in parts])[:-1]
    return tuple(
        replace(part, joints=own, weights=shares)
        for part, own, shares in zip(parts, np.split(joints, ends), np.split(weights, ends), strict=True)
    )


def smoothed(surface: Surface, table: Floats, times: int) -> Floats:
    """Each time, a point goes half way to its neighbours' mean. Both sides of a seam stay the same."""
    welded, index = surface.welded()
    (a, b), count = welded.edges().T, len(welded.points)
    links = linked(a, b, np.ones(len(a), np.float32), count)
    degree = links.sum(axis=1)[:, None]
    own = np.zeros((count, table.shape[1]), np.float32)
    own[index] = table
    for _ in range(times):
        own = (own + np.where(degree > 0, links @ own / np.maximum(degree, 1), own)) / 2.0
    return own[index]


def reflection(points: Floats, table: Floats, names: Sequence[str]) -> Floats:
    """The weights that each point's opposite across x = 0 has, on the opposite joints."""
    opposite = KDTree(points).query(points * (-1.0, 1.0, 1.0))[1]
    others = [other_side(name) if other_side(name) in names else name for name in names]
    return np.asarray(table[opposite][:, [names.index(name) for name in others]])


def mirrored(points: Floats, table: Floats, names: Sequence[str], source: str) -> Floats:
    """The weights of the `source` side, "left" or "right", on both."""
    out = (points[:, :1] if source == "left" else -points[:, :1]) / np.ptp(points, axis=0).max()
    own = np.interp(out, (-1e-4, 1e-4), (0.0, 1.0))
    return np.asarray(own * table + (1.0 - own) * reflection(points, table, names))


def other_side(name: str) -> str:
    return {"l_": "r_", "r_": "l_"}.get(name[:2], name[:2]) + name[2:]
