"""Blend spaces: examples that are mixed by where a point lies among them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from walkon.arrays import Floats
from walkon.gait.played import score as s
from walkon.gait.played.cycles import Cycles, Strides
from walkon.gait.played.strides import Stride
from walkon.motion.blending import Simplices

SPEED, TURN, SIDESTEP = range(3)
_ALIKE = np.array([0.12, 12.0, 0.12])  # Strides whose paces are nearer are the same example.
_FLAWED = 0.25  # metres
_TEMPOS = (0.75, 1.3)  # how far a stride is slowed or hurried, to go beyond the examples
_BENDING = np.array([0.03, 15.0, 0.15])  # how far its path may be changed under it, which the swings take up


@dataclass(frozen=True, slots=True, eq=False)
class Mix:
    weights: Floats  # (examples,)
    tempo: float
    extra: Floats  # (3,), added to each move
    point: Floats  # what it comes to


class Space:
    """Examples at the points that the user gave them."""

    def __init__(self, cycles: Cycles, points: Floats) -> None:
        self.cycles, self.points, self._simplices = cycles, points, Simplices(points)

    def mix(self, point: Floats) -> Mix:
        weights = self._simplices.weights(point[: self.points.shape[1]])
        return Mix(weights, 1.0, np.zeros(3), weights @ self.points)


class Walks(Space):
    """Strides at their measured speed, turn and side-step."""

    def __init__(self, strides: Sequence[Stride]) -> None:
        paces = np.array([stride.pace for stride in strides])
        # An axis along which the examples only scatter would make slivers of all the simplices.
        sidles = np.abs(paces[:, SIDESTEP]) > np.maximum(0.5 * np.abs(paces[:, SPEED]), _ALIKE[SIDESTEP])
        self._live = (np.ptp(paces, axis=0) > _ALIKE) & (True, True, sidles.any())
        kept: list[int] = []
        for index in np.argsort([stride.flaw for stride in strides], kind="stable").tolist():
            if all((np.abs(paces[index] - paces[other]) * self._live > _ALIKE).any() for other in kept):
                kept.append(index)
        self.strides = [strides[index] for index in kept]
        super().__init__(_on_one_clock(self.strides), paces[kept] * self._live)
        self.paces = paces[kept]
        ahead = paces[paces[:, SPEED] > 2 * _ALIKE[SPEED], SPEED]
        self.usual_speed = float(np.median(ahead)) if len(ahead) else 0.0

    def shares(self, point: Floats) -> Floats:
        return self._simplices.weights(point * self._live)

    def mix(self, point: Floats) -> Mix:
        shares = self.shares(point)
        pace = shares @ self.paces
        ground_speed = np.hypot(pace[SPEED], pace[SIDESTEP])
        wanted = (point[SPEED] * pace[SPEED] + point[SIDESTEP] * pace[SIDESTEP]) / max(ground_speed**2, 1e-9)
        tempo = float(np.clip(wanted, *_TEMPOS)) if ground_speed > _ALIKE[SPEED] else 1.0
        extra = np.clip(point - tempo * pace, -_BENDING, _BENDING) * (ground_speed > _ALIKE[SPEED])
        # A mixed stride's length and time are each linear in the weights. These make its pace linear in the shares.
        weights = shares / self.cycles.seconds
        moves = np.array([extra[SIDESTEP], extra[SPEED], np.radians(extra[TURN])]) / s.RATE
        return Mix(weights / weights.sum(), tempo, moves, tempo * pace + extra)


class Between(Walks):
    """A `share` of the way from one space of walks to another, whatever the pace that is asked for."""

    def __init__(self, one: Walks, other: Walks, share: float) -> None:
        self._parts = (one, 1.0 - share), (other, share)
        self.strides, self.paces = one.strides + other.strides, np.vstack([one.paces, other.paces])
        self.points = np.vstack([one.points, other.points])
        self.usual_speed = sum(part * walks.usual_speed for walks, part in self._parts)
        # A limp is also in when the right foot lands.
        say = np.concatenate([np.full(len(walks.strides), part / len(walks.strides)) for walks, part in self._parts])
        self.cycles = _on_one_clock(self.strides, say)

    def shares(self, point: Floats) -> Floats:
        """Each is asked to be as brisk for itself as the point is for the mix."""
        briskness = point[SPEED] / max(self.usual_speed, 1e-9)
        return np.concatenate(
            [part * walks.shares(np.r_[briskness * walks.usual_speed, point[TURN:]]) for walks, part in self._parts]
        )


def _on_one_clock(strides: Sequence[Stride], say: Floats | None = None) -> Cycles:
    keys = [(0, stride.right_lands, len(stride.score) - 1) for stride in strides]
    return Strides.of([stride.score for stride in strides], keys, say)


def sound(strides: Sequence[Stride]) -> list[Stride]:
    """Of one take's strides, those that repeat well, or else the best."""
    least = min((stride.flaw for stride in strides), default=0.0)
    return [stride for stride in strides if stride.flaw <= max(_FLAWED, least)]
