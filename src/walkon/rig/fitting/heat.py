"""Skin weights by heat diffusion (Baran and Popović, 2007): each bone warms the nearest skin that it can see."""

from typing import Any

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.linalg import splu
from scipy.spatial import KDTree

from walkon.arrays import Bools, Floats, Ints
from walkon.body import hanim
from walkon.body.hanim import JOINT_COUNT, JOINTS, PARENTS
from walkon.rig.fitting.joints import Fit
from walkon.rig.surface import Surface, linked
from walkon.rig.weights import reflection, smoothed

_MOST_POINTS = 40_000
_TRIED = 6  # bones for each point, nearest first
_GIRTH = 0.7  # of a bone's radius is taken off its distance, or a thin arm would claim the ribs beside it
_LAYERS = 0.012  # Pieces that lie this close, such as a shirt on a chest, move together.
_WARMTH = 1.5
_COARSE = 0.7  # However few its points, a mesh lets each one's neighbours count for more than its own bone.


def heat_weights(surface: Surface, fit: Fit) -> Floats:
    """(points, 61), for a welded surface."""
    thin, index = surface.thinned(_MOST_POINTS)
    nearest, distance, seen = _nearest_bones(thin, fit)
    related = _related()
    stiffness, areas = _laplacian(thin, related, nearest)
    # A point that sees no bone takes its neighbours' weights, and the nearest bone only if they have none.
    warmth = _WARMTH * areas / np.maximum(distance, 0.002) ** 2 * np.where(seen, 1.0, 1e-3)
    warmth = np.minimum(warmth, _COARSE * stiffness.diagonal() + 1e-9)
    sources = np.zeros((len(nearest), JOINT_COUNT))
    sources[np.arange(len(nearest)), nearest] = warmth
    system = sparse.csc_array(stiffness + sparse.diags_array(warmth))
    table = np.maximum(splu(system, permc_spec="MMD_AT_PLUS_A").solve(sources), 0.0)
    if fit.symmetrical:
        partnered = KDTree(thin.points).query(thin.points * (-1.0, 1.0, 1.0))[0] < 1e-3
        if partnered.mean() > 0.95:
            table[partnered] += reflection(thin.points, table, JOINTS)[partnered]
    table = (table * related[table.argmax(axis=1)]).astype(np.float32)[index]
    table /= table.sum(axis=1, keepdims=True)
    return table if thin is surface else smoothed(surface, table, 3)


def _bones(fit: Fit) -> tuple[Ints, Floats, Floats]:
    """Each one's joint, start and end. The pelvis and a hand have several."""
    bones = [(joint, fit.joints[joint], tip) for joint, tip in fit.tips.items()]
    for joint, place in fit.joints.items():
        parent = hanim.SACROILIAC if PARENTS[joint] == hanim.ROOT else int(PARENTS[joint])
        if joint > hanim.SACROILIAC and joint not in hanim.CLAVICLE:
            bones.append((parent, fit.joints[parent], place))
    joints, starts, ends = map(np.array, zip(*bones, strict=True))
    return joints, starts, starts + 0.97 * (ends - starts)  # Bones that meet would tie round their joint.


def _nearest_bones(surface: Surface, fit: Fit) -> tuple[Ints, Floats, Bools]:
    points, solid, (joints, starts, ends) = surface.points, fit.solid, _bones(fit)
    depths = ndimage.distance_transform_edt(solid.filled) * solid.cell
    radii, ways = depths[solid.cells((starts + ends) / 2.0)], ends - starts
    radii[np.isin(joints, [*hanim.CLAVICLE, *hanim.SCAPULA])] *= 0.8
    radii[np.isin(joints, [wrist + at for wrist in hanim.WRIST for at in range(hanim.HAND_JOINTS + 1)])] = 0.01
    shares = np.clip((points @ ways.T - np.sum(starts * ways, axis=1)) / (np.sum(ways**2, axis=1) + 1e-12), 0.0, 1.0)
    apart = np.column_stack(
        [np.linalg.norm(points - starts[at] - shares[:, at, None] * ways[at], axis=1) for at in range(len(joints))]
    )
    costs, rows = apart - _GIRTH * radii, np.arange(len(points))[:, None]
    for side, outward in enumerate((1.0, -1.0)):
        leg = (joints >= hanim.HIP[side]) & (joints <= hanim.TOE[side])
        costs[np.ix_(outward * points[:, 0] < -0.02, leg)] += 0.05
    ranked = np.argsort(costs, axis=1)[:, :_TRIED]
    inward = starts[ranked] + shares[rows, ranked, None] * ways[ranked] - points[:, None]

    behind, pieces = (
        -np.einsum("pki,pi->pk", inward, surface.normals()) / (apart[rows, ranked] + 1e-9),
        surface.pieces(),
    )
    behind *= np.where(np.bincount(pieces, behind[:, 0]) < 0.0, -1.0, 1.0)[pieces, None]  # A piece may be inside out.
    seen = (behind > -0.05) & (
        costs[rows, ranked] < costs[rows, ranked[:, :1]] + 0.6 * apart[rows, ranked[:, :1]] + 0.02
    )
    for share in np.linspace(0.15, 0.9, 6):
        seen &= solid.holds(points[:, None] + share * inward)
    chosen = ranked[rows[:, 0], seen.argmax(axis=1)]
    nearest, seen = joints[chosen], seen.any(axis=1)
    # A head is rigid down to the chin, though the neck's bones are nearer to that.
    from_skull = points - fit.joints[hanim.SKULL]
    head = (from_skull[:, 1] + 0.6 * from_skull[:, 2] > 0.0) & (points[:, 1] > fit.joints[hanim.VT1][1])
    head &= np.isin(nearest, (hanim.VC4, hanim.VC2, hanim.SKULL)) | (from_skull[:, 1] > 0.0)
    distance = apart[rows[:, 0], chosen]
    return np.where(head, hanim.SKULL, nearest), np.where(head, np.minimum(distance, 0.02), distance), seen | head


def _related() -> Bools:
    """(61, 61): which joints may share a vertex. A hand shares none with a thigh, nor a foot with the other."""
    related = np.zeros((JOINT_COUNT, JOINT_COUNT), bool)
    spine = [hanim.SACROILIAC, *range(hanim.VL5, hanim.SKULL + 1)]
    groups = [[*spine[:4], *hanim.HIP], [*spine, *hanim.CLAVICLE, *hanim.SCAPULA]]
    for side in range(2):
        groups.append([*spine[3:-2], *range(hanim.CLAVICLE[side], hanim.ELBOW[side])])
        groups.append([*range(hanim.SHOULDER[side], hanim.THUMB[side] + hanim.HAND_JOINTS)])
        groups.append([*range(hanim.HIP[side], hanim.TOE[side] + 1)])
    for group in groups:
        related[np.ix_(group, group)] = True
    return related


def _laplacian(surface: Surface, related: Bools, nearest: Ints) -> tuple[Any, Floats]:
    """The cotangent matrix with no negative link, and each point's area."""
    points, triangles, count = surface.points, surface.triangles, len(surface.points)
    areas = surface.areas()
    a, b, c = (np.roll(triangles, shift, axis=1).ravel() for shift in range(3))
    cotangents = np.sum((points[a] - points[c]) * (points[b] - points[c]), axis=1) / np.repeat(2 * areas + 1e-12, 3)
    links = linked(a, b, np.clip(cotangents, -20.0, 20.0) / 2.0, count)
    links.data = np.maximum(links.data, 1e-3)
    pieces = surface.pieces()
    if pieces.max() and count > 8:
        apart, others = KDTree(points).query(points, 8)
        close = (apart < _LAYERS) & (pieces[others] != pieces[:, None]) & related[nearest[:, None], nearest[others]]
        close &= ~(_digit(nearest)[:, None] & _digit(nearest)[others]) | (apart < 0.15 * _LAYERS)
        here, rank = np.nonzero(close)
        links = links + linked(here, others[here, rank], 0.2 * _LAYERS / (apart[here, rank] + 0.02 * _LAYERS), count)
    own = np.bincount(triangles.ravel(), np.repeat(areas / 3.0, 3), count)
    return sparse.diags_array(links.sum(axis=1)) - links, own + 1e-3 * own.mean() + 1e-12


def _digit(joints: Ints) -> Bools:
    return np.isin(joints, [thumb + at for thumb in hanim.THUMB for at in range(hanim.HAND_JOINTS)])
