"""Bodies that keep to trails which a crowd lays a few seconds ahead of them.

A trail gives the stepper only a route and a speed, so every footprint is still its own and none can slide.
"""

import math

import numpy as np

from walkon.arrays import Bools, Floats, Ints
from walkon.gait.chairs.rider import Rider
from walkon.gait.group import Walkers
from walkon.gait.normal import GRAVITY
from walkon.gait.orders import Order
from walkon.gait.walkers import STANDS
from walkon.kernels import kernel, routine

TICK, AHEAD = 0.1, 32  # seconds; the ticks by which a trail leads, which is enough steps for nobody to brake
LANE = 0.1  # metres

_SPACING, _KEPT = 0.2, 256  # metres between crumbs; crumbs
_SEARCHED = np.arange(0.0, 1.4, 0.05)  # metres on from where somebody last was
_HALF_A_STEP, _CATCHING_UP = 0.3, 1.0  # seconds
_WAYPOINTS = 0.3 * np.arange(1, 15)  # metres ahead
_ON_WHEELS = 0.55  # metres between waypoints
_WORTH_A_STEP, _THERE = 0.3, 0.12  # metres behind the trail at which they set off, and stop
_SHUFFLE = 0.3  # metres a second; someone who is wanted slower takes a step or two and waits
_A_SIDE_STEP, _QUICKEST = 0.6, 0.7  # metres; the least tempo


class Trails:
    """Each is a line of evenly spaced crumbs, so that somebody who is jostled on the spot leaves none."""

    def __init__(self, places: Floats) -> None:
        """Rows of x, y, z and heading."""
        self._everyone = np.arange(len(places))
        self._crumbs = np.repeat(places[:, None, ::2], _KEPT, axis=1)
        self._laid = np.zeros(len(places), np.int64)
        self._metres = np.zeros((len(places), AHEAD + 1))  # at each tick from now
        self._headings = np.repeat(places[:, 3:], AHEAD + 1, axis=1)
        self.gone = np.zeros(len(places))  # the metres to where each body's step ends
        self.gates = np.full(len(places), np.inf)  # and those beyond which it may not go yet

    @property
    def ends(self) -> Floats:
        return self._metres[:, -1]

    @property
    def lags(self) -> Floats:
        """Metres by which each body is behind."""
        return np.asarray(self._metres[:, 0] - self.gone)

    def extend(self, places: Floats) -> None:
        """By a tick."""
        while True:
            last = self._crumbs[self._everyone, self._laid % _KEPT]
            way = places[:, ::2] - last
            beyond = np.hypot(*way.T)
            self._crumbs[self._everyone, (self._laid + 1) % _KEPT] = last + way * (_SPACING / (beyond[:, None] + 1e-12))
            if not (further := beyond > _SPACING).any():
                break
            self._laid += further
        self._metres = np.column_stack([self._metres[:, 1:], self._laid * _SPACING + beyond])
        self._headings = np.column_stack([self._headings[:, 1:], places[:, 3]])

    def points(self, who: Ints, metres: Floats) -> Floats:
        """(people, points, 2), for metres (people, points)."""
        found = np.empty((*metres.shape, 2))
        _points(self._crumbs, who, np.ascontiguousarray(metres), found)
        return found

    def wanted(self, who: Ints, stations: Floats, seconds: Floats) -> tuple[Floats, Floats]:
        """The metres to make up, and the speed to go at, for bodies that will be at `stations` in so many seconds."""
        limits = np.minimum(self.ends[who], self.gates[who])
        _follow(self._crumbs, who, np.ascontiguousarray(stations), limits, self.gone)
        gone = self.gone[who]
        soon = np.minimum(self._metres[who, _ticks(seconds + _CATCHING_UP)], limits)
        speeds = np.maximum(soon - gone, 0.0) / _CATCHING_UP
        # Somebody slow is sent no further than they are due, so that they stop when the queue does.
        return soon - gone + (limits - soon) * np.clip(speeds / _SHUFFLE - 1.0, 0.0, 1.0), speeds

    def lead_walkers(self, who: Ints, group: Walkers, people: Ints, now: float) -> Bools:
        """Rewrite the orders of those on foot. Returns who of them stands and should set off."""
        states = group.states.rows
        stations, going = states["station"][people], states["going"][people]
        left = np.clip(states["began"][people] + states["seconds"][people] - now, 0.0, 1.5)
        seconds = np.where(states["state"][people] == STANDS, 0.0, left) + _HALF_A_STEP
        metres, speeds = self.wanted(who, stations[:, :2], seconds)
        route = self.points(who, self.gone[who, None] + np.minimum(_WAYPOINTS, metres[:, None]))
        way = route[:, -1] - stations[:, :2]
        away, headings = np.hypot(*way.T), self._headings[who, _ticks(seconds)]
        there = np.maximum(metres, away - _THERE) < _THERE
        route[there] = stations[there, None, :2]
        astray = np.cos(np.arctan2(*way.T) - headings) < 0.6
        sidles = astray & ~there & (np.maximum(away, metres) < _A_SIDE_STEP)
        late = self._metres[who, _ticks(seconds)] - self.gone[who]
        tempos = np.clip(1.15 - 0.5 * late, _QUICKEST, 1.0)
        units = np.sqrt(GRAVITY * group.sizes.rows["leg"][people])

        states["route"][people, : len(_WAYPOINTS)] = route
        states["waypoint"][people] = 0
        states["last_waypoint"][people] = np.minimum(np.searchsorted(_WAYPOINTS, metres), len(_WAYPOINTS) - 1)
        states["lane_start"][people] = self.points(who, self.gone[who, None])[:, 0]
        states["wanted_speed"][people] = np.maximum(speeds * tempos, _SHUFFLE) / units
        states["tempo"][people] = tempos
        states["sidles"][people], states["has_facing"][people], states["facing"][people] = sidles, sidles, headings
        return np.asarray(~going & (speeds * _CATCHING_UP > _WORTH_A_STEP))

    def lead_rider(self, member: int, rider: Rider, now: float) -> None:
        """Wheels look further ahead than feet, and take a waypoint that is near the next for a place to stop at."""
        who = np.array([member])
        (metres,), (speed,) = self.wanted(who, np.array([rider.station[:2]]), np.array([TICK]))
        count = min(max(int(metres / _ON_WHEELS), 1), len(_WAYPOINTS))
        start, *route = self.points(who, self.gone[member] + np.linspace(0.0, metres, count + 1)[None])[0]
        if not rider.chair["going"] and speed * _CATCHING_UP > _WORTH_A_STEP:
            rider.load(Order((rider.station[:2],), rider.comfortable, lane=LANE), now)
        if rider.chair["going"]:
            rider.veer(start, np.array(route), min(max(speed, _SHUFFLE), rider.chair["top_speed"]))


def _ticks(seconds: Floats) -> Ints:
    return np.asarray(np.minimum(np.rint(seconds / TICK), AHEAD), np.int64)


@routine
def _point(crumbs: Floats, member: int, metres: float) -> tuple[float, float]:
    whole = math.floor(metres / _SPACING)
    first, then, share = crumbs[member, whole % _KEPT], crumbs[member, (whole + 1) % _KEPT], metres / _SPACING - whole
    return first[0] + share * (then[0] - first[0]), first[1] + share * (then[1] - first[1])


@kernel
def _points(crumbs: Floats, who: Ints, metres: Floats, found: Floats) -> None:
    for row in range(len(who)):
        for at in range(metres.shape[1]):
            found[row, at, 0], found[row, at, 1] = _point(crumbs, who[row], metres[row, at])


@kernel
def _follow(crumbs: Floats, who: Ints, stations: Floats, limits: Floats, gone: Floats) -> None:
    """Move each on to the point of their trail that is nearest their station, or a little beyond."""
    for row in range(len(who)):
        start, least = gone[who[row]], math.inf
        for further in _SEARCHED:
            tried = min(start + further, limits[row])
            x, z = _point(crumbs, who[row], tried)
            miss = math.sqrt((x - stations[row, 0]) ** 2 + (z - stations[row, 1]) ** 2) - 0.1 * tried
            if miss < least:
                gone[who[row]], least = tried, miss
