"""Scores that are warped onto one clock, so that they can be mixed and repeated."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from walkon.arrays import Floats
from walkon.gait.played import score as s
from walkon.gait.played.planting import smooth
from walkon.motion.contacts import runs
from walkon.motion.editing import interpolated

_SEAM_ROWS = 30
_STANDING = 0.96  # of a mix, from which the feet stay down


@dataclass(frozen=True, slots=True, eq=False)
class Cycles:
    """A phase runs from 0 to 1 through each example."""

    rows: Floats  # (examples, phases + 1, channels)
    moves: Floats  # (examples, phases, 3), as from `moves_of`
    seconds: Floats  # (examples,)

    @classmethod
    def of(cls, scores: Sequence[Floats], keys: Sequence[Sequence[float]], say: Floats | None = None) -> "Cycles":
        """Each score's `keys` are rows from its first to its last. Those of the same rank get the same phase.

        That phase is their mean, in which each score has its `say`.
        """
        seconds = np.array([max(len(score) - 1, 1) / s.RATE for score in scores])
        width = min(score.shape[1] for score in scores)
        shared = np.average([np.divide(k, max(k[-1], 1)) for k in keys], 0, say)
        phases = np.linspace(0.0, 1.0, round(seconds.max() * s.RATE) + 1)
        rows = np.stack(
            [interpolated(each[:, :width], np.interp(phases, shared, k)) for each, k in zip(scores, keys, strict=True)]
        )
        for arm in s.ARM:  # A quaternion and its negative are one rotation, but do not mix as one.
            uppers = rows[:, :, arm : arm + 4]
            uppers *= np.where(np.sum(uppers * uppers[0], axis=(1, 2)) < 0.0, -1.0, 1.0)[:, None, None]
        return cls(rows, np.stack([s.moves_of(each[:, :3]) for each in rows]), seconds)

    def mixed(self, weights: Floats) -> Floats:
        """One round at fixed weights (examples,), as a score."""
        phases = np.linspace(0.0, 1.0 - 1e-9, round(float(weights @ self.seconds) * s.RATE) + 1)
        return self.played(np.tile(weights, (len(phases), 1)), phases, np.zeros(3))

    def played(self, weights: Floats, phases: Floats, start: Floats, extra: Floats | float = 0.0) -> Floats:
        """A score with these weights (rows, examples) and phases (rows,), and `extra` added to each of its moves."""
        count = self.moves.shape[1]
        score, moves = np.zeros((len(phases), self.rows.shape[2])), np.zeros((len(phases) - 1, 3))
        middles = ((phases[1:] + phases[:-1]) / 2 % 1.0 * count).astype(np.int64) % count
        for example in np.flatnonzero(weights.any(axis=0)):
            score += weights[:, example, None] * interpolated(self.rows[example], phases % 1.0 * count)
            moves += weights[1:, example, None] * self.moves[example, middles]
        score[:, :3] = s.path_of(start, moves * count * np.diff(phases)[:, None] + extra)
        return score

    def phases(self, weights: Floats, first: float, tempo: Floats | float = 1.0) -> Floats:
        steps = tempo / (s.RATE * (weights @ self.seconds))
        return np.asarray(first + np.cumsum(steps) - steps[0])


class Strides(Cycles):
    """Each foot is warped by itself to leave the ground when the mix does, or a walk would not mix with a run."""

    def played(self, weights: Floats, phases: Floats, start: Floats, extra: Floats | float = 0.0) -> Floats:
        score, count = super().played(weights, phases, start, extra), self.moves.shape[1]
        lengths = np.linalg.norm(self.moves[..., :2].sum(axis=1), axis=1)
        for foot in s.FOOT:
            own, down = slice(foot, foot + s.FOOT_CHANNELS), self.rows[:, :-1, foot + s.PLANTED] > 0.5
            stands = down.all(axis=1)
            rows = np.argmax(down & ~np.roll(down, 1, axis=1), axis=1)[~stands]
            lands = np.angle(np.exp(2j * np.pi * rows / count).sum()) / (2.0 * np.pi)
            stances = np.where(stands, 0.6, down.mean(axis=1))
            # With this share of a stride on the ground, a planted foot passes back by just what the body travels.
            shares = weights * (lengths + 0.01)
            stance, since = shares @ stances / shares.sum(axis=1), (phases - lands) % 1.0
            through = np.where(since < stance, since / stance, 1.0 + (since - stance) / (1.0 - stance))
            score[:, own] = 0.0
            for example in np.flatnonzero(weights.any(axis=0)):
                at = (lands + np.interp(through, (0.0, 1.0, 2.0), (0.0, stances[example], 1.0))) % 1.0
                score[:, own] += weights[:, example, None] * interpolated(self.rows[example, :, own], at * count)
            score[:, foot + s.PLANTED] = (since < stance) | (weights @ stands > _STANDING)
        return score


def seamless(score: Floats) -> Floats:
    """With its ends bent to meet. Its path still goes where it went."""
    reach = min(_SEAM_ROWS, max(len(score) - 1, 1) / 2)
    near_start = 0.5 * smooth(1.0 - np.arange(len(score)) / reach)
    gap = score[-1] - score[0]
    gap[[s.X, s.Z, s.HEADING, *(foot + s.PLANTED for foot in s.FOOT)]] = 0.0
    return np.asarray(score + np.outer(near_start - near_start[::-1], gap))


def landings(score: Floats) -> list[list[int]]:
    """For each foot, the rows at which it comes down."""
    return [[row for row, _ in runs(score[:, foot + s.PLANTED] > 0.5) if row > 0] for foot in s.FOOT]


def shared_keys(scores: Sequence[Floats], strokes: Sequence[Sequence[float]]) -> list[list[float]]:
    """The rows at which the scores do the same thing: the landings that all have in one order, or else `strokes`."""
    steps = [sorted((row, side) for side, rows in enumerate(landings(score)) for row in rows) for score in scores]
    orders = [[side for _, side in each] for each in steps]
    inner: Sequence[Sequence[float]] = strokes
    if orders[0] and all(order == orders[0] for order in orders):
        inner = [[row for row, _ in each] for each in steps]
    return [[0.0, *rows, len(score) - 1.0] for rows, score in zip(inner, scores, strict=True)]
