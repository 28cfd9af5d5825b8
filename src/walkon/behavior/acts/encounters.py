"""Keep a walk clear of other people. Whoever sets off later foresees the others, and steps aside or waits."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from walkon.arrays import Floats
from walkon.behavior.acts.ways import furniture
from walkon.behavior.stage import Stage
from walkon.body.aids import kind_of
from walkon.gait.orders import Halt, Order, Point
from walkon.gait.walker import Walker

MOST_HEEDED = 16  # With more people about their way than this, someone is in a crowd, and heeds none of them.
_ROUNDS, _TICK = 5, 0.1  # changes to a walk; seconds between looks at it
_SPARE, _BERTHS = 0.03, (0.25, 0.08)  # metres between two bodies: the least, and what a side step aims for
_IN_ONE_SPOT = -0.25  # People who start further into each other than this were put there on purpose.
_EASING, _ROUNDING = 1.6, 1.0  # metres over which a side step is made, and by which a loose walk cuts its end
_WAITING_AT = (1.5, 3.0, 5.0)  # metres before a meeting


@dataclass(frozen=True, slots=True, eq=False)
class Passer:
    track: Floats  # rows of time, x, z, heading and level
    body: tuple[float, float, float]

    def at(self, times: Floats) -> Floats:
        return np.column_stack([np.interp(times, self.track[:, 0], column) for column in self.track.T[1:]])

    def gaps(self, own: Floats, other: "Passer", theirs: Floats) -> Floats:
        """The metres between the two bodies, in each pair of poses."""
        gaps = [
            np.linalg.norm(here - there, axis=1) - radius - their_radius
            for here, radius in self._discs(own)
            for there, their_radius in other._discs(theirs)
        ]
        return np.where(abs(own[:, 3] - theirs[:, 3]) < 1.5, np.min(gaps, axis=0), np.inf)

    def _discs(self, poses: Floats) -> Iterator[tuple[Floats, float]]:
        yield poses[:, :2], self.body[0]
        yield poses[:, :2] + self.body[1] * np.column_stack([np.sin(poses[:, 2]), np.cos(poses[:, 2])]), self.body[2]


@dataclass(frozen=True, slots=True, eq=False)
class _Trial:
    """An order as it would go, and its first touch with anyone."""

    order: Order
    me: Passer
    overlap: float = 0.0  # in metre-seconds, with everybody
    other: Passer | None = None
    times: tuple[float, float] = (math.inf, math.inf)  # from and until


def giving_way(stage: Stage, person: int, walker: Walker, order: Order, now: float) -> Order:
    """The order, changed as little as will keep them from touching anyone, or else so that they touch least."""
    if order.sidles or not (near := _about(stage, person, walker, order)):
        return order
    me = _foreseen(walker, order, now)
    others = [pair for other in near if (pair := _heeded(me, passer_of(stage, other), now))]
    best = _tried(order, me, others, now)
    for _ in range(_ROUNDS):
        if best.other is None:
            break
        trials = []
        for changed in _remedies(stage, walker, best):
            trials.append(_tried(changed, _foreseen(walker, changed, now), others, now))
            if trials[-1].overlap < best.overlap and trials[-1].times[0] > best.times[1] + 3.0:
                trials = trials[-1:]
                break
        better = min(trials, key=lambda trial: trial.overlap, default=best)
        if better.overlap > 0.9 * best.overlap and better.times[0] < best.times[1]:
            break
        best = better
    return best.order


def _about(stage: Stage, person: int, walker: Walker, order: Order) -> list[int]:
    """Those whose own ways come near this one."""
    haunts = stage.walkers.haunts.rows
    if len(haunts) < 2:
        return []
    plan, reach = np.array([walker.station[:2], *order.route]), _body(walker)[0] + 0.5
    near = ((haunts[:, 0] < plan.max(axis=0) + reach) & (haunts[:, 1] > plan.min(axis=0) - reach)).all(axis=1)
    near[person] = False
    if not 0 < near.sum() <= MOST_HEEDED:
        return []
    # A side step may bring them up against somebody who is a little further off.
    wider = ((haunts[:, 0] < plan.max(axis=0) + 2.0) & (haunts[:, 1] > plan.min(axis=0) - 2.0)).all(axis=1)
    wider[person] = False
    return [int(other) for other in np.flatnonzero(wider if wider.sum() <= MOST_HEEDED else near)]


def _body(walker: Walker) -> tuple[float, float, float]:
    aid = walker.condition.fitted[0]
    return kind_of(aid).discs


def passer_of(stage: Stage, person: int) -> Passer:
    mover, forecasts = stage.mover(person), stage.walkers.forecasts
    mover.advance(stage.now)
    if not mover.going:
        return Passer(np.array([(stage.now, *mover.place(stage.now), mover.level)]), _body(mover))
    if person not in forecasts or forecasts[person][0, 0] < stage.now - 60.0:
        forecasts[person] = mover.double().track(stage.now)
    return Passer(forecasts[person], _body(mover))


def _foreseen(walker: Walker, order: Order, now: float) -> Passer:
    double = walker.double()
    double.give(order, now)
    return Passer(double.track(now), _body(walker))


def _heeded(me: Passer, other: Passer, now: float) -> tuple[Passer, float] | None:
    """With the gap to keep, which is no more than the two have at their start or at their goals."""
    ends = np.array([now, math.inf])
    first, last = me.gaps(me.at(ends), other, other.at(ends)).tolist()
    if first < _IN_ONE_SPOT or (last < _IN_ONE_SPOT and len(other.track) == 1):
        return None
    return other, min(_SPARE, first - 0.1, last - 0.1)


def _tried(order: Order, me: Passer, others: list[tuple[Passer, float]], now: float) -> _Trial:
    trial, overlap = _Trial(order, me), 0.0
    for other, least in others:
        times = np.arange(now, max(me.track[-1, 0], other.track[-1, 0]) + _TICK, _TICK)
        lacking = least - me.gaps(me.at(times), other, other.at(times))
        if len(touching := np.flatnonzero(lacking > 0.0)):
            overlap += float(lacking[touching].sum()) * _TICK
            last = touching[np.r_[np.diff(touching) > 3, True].argmax()]
            if times[touching[0]] < trial.times[0]:
                trial = replace(trial, other=other, times=(float(times[touching[0]]), float(times[last])))
    return replace(trial, overlap=overlap)


def _remedies(stage: Stage, walker: Walker, trial: _Trial) -> Iterator[Order]:
    """The least trouble first: going round, waiting, and waiting at one side."""
    assert trial.other is not None
    line, other = _Line(walker.station[:2], trial.order), trial.other
    moments = np.array([trial.times[0], sum(trial.times) / 2.0, trial.times[1]])
    own, theirs = trial.me.at(moments), other.at(moments)
    first, middle, last = (line.metres_at(trial.me, time) for time in moments)
    left = float((theirs[1, :2] - line.point(middle)) @ line.left(middle))
    apart, level = trial.me.body[0] + other.body[0], float(own[1, 3])
    sides = (-1.0, 1.0) if left > -0.1 else (1.0, -1.0)  # Head on, they keep to the right.
    beyond = 0.4 + other.body[1] + (0.0 if trial.order.lane else _ROUNDING)
    for berth in _BERTHS:
        for side in sides:
            aside = line.aside(first - 0.4, last + beyond, left + side * (apart + berth))
            if aside and _is_open(stage, walker, aside[1], level):
                yield aside[0]
    times = np.arange(trial.me.track[0, 0], other.track[-1, 0] + _TICK, _TICK)
    for shift in (0.0, *(side * (apart + _BERTHS[0]) + left for side in sides)):
        for back in _WAITING_AT:
            there = max(first - back, 0.0)
            needed = np.array([line.point(metres) for metres in np.arange(there + 0.8, last + 0.9, 0.3)])
            busy = times[(np.linalg.norm(other.at(times)[:, None, :2] - needed, axis=-1) < apart).any(axis=1)]
            if len(busy) and busy[-1] < times[-1]:
                aside = line.aside(there, there, shift, max(busy[-1] - line.time_at(trial.me, there) - 0.5, 0.3))
                if aside and (not shift or _is_open(stage, walker, aside[1], level)):
                    yield aside[0]
            if not there:
                break


def _is_open(stage: Stage, walker: Walker, points: list[Point], level: float) -> bool:
    """Whether a detour is clear of tables and walls, and over ground that they can pass."""
    place, half = stage.walkers.place, _body(walker)[0] - 0.05
    spans = (table.span(*ends, half) for table in furniture(stage, level).values() for ends in pairwise(points))
    if any(enters < leaves for enters, leaves in spans):
        return False
    if place.walls is None:
        return True
    inner, level = points[1:-1], place.height_met(*points[0], level)
    if min(place.walls.room_along(inner, level, half), place.walls.room_along(points, level, half) + 0.1) < half:
        return False
    for ends in pairwise(points):
        features, level = place.profile(*ends, level)
        if any(feature.kind in ("wall", "step") or walker.objection(feature) for feature in features):
            return False
    return True


class _Line:
    """An order's route, by the metres along it."""

    def __init__(self, start: Point, order: Order) -> None:
        self._order, self._points = order, np.array([start, *order.route])
        self._gone = np.r_[0.0, np.linalg.norm(np.diff(self._points, axis=0), axis=1).cumsum()]

    def point(self, metres: float) -> Floats:
        return np.array([np.interp(metres, self._gone, axis) for axis in self._points.T])

    def left(self, metres: float) -> Floats:
        x, z = self.point(metres + 0.5) - self.point(metres - 0.5)
        return np.asarray(np.array([z, -x]) / (math.hypot(x, z) + 1e-9))

    def metres_at(self, me: Passer, time: float) -> float:
        """Of the points about as far along as they have come, the nearest to them."""
        tried = np.interp(time, me.track[:, 0], self._walked(me)) + np.arange(-2.0, 2.0, 0.1)
        points = np.column_stack([np.interp(tried, self._gone, axis) for axis in self._points.T])
        nearest = np.linalg.norm(points - me.at(np.array([time]))[:, :2], axis=1).argmin()
        return float(np.clip(tried[nearest], 0.0, self._gone[-1]))

    def time_at(self, me: Passer, metres: float) -> float:
        return float(np.interp(metres, self._walked(me), me.track[:, 0])) if metres else float(me.track[0, 0])

    def _walked(self, me: Passer) -> Floats:
        return np.asarray(np.r_[0.0, np.linalg.norm(np.diff(me.track[:, 1:3], axis=0), axis=1).cumsum()])

    def aside(self, first: float, last: float, shift: float, wait: float = 0.0) -> tuple[Order, list[Point]] | None:
        """The order with a stretch moved to the left, and the points of that detour. None if a halt is in the way."""
        order, whole = self._order, float(self._gone[-1])
        first, last = (min(max(metres, 0.0), whole) for metres in (first, last))
        leaves, rejoins = max(first - _EASING * bool(shift), 0.0), min(last + _EASING * bool(shift), whole)
        kept, resumed = (int(np.searchsorted(self._gone[1:], metres, "right")) for metres in (leaves, rejoins))
        resumed = min(resumed, len(order.route) - 1)
        if any(kept <= halt.waypoint < resumed or (halt.backs and halt.waypoint == resumed) for halt in order.halts):
            return None
        marks = np.linspace(first, last, math.ceil((last - first) / 1.5) + 1).tolist()
        moved = [self.point(metres) + shift * self.left(metres) for metres in marks]
        detour = [(x, z) for x, z in np.array([self.point(leaves), *moved, self.point(rejoins)]).tolist()]
        added = detour[int(leaves == 0.0 or not shift) : len(detour) - (rejoins == whole or not shift)]
        more = len(added) - (resumed - kept)
        halts = [replace(halt, waypoint=halt.waypoint + more * (halt.waypoint >= kept)) for halt in order.halts]
        if wait > 0.0:
            halts.append(Halt(kept + added.index(detour[1]), float(wait)))
        route = (*order.route[:kept], *added, *order.route[resumed:])
        return replace(order, route=route, halts=tuple(sorted(halts, key=lambda halt: halt.waypoint))), detour
