"""Markers that move as one rigid piece. A cluster is (frames, markers, 3), with NaN in its gaps."""

import numpy as np

from walkon.arrays import Floats

_PULL_OF_GUESS = 0.05  # Along a hinge, motion says nothing of where the centre is, and the guess decides.


def filled(cluster: Floats) -> Floats:
    """Put back a hidden marker from three others that are seen."""
    seen = np.isfinite(cluster[..., 0])
    whole = np.flatnonzero(seen.all(axis=1))
    result = cluster.copy()
    for pattern in np.unique(seen, axis=0) if len(whole) else ():
        if 3 <= pattern.sum() < len(pattern):
            frames, shape = np.flatnonzero((seen == pattern).all(axis=1)), cluster[whole[len(whole) // 2]]
            turns, centres = _poses(cluster[frames][:, pattern], shape[pattern])
            hidden = shape[~pattern] - shape[pattern].mean(axis=0)
            result[np.ix_(frames, ~pattern)] = centres[:, None] + np.einsum("fij,mj->fmi", turns, hidden)
    return result


def pivot(upper: Floats, lower: Floats, guess: Floats) -> Floats:
    """The path (frames, 3) of the point that two clusters share, which is their joint. NaN unless each has three."""
    path = np.full_like(guess, np.nan)
    if min(upper.shape[1], lower.shape[1]) < 3:
        return path
    upper, lower = filled(upper), filled(lower)
    seen = np.isfinite(upper.sum(axis=(1, 2)) + lower.sum(axis=(1, 2)) + guess.sum(axis=1))
    if seen.any():
        (above, top), (below, bottom) = (_poses(each[seen], each[seen][0]) for each in (upper, lower))
        rows = np.block([[above, -below], [_PULL_OF_GUESS * above, 0 * below]])
        wanted = np.hstack([bottom - top, _PULL_OF_GUESS * (guess[seen] - top)])
        places = np.linalg.lstsq(rows.reshape(-1, 6), wanted.ravel(), rcond=None)[0]
        path[seen] = (top + above @ places[:3] + bottom + below @ places[3:]) / 2
    return path


def _poses(cluster: Floats, shape: Floats) -> tuple[Floats, Floats]:
    """The rotations (frames, 3, 3) and centres that carry `shape` (markers, 3) onto each frame (Kabsch)."""
    centres = cluster.mean(axis=1)
    left, _, right = np.linalg.svd((cluster - centres[:, None]).swapaxes(1, 2) @ (shape - shape.mean(axis=0)))
    left[:, :, 2] *= np.sign(np.linalg.det(left @ right))[:, None]
    return left @ right, centres
