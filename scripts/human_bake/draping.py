"""Turns MakeHuman's close-fitting cage into a top and trousers that hang like cloth."""

from collections.abc import Callable

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial import KDTree

from human_bake.source import Source
from human_bake.topology import neighbour_mean, subdivide, triangulate
from walkon.arrays import Floats
from walkon.body import hanim
from walkon.body.human.frame import ARM_AXIS, ARM_JOINTS
from walkon.body.human.surface import smoothstep
from walkon.body.model import TRUNK_SECTIONS
from walkon.geometry.mesh import vertex_normals

_LEVEL = 0.01
_ANGLES = np.linspace(0, 2 * np.pi, 64, endpoint=False)
_COMPASS = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_DOWNWARD = np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]])
_DOWN_THE_ARM = np.array([ARM_AXIS, [-ARM_AXIS[1], ARM_AXIS[0], 0], [0, 0, 1]])

# Takes distances along a tube's axis (levels, 1) and the hull's reach (levels, angles); gives the cloth's reach.
Cut = Callable[[Floats, Floats], Floats]


def _tube(points: Floats, wrapped: Floats, origin: Floats, axes: Floats, taper: float, cut: Cut) -> Floats:
    """Move points straight out from an axis onto a tube round the `wrapped` ones.

    Each level of the tube is a convex hull, held as its reach in each direction. It narrows along the axis by no
    more than `taper`, as cloth hangs from whatever stands out above it.
    """
    local = (points - origin) @ axes.T
    inside = (wrapped - origin) @ axes.T
    levels = np.arange(inside[:, 0].min(), inside[:, 0].max(), _LEVEL)
    reaches = inside[:, 1:] @ _COMPASS
    reach = np.array([reaches[abs(inside[:, 0] - level) < 2 * _LEVEL].max(axis=0, initial=0.0) for level in levels])
    for level in range(1, len(levels)):
        reach[level] = np.maximum(reach[level], reach[level - 1] - taper * _LEVEL)
    reach = gaussian_filter1d(cut(levels[:, None], reach), 2.0, axis=0, mode="nearest")
    reach = gaussian_filter1d(reach, 1.5, axis=1, mode="wrap")
    at = np.clip((local[:, 0] - levels[0]) / _LEVEL, 0, len(levels) - 1.001)
    row, share = at.astype(int), (at % 1)[:, None]
    nearness = (local[:, 1:] @ _COMPASS / (reach[row] * (1 - share) + reach[row + 1] * share)).max(axis=1)
    local[:, 1:] /= np.maximum(nearness, 1e-6)[:, None]
    return np.asarray(local @ axes + origin)


class Tailor:
    """One cloth surface from neck to ankles, with the same vertices on every figure."""

    def __init__(self, source: Source, weights: Floats, reference: Floats) -> None:
        self.from_figure, self.quads = subdivide(source.quads("helper-tights"), len(reference))
        self._mean = neighbour_mean(self.quads, self.from_figure.shape[0])
        points = self.from_figure @ reference
        self._triangles = triangulate(self.quads, points)
        self._side = np.where(points[:, 0] < 0, -1.0, 1.0)
        self.weights: Floats = self._blur(self.from_figure @ weights, 8)
        self.on_arm: Floats = self.weights[:, ARM_JOINTS].sum(axis=1)
        self._body = triangulate(source.quads("body"), reference)
        body = source.group("body")
        self._bare_arm = body[weights[body][:, ARM_JOINTS[:3]].sum(axis=1) > 0.9]
        self._crotch = int(np.argmin(np.where(abs(points[:, 0]) < 1e-4, points[:, 1], np.inf)))

    def _blur(self, values: Floats, rounds: int) -> Floats:
        for _ in range(rounds):
            values = self._mean @ values
        return values

    def _fold(self, points: Floats) -> Floats:
        """Mirror the right half onto the left, or back."""
        return np.column_stack([points[:, 0] * self._side, points[:, 1:]])

    def _bridge(self, points: Floats, where: Floats, rounds: int) -> Floats:
        """Smooth without shrinking, so that cloth spans hollows."""
        for _ in range(rounds):
            normals = vertex_normals(points, self._triangles)
            step = self._blur(points, 2) - points
            inward = np.minimum(np.sum(step * normals, axis=1, keepdims=True), 0.0)
            points = points + where[:, None] * (step - 0.9 * inward * normals)
        return points

    def _fit(self, points: Floats, figure: Floats, clearance: float) -> Floats:
        """Move the cloth in or out, smoothly, to stand this far off the body."""
        on_body = np.unique(self._body)
        skin, outward = figure[on_body], vertex_normals(figure, self._body)[on_body]
        nearest = KDTree(skin).query(points)[1]
        excess = np.sum((points - skin[nearest]) * outward[nearest], axis=1) - clearance
        return points - self._blur(excess, 12)[:, None] * vertex_normals(points, self._triangles)

    def trousers(self, figure: Floats, joints: Floats) -> Floats:
        points = self._fit(self.from_figure @ figure, figure, 0.002)
        hip, knee, ankle = (joints[pair[0]] for pair in (hanim.HIP, hanim.KNEE, hanim.ANKLE))
        height, crotch = points[:, 1], points[self._crotch, 1]
        body = self.on_arm < 0.2
        seat = body & (height > crotch - 0.02) & (height < hip[1] + 0.25)
        around = _tube(points, points[seat], joints[hanim.ROOT], _DOWNWARD, 0.5, lambda _, reach: reach + 0.002)
        share = body * smoothstep(crotch - 0.01, crotch + 0.1, height) * smoothstep(0.25, 0.15, height - hip[1])
        points = points + share[:, None] * (around - points)

        def straight_leg(drop: Floats, reach: Floats) -> Floats:
            levels = hip[1] - np.array([knee[1], ankle[1] + 0.1, ankle[1]])
            eased = reach + np.interp(drop, [0.1, levels[0]], [0.002, 0.006])
            cuff = 0.05 + 0.011 * _COMPASS[1] ** 2 + 0.007 * _COMPASS[1]
            return np.asarray(eased + smoothstep(levels[1] - 0.2, levels[2], drop) * (cuff - eased))

        half = self._fold(points)
        leg = body & (height < crotch + 0.02) & (height > ankle[1] - 0.02)
        around = _tube(half, half[leg], hip, _DOWNWARD, 0.11, straight_leg)
        half += (body * smoothstep(crotch + 0.04, crotch - 0.06, height))[:, None] * (around - half)
        half[:, 0] = np.maximum(half[:, 0], 0.004 * smoothstep(crotch, crotch - 0.04, height))
        near_seat = body * smoothstep(0.22, 0.1, abs(height - crotch - 0.04))
        half[:, 1] -= 0.018 * smoothstep(0.09, 0.0, half[:, 0]) * smoothstep(0.11, 0.0, abs(height - crotch))
        points = self._bridge(self._fold(half), near_seat, 24)
        # The front hangs as one flat panel from thigh to thigh.
        panel = smoothstep(0.0, 0.04, points[:, 2]) * smoothstep(0.12, 0.07, abs(points[:, 0]))
        panel *= body * smoothstep(-0.05, 0.0, height - crotch) * smoothstep(0.14, 0.08, height - crotch)
        for _ in range(20):
            points[:, 2] += panel * np.maximum(self._blur(points[:, 2], 3) - points[:, 2], 0.0)
        return self._blur(points, 2)

    def top(self, trousers: Floats, figure: Floats, joints: Floats) -> Floats:
        """Draped over the trousers' surface, so that the hem always lies outside them."""
        points = trousers + 0.001 * vertex_normals(trousers, self._triangles)
        hip, shoulder, elbow, wrist = (joints[p[0]] for p in (hanim.HIP, hanim.SHOULDER, hanim.ELBOW, hanim.WRIST))
        height = points[:, 1]
        trunk = (self.on_arm < 0.15) & (height > hip[1] - 0.04) & (height < shoulder[1])
        middle = np.array([0.0, 0.0, np.mean(points[trunk, 2])])
        slack = 0.15 + 0.09 * _COMPASS[0] ** 2

        def loose_body(_: Floats, reach: Floats) -> Floats:
            for level in range(1, len(reach)):
                reach[level] = np.maximum(reach[level], reach[level - 1] - slack * _LEVEL)
            return reach + 0.002

        flank = smoothstep(0.45, 0.8, abs(points[:, 0]) / shoulder[0])
        share = smoothstep(0.3, 0.02, self.on_arm) * smoothstep(0.0, 0.1, shoulder[1] - 0.09 * flank - height)
        below_armpit = trunk & ((flank < 0.9) | (height < shoulder[1] - 0.13))
        around = _tube(points, points[below_armpit], middle, _DOWNWARD, 1.0, loose_body)
        points = points + (share * (height > hip[1] - 0.1))[:, None] * (around - points)

        upper, whole = shoulder[1] - elbow[1], shoulder[1] - wrist[1]
        half = self._fold(points)
        along = (half - shoulder) @ ARM_AXIS

        def sleeve(down: Floats, reach: Floats) -> Floats:
            return reach + np.interp(down, [0.1, upper, whole - 0.08, whole - 0.03], [0.007, 0.008, 0.007, 0.005])

        arm = figure[self._bare_arm]
        around = _tube(half, arm[(arm - shoulder) @ ARM_AXIS > 0.085], shoulder, _DOWN_THE_ARM, 0.22, sleeve)
        half += (smoothstep(0.55, 0.85, self.on_arm) * smoothstep(0.04, 0.12, along))[:, None] * (around - half)
        # Skinning swells a shoulder as the arm comes down from the bind pose, so it is taken in beforehand.
        cap = smoothstep(0.12, 0.03, np.linalg.norm(half - shoulder - 0.02 * ARM_AXIS, axis=1))
        half -= 0.003 * cap[:, None] * self._fold(vertex_normals(points, self._triangles))
        half += smoothstep(0.11, 0.06, abs(along - 0.02))[:, None] * (self._blur(half, 6) - half) * self.on_arm[:, None]
        chest = smoothstep(hip[1] + 0.1, hip[1] + 0.2, height) * smoothstep(0.9, 0.3, self.on_arm)
        chest *= smoothstep(0.02, 0.07, joints[hanim.VT1, 1] - height)
        points = self._blur(self._bridge(self._fold(half), chest, 8), 2)
        bust = chest * smoothstep(0.2, 0.0, self.on_arm) * smoothstep(0.06, 0.1, points[:, 2])
        points += bust[:, None] * (self._blur(points, 16) - points)
        collar = smoothstep(0.17, 0.11, np.linalg.norm(points - joints[hanim.VT1], axis=1))
        return points + collar[:, None] * (self._fit(points, figure, 0.0045) - points)

    def outline(self, top: Floats, trousers: Floats, joints: Floats) -> Floats:
        """The thigh's radius, the elbow's, and then the trunk's sections as `Measures` holds them."""
        hip, knee, shoulder, elbow = (joints[pair[0]] for pair in (hanim.HIP, hanim.KNEE, hanim.SHOULDER, hanim.ELBOW))
        mid_thigh = (hip[1] + knee[1]) / 2
        thigh = trousers[(abs(trousers[:, 1] - mid_thigh) < 0.02) & (self._side > 0) & (self.on_arm < 0.1)]
        arm = (top[(self.on_arm > 0.9) & (self._side > 0)] - shoulder) @ _DOWN_THE_ARM.T
        arm = arm[abs(arm[:, 0] - shoulder[1] + elbow[1]) < 0.02]
        numbers = [np.ptp(thigh[:, [0, 2]], axis=0).mean() / 2, np.ptp(arm[:, 1:], axis=0).mean() / 2]
        dressed = np.where(top[:, 1:2] > hip[1] - 0.02, top, trousers)[self.on_arm < 0.15]
        for level in np.linspace(mid_thigh, shoulder[1] - 0.11, TRUNK_SECTIONS):
            section = dressed[abs(dressed[:, 1] - level) < 0.015]
            numbers += [level, section[:, 0].max(), section[:, 2].max(), section[:, 2].min()]
        return np.array(numbers)
