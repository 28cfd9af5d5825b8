"""Finishes the cut edges of a garment."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from walkon.arrays import Floats, Ints
from walkon.body.human.surface import Surface, mix, unit

# One ring of a hem: metres on past the cut, metres out from the cloth, and its brightness.
Ring = tuple[float, float, float]


def loops(edges: Ints) -> list[Ints]:
    """The closed chains of vertices that directed edges form."""
    following = dict(edges.tolist())
    chains = []
    while following:
        chain = [next(iter(following))]
        while chain[-1] in following:
            chain.append(following.pop(chain[-1]))
        if chain[-1] == chain[0]:
            chains.append(np.array(chain[:-1]))
    return chains


def _eased(values: Floats) -> Floats:
    for _ in range(2):
        values = (np.roll(values, 1, axis=0) + values + np.roll(values, -1, axis=0)) / 3
    return values


def hem(cloth: Surface, loop: Ints, onward: Floats, rings: Sequence[Ring], wearer: Surface | None) -> Surface:
    """A band that carries on from a cut, turns in, and closes on whatever is worn beneath, so no gap shows."""
    edge, weights = cloth.positions[loop], cloth.weights[loop]
    outward = edge - edge.mean(axis=0)
    outward = unit(outward - onward * np.sum(outward * onward, axis=-1, keepdims=True))
    rows = [(_eased(edge) if past > 0.003 else edge) + past * onward + out * outward for past, out, _ in rings]
    if wearer is None:
        lining, lining_weights = np.broadcast_to(edge.mean(axis=0), edge.shape), weights
    else:
        reach = np.linalg.norm(wearer.positions - edge.mean(axis=0), axis=1)
        near = np.flatnonzero(reach < 1.3 * np.linalg.norm(edge - edge.mean(axis=0), axis=1).max())
        nearest = near[np.linalg.norm(wearer.positions[near] - edge[:, None], axis=2).argmin(axis=1)]
        lining, lining_weights = (
            mix(_eased(wearer.positions[nearest]), edge.mean(axis=0), 0.22),
            wearer.weights[nearest],
        )
    colors = np.multiply.outer([shade for _, _, shade in rings] + [0.3], cloth.colors[loop])
    all_weights = np.stack([*[weights] * len(rings), lining_weights])
    band = Surface.loft(np.stack([*rows, lining])[:, ::-1], colors[:, ::-1], all_weights[:, ::-1], closed=True)
    # A cut's vertices are unevenly spaced, which would show as stripes in the shading.
    normals = _eased(band.normals.reshape(-1, len(loop), 3).transpose(1, 0, 2))
    return replace(band, normals=unit(normals).transpose(1, 0, 2).reshape(-1, 3))
