"""A top and trousers, cut from the baked cloth and given folds and hems."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from walkon.arrays import Floats, Ints
from walkon.body import hanim
from walkon.body.human import baked
from walkon.body.human.frame import ARM_AXIS, ARM_JOINTS
from walkon.body.human.hems import Ring, hem, loops
from walkon.body.human.looks import Looks
from walkon.body.human.strands import waves
from walkon.body.human.surface import Surface, join, smoothstep, unit

_USUAL_HEIGHT = 1.7  # lengths in this file are for a person of this height
_USUAL_EYE_OFFSET = 0.031
_UP = np.array([0.0, 1.0, 0.0])
_NECK_AXIS = unit(np.array([0.0, 1.0, 0.5]))

_RIBBED = ((0.0, 0.0, 0.6), (0.002, -0.0004, 0.8), (0.02, 0.0, 0.88), (0.022, -0.003, 0.75))
_TURNED = ((0.0, 0.0, 0.72), (0.002, 0.0008, 0.98), (0.016, 0.0012, 1.0), (0.017, -0.002, 0.75))
_COLLAR = ((0.0, 0.0, 0.6), (0.001, 0.0012, 0.85), (0.008, -0.003, 0.92), (0.009, -0.005, 0.85), (0.006, -0.007, 0.6))


def baked_surface(name: str, points: dict[str, Floats], color: Floats) -> Surface:
    triangles = baked.array(name + "_triangles").astype(int)
    return Surface.of(points[name], triangles, color, baked.array(name + "_weights") / np.float32(255.0))


def _bump(value: Floats, middle: float, reach: float) -> Floats:
    return np.asarray(np.exp(-(((value - middle) / reach) ** 2)))


def _on_arm(cloth: Surface) -> Floats:
    return np.asarray(cloth.weights[:, ARM_JOINTS].sum(axis=1))


def _divide(cloth: Surface, field: Floats) -> tuple[Surface, Surface]:
    """The parts where a field is negative and positive."""
    return cloth.cut(-field)[0], cloth.cut(field)[0]


def _seam(cloth: Surface, field: Callable[[Surface], Floats], half_width: float, shade: float) -> list[Surface]:
    """The cloth where a distance is negative, a darker line where it is zero, and the rest."""
    inside, rest = _divide(cloth, field(cloth) + half_width)
    line, outside = _divide(rest, field(rest) - half_width)
    return [inside, replace(line, colors=shade * line.colors), outside]


class Pattern:
    """Where one person's clothes end. Each field is a distance at the usual height, positive on the top's side."""

    def __init__(self, joints: Floats, height: float, looks: Looks) -> None:
        self._scale = height / _USUAL_HEIGHT
        self._joints = joints / self._scale
        self._looks = looks
        shoulder, elbow, wrist = (self._joints[pair[0], 1] for pair in (hanim.SHOULDER, hanim.ELBOW, hanim.WRIST))
        self._upper_arm = shoulder - elbow
        self._sleeve = shoulder - wrist - 0.04 if looks.long_sleeves else 0.6 * self._upper_arm
        self._waist = self._joints[hanim.ROOT, 1] + 0.025

    def _down_arm(self, cloth: Surface) -> Floats:
        """0 on the trunk."""
        points = cloth.positions / self._scale
        from_shoulder = np.column_stack([abs(points[:, 0]), points[:, 1]]) - self._joints[hanim.SHOULDER[0], :2]
        return np.asarray(np.sum(from_shoulder * ARM_AXIS[:2], axis=1) * smoothstep(0.3, 0.7, _on_arm(cloth)))

    def _above_cuff(self, cloth: Surface) -> Floats:
        return np.asarray(self._sleeve - self._down_arm(cloth))

    def _below_neckline(self, cloth: Surface) -> Floats:
        x, y, z = (cloth.positions / self._scale - self._joints[hanim.VT1]).T
        x = x * min(_USUAL_EYE_OFFSET / self._joints[hanim.EYE[0], 0], 1.0)  # A child's head and neck are broad.
        return np.asarray(-0.012 - y - 0.36 * z - 1.2 * np.maximum(z, 0.0) ** 2 + 1.5 * x**2 + 330.0 * x**4)

    def _above_waist(self, cloth: Surface) -> Floats:
        return np.asarray(cloth.positions[:, 1] / self._scale - self._waist + 2.0 * self._down_arm(cloth))

    def bare(self, skin: Surface) -> tuple[Surface, Ints]:
        """The skin that shows, and which vertices it keeps. Its border is sunk, so as never to come through a hem."""
        depth = np.minimum(self._above_cuff(skin), self._below_neckline(skin))
        sunk = skin.positions - skin.normals * (0.024 * self._scale * smoothstep(-0.005, 0.04, depth))[:, None]
        shaded = skin.colors * (1.0 - 0.3 * smoothstep(-0.035, 0.0, depth))[:, None]
        return replace(skin, positions=sunk, colors=shaded).keep(depth < 0.009)

    def _creased(self, cloth: Surface, folds: Floats) -> Surface:
        """`folds` is a height at each vertex. Their troughs are shaded as well, to read under any light."""
        positions = cloth.positions + cloth.normals * (folds * self._scale)[:, None]
        return replace(cloth, positions=positions, colors=cloth.colors * (1.0 + 30.0 * folds)[:, None]).reshaded()

    def _finish(
        self,
        cloth: Surface,
        field: Floats,
        onward: Callable[[Floats], Floats],
        rings: Sequence[Ring],
        wearer: Surface | None,
    ) -> tuple[Surface, list[Surface]]:
        """Cut, and hem each opening in the direction that `onward` gives for its middle."""
        cloth, edges = cloth.cut(field)
        scaled = [(past * self._scale, out * self._scale, shade) for past, out, shade in rings]
        return cloth, [
            hem(cloth, loop, onward(cloth.positions[loop].mean(axis=0)), scaled, wearer) for loop in loops(edges)
        ]

    def top(self, points: dict[str, Floats], skin: Surface) -> Surface:
        cloth = baked_surface("top", points, self._looks.top)
        rng = np.random.default_rng(self._looks.seed)
        place, down = cloth.positions / self._scale, self._down_arm(cloth)
        x, y, z = place.T
        trunk = smoothstep(0.05, 0.0, down) * smoothstep(0.0, 0.04, y - self._waist)
        drape = waves(np.stack([x + 2.2 * x * (y - self._waist), 0.16 * y, 0.6 * z], axis=1), 48.0, rng)
        gather = waves(np.stack([0.22 * x, y - 0.25 * abs(x), 0.22 * z], axis=1), 75.0, rng)
        rucks = waves(np.stack([down, 0.25 * x, 0.4 * z], axis=1), 75.0, rng)
        folds = 0.0036 * drape * _bump(y, self._waist + 0.17, 0.14) + 0.0032 * gather * _bump(
            y, self._waist + 0.07, 0.07
        )
        folds *= trunk
        at_joints = _bump(down, self._upper_arm, 0.07) + _bump(down, self._sleeve - 0.05, 0.05)
        folds += 0.0026 * (rucks + 0.5) * at_joints * smoothstep(0.0, 0.02, self._sleeve - down) * (down > 0.05)
        cloth = self._creased(cloth, folds)

        def down_sleeve(middle: Floats) -> Floats:
            return np.asarray(ARM_AXIS * (np.sign(middle[0]), 1.0, 1.0))

        edging = _RIBBED if self._looks.long_sleeves else _TURNED
        cloth, cuffs = self._finish(cloth, self._above_cuff(cloth), down_sleeve, edging, skin)
        cloth, band = self._finish(cloth, self._above_waist(cloth), lambda _: -_UP, edging, None)
        cloth, collar = self._finish(cloth, self._below_neckline(cloth), lambda _: _NECK_AXIS, _COLLAR, skin)
        return join([self._sewn(cloth), *cuffs, *band, *collar])

    def _past_armhole(self, cloth: Surface) -> Floats:
        x, y, _ = (cloth.positions / self._scale - self._joints[hanim.SHOULDER[0]] * (0, 1, 0)).T
        over_shoulder = abs(x) - self._joints[hanim.SHOULDER[0], 0] - 0.008
        return np.asarray(over_shoulder * smoothstep(-0.12, -0.02, y) + 0.06 * (_on_arm(cloth) - 0.45))

    def _sewn(self, cloth: Surface) -> Surface:
        """With a line of stitching where each sleeve is set in, and any stripes."""
        body, *pieces = _seam(cloth, self._past_armhole, 0.0009, 0.75)
        if self._looks.stripes is not None:
            for foot in self._joints[hanim.SHOULDER[0], 1] - np.array([0.15, 0.1]):
                plain, body = _divide(body, body.positions[:, 1] / self._scale - foot)
                stripe, body = _divide(body, body.positions[:, 1] / self._scale - foot - 0.025)
                pieces += [plain, replace(stripe, colors=np.broadcast_to(self._looks.stripes, stripe.colors.shape))]
        return join([body, *pieces])

    def _outside_pockets(self, cloth: Surface, side: float) -> Floats:
        x, y, z = (cloth.positions / self._scale).T
        pockets = np.hypot(abs(x) - side, y - self._waist + 0.01) - 0.07
        return np.asarray(pockets + 60.0 * np.maximum(-z, 0.0) ** 2)

    def trousers(self, points: dict[str, Floats]) -> Surface:
        cloth = baked_surface("trousers", points, self._looks.trousers)
        rng = np.random.default_rng(self._looks.seed + 1)
        x, y, z = (cloth.positions / self._scale).T
        hip, knee, ankle = (self._joints[pair[0], 1] for pair in (hanim.HIP, hanim.KNEE, hanim.ANKLE))
        rucks = waves(np.stack([0.3 * x, y + 0.35 * z, 0.3 * z], axis=1), 62.0, rng)
        drape = waves(np.stack([x, 0.13 * y, z], axis=1), 38.0, rng)
        whiskers = waves(np.stack([0.15 * x, y - 0.5 * abs(x), 0.1 * z], axis=1), 70.0, rng)
        folds = rucks * (0.0045 * _bump(y, ankle + 0.08, 0.07) + 0.003 * _bump(y, knee, 0.07))
        folds += 0.0028 * drape * smoothstep(hip - 0.1, hip - 0.3, y) + 0.002 * whiskers * _bump(y, hip - 0.09, 0.05)
        cloth = self._creased(cloth, folds)
        # The top shades them, and cloth fades where it rubs.
        shade = 1.0 - 0.35 * smoothstep(-0.05, -0.01, y - self._waist)
        shade += 0.16 * cloth.normals[:, 2] ** 4 * _bump(y, knee + 0.12, 0.25)
        tucked = (
            cloth.positions - cloth.normals * (0.008 * self._scale * smoothstep(-0.05, 0.0, y - self._waist))[:, None]
        )
        cloth = replace(cloth, positions=tucked, colors=cloth.colors * shade[:, None])
        cloth, cuffs = self._finish(cloth, y - ankle - 0.008 - 0.3 * z, lambda _: -_UP, _TURNED, None)
        cloth, _ = cloth.keep(self._above_waist(cloth) < -0.004)
        pockets = partial(self._outside_pockets, side=x[y > hip - 0.05].max())
        return join([*_seam(cloth, pockets, 0.0013, 0.6), *cuffs])
