"""How like a measured walk is the one that given amounts of each deficit lead to."""

from itertools import pairwise

import numpy as np

from walkon.arrays import Floats
from walkon.errors import InputError
from walkon.gait import normal
from walkon.gait.adapting.manner import USUAL_SPEED
from walkon.gait.lab.analysis import Analysis
from walkon.gait.lab.bands import standing_tilt
from walkon.gait.lab.fitting.model import Pace, Walk, normal_walk, paced, walk_of
from walkon.gait.lab.fitting.traits import BENT_KNEE, OF_EACH_LEG, OF_THE_STRIDE, TIGHT_CALF, Entry
from walkon.gait.lab.results import SIDES

_SAGITTAL = {"hip": "hip_flexion", "knee": "knee_flexion", "ankle": "ankle_dorsiflexion"}
_SHAPES = dict.fromkeys((*_SAGITTAL.values(), "trunk_tilt", "trunk_side_lean"), 1.0) | {"pelvis_obliquity": 0.7}
_CLOSE = 3.5  # degrees RMS. Beyond it a shape's cost grows faster, so that no curve is given up for the others.
# Degrees by which a curve's mean may be off before it counts. Laboratories differ by as much.
_FREE_OFFSETS = {"thigh": 5.0, "knee_flexion": 4.0, "ankle_dorsiflexion": 5.0}
_OFFSET_WEIGHT, _STANCE_WEIGHT = 0.35, 0.4
_PLAIN_CROUCH, _PLAIN_TOE_WALK = 0.2, 0.5  # amounts
_FAINT = 0.025
_HEALTHY_GPS, _DOUBT = 6.6, 8.0  # the healthy mean and one SD; a factor on prices below it


class Likeness:
    def __init__(self, analysis: Analysis, pace: Pace | None, known: list[Entry]) -> None:
        """`known` are deficits that are not in question."""
        self._pace, self._known = pace, known
        self._drift: dict[str, Floats] = {}
        sides = [side for side in (analysis.left, analysis.right) if "knee_flexion" in side.curves]
        if not sides:
            raise InputError("a fit needs the knee's flexion through a whole stride, and this recording lacks it")
        self._sides = sides * 2 if len(sides) == 1 else sides  # One side alone stands for both.
        left, right = (side.curves for side in self._sides)
        self._curves = {name: np.array([left[name].mean, right[name].mean]) for name in left if name in right}
        alike = np.array_equal(*self._curves["knee_flexion"])
        traits = [(trait, side) for side in (("both",) if alike else SIDES) for trait in OF_EACH_LEG]
        traits += [] if pace else [(trait, "both") for trait in OF_THE_STRIDE]
        self._traits = [(trait, side) for trait, side in traits if trait.needs in self._curves]
        # Healthy people differ from the mean walk too, so within their spread a deficit must explain much more.
        self.near_normal = analysis.gps is not None and analysis.gps < _HEALTHY_GPS
        legs = np.array([2.0 if side == "both" else 1.0 for _, side in self._traits])
        self.burdens = legs * (_DOUBT if self.near_normal else 1.0)  # factors on each amount's price
        usual = normal_walk(pace.stride if pace else normal.stride(USUAL_SPEED)).curves
        self._least = {joint: float(usual[name].min()) for joint, name in _SAGITTAL.items()}
        self._least["hip"] -= standing_tilt()
        self._ankle_range = float(np.ptp(usual[_SAGITTAL["ankle"]]))

    def plain(self) -> Floats:
        """The amounts at which the knee's and the ankle's limits lie where the measured curves end, and else 0."""
        amounts = np.zeros(len(self._traits))
        for index, (trait, side) in enumerate(self._traits):
            if trait in (BENT_KNEE, TIGHT_CALF):
                curve = self._curves[trait.needs][int(side == "right")]
                end = curve.min() if trait.span > 0 else curve.max()
                amounts[index] = (end - trait.start(self._least)) / trait.span
        return np.asarray(np.clip(amounts, 0, 1))

    def guess(self) -> Floats:
        """A knee that never straightens and a heel that never comes down are there from the start."""
        least = [_PLAIN_CROUCH if trait is BENT_KNEE else _PLAIN_TOE_WALK for trait, _ in self._traits]
        return self.plain() * (self.plain() > least)

    def second_guess(self, amounts: Floats) -> Floats:
        """These amounts, with the ankles read off afresh: as stiff and as bent as their curves look.

        An ankle's deficits stand in for one another, so that is where a search is most often trapped.
        """
        amounts = amounts.copy()
        for index, (trait, side) in enumerate(self._traits):
            if trait.needs == _SAGITTAL["ankle"]:
                curve = self._curves[trait.needs][int(side == "right")]
                seen = {"stiffness": 1 - np.ptp(curve) / self._ankle_range, "posture": curve.mean() / 2}
                amounts[index] = np.clip(seen.get(trait.kind, 0.0) / trait.span, 0, 1)
        return amounts

    def netted(self, amounts: Floats) -> Floats:
        """With no two deficits that undo each other."""
        net = amounts.copy()
        for index, ((one, side), (other, other_side)) in enumerate(pairwise(self._traits)):
            opposed = one.kind == other.kind == "posture" and (one.site, side) == (other.site, other_side)
            if opposed or (one, other) == OF_THE_STRIDE:
                spans = np.abs([one.span, other.span])
                net[index : index + 2] -= (net[index : index + 2] * spans).min() / spans
        return np.where(net < _FAINT, 0.0, net)

    def allow_for(self, solved: Walk, played: Analysis) -> None:
        """From now on, expect a played walk to differ from the solved cycle as this one did."""
        left, right = played.left.curves, played.right.curves
        for name in (name for name in _SAGITTAL.values() if name in left and name in right):
            self._drift[name] = np.array([left[name].mean, right[name].mean]) - solved.curves[name]

    def entries(self, amounts: Floats) -> list[Entry]:
        pairs = zip(self._traits, amounts.tolist(), strict=True)
        entries = [trait.entry(amount, side, self._least) for (trait, side), amount in pairs if amount] + self._known
        return paced(entries, self._pace) if self._pace else entries

    def walk(self, amounts: Floats, near: Walk | None = None) -> Walk:
        return walk_of(self.entries(amounts), near)

    def errors(self, walk: Walk) -> Floats:
        """Their squares add up to the cost, in squared degrees."""
        off, terms = self._differences(walk), []
        for name in (name for name in _SHAPES if name in off):
            shape = (off[name] - off[name].mean(axis=1, keepdims=True)) * _SHAPES[name]
            terms.append(shape * np.sqrt((1 + (shape.std(axis=1, keepdims=True) / _CLOSE) ** 4) / shape.shape[1]))
        # The hip's zero depends on how a laboratory defines the pelvis. The thigh's does not.
        if "hip_flexion" in off and "pelvis_tilt" in off:
            off["thigh"] = off["hip_flexion"] - off["pelvis_tilt"]
        for means, free in ((off[name].mean(axis=1), free) for name, free in _FREE_OFFSETS.items() if name in off):
            terms.append(_OFFSET_WEIGHT * (means - np.clip(means, -free, free)))
        if all("stance" in side.measures for side in self._sides):
            terms.append(_STANCE_WEIGHT * (walk.stance - [side.measures["stance"].mean for side in self._sides]))
        return np.concatenate(terms, axis=None)

    def residuals(self, walk: Walk) -> dict[str, Floats]:
        """Degrees RMS with the offset removed, for each side."""
        return {name: off.std(axis=1) for name, off in self._differences(walk).items() if name in _SAGITTAL.values()}

    def _differences(self, walk: Walk) -> dict[str, Floats]:
        shared = (name for name in walk.curves if name in self._curves)
        return {name: walk.curves[name] + self._drift.get(name, 0.0) - self._curves[name] for name in shared}
