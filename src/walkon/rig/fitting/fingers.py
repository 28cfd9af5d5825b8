"""Finds the digits of a hand on its surface, where fingers that lie side by side are still apart."""

from typing import Any

import numpy as np
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

from walkon.arrays import Floats, Ints
from walkon.geometry import quat
from walkon.rig.surface import Surface, linked

# These lengths are shares of the hand's.
_LEAST_DIGIT, _EDGE, _GAP = 0.1, 0.04, 0.1
_MOST_POINTS = 6000
_FINGER, _THUMB = (0.0, 0.45, 0.73, 1.0), (0.0, 0.36, 0.68, 1.0)  # where the joints and the tip are along each
_KNUCKLE = 0.5  # from the wrist
_OF_A_COUNT = {2: (0, 2), 3: (0, 1, 3), 4: (0, 1, 2, 4), 5: (0, 1, 2, 3, 4)}  # a mitten, and hands as cartoons have


def find_digits(surface: Surface, wrist: Floats, tip: Floats) -> dict[int, Floats]:
    """Three joints and a tip (4, 3) for each digit that the hand has, by its number from 0 for the thumb."""
    size, way = float(np.linalg.norm(tip - wrist)), quat.unit(tip - wrist)
    hand = _cut_out(surface, wrist, way, size)
    if len(hand.points) < 20:
        return {}
    points, paths = hand.points, _paths(hand, size)
    out = (points - wrist) @ way
    pieces = connected_components(paths)[1]
    own = pieces == pieces[np.linalg.norm(points - tip, axis=1).argmin()]
    from_wrist = dijkstra(paths, indices=np.flatnonzero(own & (out < out[own].min() + 0.08 * size)), min_only=True)
    branches = _branches(paths, from_wrist, _LEAST_DIGIT * size)[:5]
    if len(branches) < 2:
        return {}
    lines = [_middle_line(points, paths, end, members, size) for end, members in branches]
    thumb = lines.pop(int(np.argmin([(line[-1] - wrist) @ way for line in lines])))
    if (thumb[-1] - wrist) @ way > 0.65 * size:
        return {}
    across = np.mean([line[-1] for line in lines], axis=0) - thumb[-1]
    if len(lines) > 1:
        row = np.linalg.svd([line[-1] - lines[0][-1] - way * ((line[-1] - lines[0][-1]) @ way) for line in lines])[2][0]
        across = row * np.sign(row @ across)
    lines.sort(key=lambda line: float(line[-1] @ across))
    digits = [_spaced(np.vstack([thumb, wrist + 0.4 * (thumb[-1] - wrist)]), _THUMB)]
    digits += [_spaced(np.vstack([line, _knuckle(line[-1], wrist, size)]), _FINGER) for line in lines]
    return dict(zip(_OF_A_COUNT[len(digits)], digits, strict=True))


def _cut_out(surface: Surface, wrist: Floats, way: Floats, size: float) -> Surface:
    """The hand, with edges that are short enough to measure along."""
    middle = wrist + 0.5 * size * way
    near = (np.linalg.norm(surface.points - middle, axis=1) < 0.9 * size)[surface.triangles]
    corners = surface.points[surface.triangles[near.any(axis=1)]]
    while 0 < len(corners) < _MOST_POINTS / 2 and np.linalg.norm(corners[:, 0] - corners[:, 1], axis=1).mean() > (
        _EDGE * size
    ):
        six = np.concatenate([corners, (corners + np.roll(corners, -1, axis=1)) / 2.0], axis=1)
        corners = six[:, [(0, 3, 5), (3, 1, 4), (5, 4, 2), (3, 4, 5)]].reshape(-1, 3, 3)
    corners = corners[((corners - wrist) @ way > 0.0).all(axis=1)]
    hand = Surface(corners.reshape(-1, 3), np.arange(3 * len(corners)).reshape(-1, 3))
    if not len(corners):
        return hand
    # A piece that goes on beyond the hand's reach is a thigh beside it.
    hand = hand.welded()[0]
    pieces, apart = hand.pieces(), np.linalg.norm(hand.points - middle, axis=1)
    own = ~np.isin(pieces, pieces[apart > 0.85 * size])
    kept = np.cumsum(own) - 1
    hand = Surface(hand.points[own], kept[hand.triangles[own[hand.triangles[:, 0]]]])
    return hand.thinned(2 * _MOST_POINTS)[0] if own.any() else hand


def _paths(hand: Surface, size: float) -> Any:
    """Along edges, and across the smallest gaps that join a hand of separate pieces into one."""
    points, pieces = hand.points, hand.pieces()
    edges = [np.unique(np.sort(hand.edges(), axis=1), axis=0)]
    if pieces.max():
        apart, others = KDTree(points).query(points, 16)
        here, rank = np.nonzero((pieces[others] != pieces[:, None]) & (apart < _GAP * size))
        pairs, gaps = np.column_stack([here, others[here, rank]]), apart[here, rank]
        kinds, group = np.sort(pieces[pairs], axis=1) @ (len(points), 1), np.arange(pieces.max() + 1)
        order = np.argsort(gaps)
        for first in order[np.sort(np.unique(kinds[order], return_index=True)[1])]:
            one, other = group[pieces[pairs[first]]]
            if one != other:
                group[group == one] = other
                edges.append(pairs[(kinds == kinds[first]) & (gaps < gaps[first] + _EDGE * size)])
    a, b = np.unique(np.sort(np.concatenate(edges), axis=1), axis=0).T
    return linked(a, b, np.linalg.norm(points[a] - points[b], axis=1) + 1e-9, len(points))


def _branches(paths: Any, height: Floats, least: float) -> list[tuple[int, Ints]]:
    """The peaks of `height` that stand out by `least`, longest first, each with its points above the first fork."""
    peak_of: dict[int, int] = {}
    members: dict[int, list[int]] = {}
    free: dict[int, Ints] = {}
    for point in np.argsort(-height)[np.isinf(height).sum() :].tolist():
        beside = paths.indices[paths.indptr[point] : paths.indptr[point + 1]].tolist()
        peaks = sorted({peak_of[other] for other in beside if other in peak_of}, key=lambda peak: -height[peak])
        if len(tall := [peak for peak in peaks if height[peak] - height[point] > least]) > 1:
            free |= {peak: np.array(members[peak]) for peak in tall if peak not in free}
        top = peaks[0] if peaks else point
        for each in (point, *(member for peak in peaks[1:] for member in members.pop(peak))):
            peak_of[each] = top
            members.setdefault(top, []).append(each)
    return sorted(free.items(), key=lambda branch: -np.ptp(height[branch[1]]))


def _middle_line(points: Floats, paths: Any, end: int, members: Ints, size: float) -> Floats:
    """From the tip to the fork."""
    along = dijkstra(paths, indices=end)[members]
    rings = (along / (2.0 * _EDGE * size)).astype(int)
    middles = [points[members[rings == ring]] for ring in np.unique(rings)]
    line = np.array([(ring.min(axis=0) + ring.max(axis=0)) / 2.0 for ring in middles])
    return np.vstack([points[end], line[1:-1] if len(line) > 2 else line[-1:]])


def _knuckle(fork: Floats, wrist: Floats, size: float) -> Floats:
    apart = float(np.linalg.norm(fork - wrist))
    return np.asarray(wrist + (fork - wrist) * min(max(_KNUCKLE * size / apart, 0.75), 0.9))


def _spaced(line: Floats, shares: tuple[float, ...]) -> Floats:
    line = line[::-1]
    along = np.r_[0.0, np.cumsum(np.linalg.norm(np.diff(line, axis=0), axis=1))]
    return np.column_stack([np.interp(np.multiply(shares, along[-1]), along, column) for column in line.T])
