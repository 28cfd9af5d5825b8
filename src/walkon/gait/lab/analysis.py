"""`analyse`: from a trial to the figures of a gait laboratory."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from walkon.arrays import Bools, Floats
from walkon.errors import InputError
from walkon.gait.lab.angles import PROFILE_ANGLES
from walkon.gait.lab.bands import Curve, normal_bands
from walkon.gait.lab.events import adopt, detect_events
from walkon.gait.lab.measures import MEASURES, measure
from walkon.gait.lab.series import known
from walkon.gait.lab.strides import Stride, find_strides, steady
from walkon.gait.lab.treadmill import over_ground
from walkon.gait.lab.trial import Trial, looped, refined
from walkon.gait.normal import GRAVITY
from walkon.motion.capture import FootEvent

SYMMETRY_MEASURES = ("step_length", "step_time", "stance_time", "swing_time", "arm_swing")
_FEWEST_PROFILE_ANGLES = 3
_RUNNING_FLIGHT = 2.0  # per cent


@dataclass(frozen=True, slots=True)
class Spread:
    """One measure over the strides that count."""

    mean: float
    sd: float | None  # None for a single stride
    count: int

    @property
    def cv(self) -> float | None:
        """The coefficient of variation, in per cent."""
        return None if self.sd is None or abs(self.mean) < 1e-9 else 100 * self.sd / abs(self.mean)


@dataclass(frozen=True, slots=True, eq=False)
class Side:
    """What cannot be known is left out of each mapping."""

    strides: tuple[Stride, ...]
    measures: Mapping[str, Spread]  # by the names in MEASURES
    curves: Mapping[str, Curve]  # by the names in ANGLES
    gvs: Mapping[str, float]  # Gait Variable Scores: degrees RMS from normal, for each of PROFILE_ANGLES
    gps: float | None


@dataclass(frozen=True, slots=True)
class Energy:
    """An estimate from speed alone, with standing included: what an adult with no impairment would spend."""

    watts_per_kg: float
    joules_per_kg_metre: float


@dataclass(frozen=True, slots=True, eq=False)
class Analysis:
    """Metres, seconds and degrees. What cannot be known is None, or is left out of its mapping."""

    speed: float | None
    cadence: float | None  # steps a minute
    stride_length: float | None
    walk_ratio: float | None  # step length over cadence
    dimensionless_speed: float  # speed / sqrt(g x leg length)
    leg_length: float | None
    treadmill: bool
    running: bool
    left: Side
    right: Side
    measures: Mapping[str, Spread]  # of both sides: each has equal weight, and their difference adds nothing to `sd`
    symmetry: Mapping[str, float]  # left over right
    gps: float | None  # the Gait Profile Score of both sides, with the pelvis counted once
    normal: Mapping[str, Curve]  # at the same dimensionless speed
    energy: Energy | None
    events: tuple[FootEvent, ...]
    strides_left_out: int
    notes: tuple[str, ...]


def foot_events(trial: Trial) -> list[FootEvent]:
    """Every strike and foot-off, whether or not they add up to a walk."""
    return _footfalls(refined(trial))[2]


def analyse(trial: Trial) -> Analysis:
    """Raises InputError, with no place, if the trial holds no whole stride."""
    notes, trial = list(trial.notes), refined(trial)
    walk, treadmill, events = _footfalls(trial)
    strides, timed = find_strides(walk, events), True
    if len(strides) < 2 and (loop := looped(trial)):
        rounds, period = loop
        walk, treadmill, events = _footfalls(rounds)
        strides = [each for each in find_strides(walk, events) if period / 2 <= each.start < 1.5 * period]
        events = [event for event in events if event.time <= trial.seconds]
        notes.append("The recording holds one cycle, so its end was joined to its start, and variability is unknown.")
        if not trial.sized and abs(period - 1) < 0.015:
            timed = False
            notes.append("The cycle runs from 0 to 1, which is taken for a share of it and not for seconds.")
    if not strides:
        strikes = sum(event.strike for event in events)
        raise InputError(f"no whole stride was found in {trial.seconds:.1f} s (foot strikes seen: {strikes})")
    if given := len(set(events) & set(trial.events)):
        notes.append(f"{given} of the {len(events)} foot events are timed as the file marks them.")

    counted = steady(walk, strides)
    if not counted.any():
        counted = ~counted
        notes.append("No stride was straight and steady, so all of them are counted.")
    kept = list(compress(strides, counted))
    values, curves = measure(walk, kept)
    speed = float(values["stride_length"].sum() / values["stride_time"].sum()) / math.sqrt(GRAVITY * trial.leg_length)
    hidden = ({"m", "m/s"} if not trial.sized else set()) | ({"s", "m/s"} if not timed else set())
    values = {name: each for name, each in values.items() if MEASURES[name] not in hidden}
    normal = normal_bands(speed)
    sides = np.array([stride.side for stride in kept])
    left, right = (_side(kept, sides == side, values, curves, normal) for side in (0, 1))
    both = {name: _pooled(found) for name in values if (found := _of_each((left, right), name))}

    stride_length, stride_time = (
        both[name].mean if name in both else None for name in ("stride_length", "stride_time")
    )
    pace = stride_length / stride_time if stride_length is not None and stride_time else None
    running = "flight" in both and both["flight"].mean > _RUNNING_FLIGHT
    if running:
        notes.append("This is running. The normal bands and the scores compare it with fast walking.")
    if 0 < (scored := len({*left.gvs, *right.gvs})) < len(PROFILE_ANGLES):
        notes.append(f"Only {scored} of the nine angles of the Gait Profile Score are known.")
    return Analysis(
        speed=pace,
        cadence=120 / stride_time if stride_time else None,
        stride_length=stride_length,
        walk_ratio=stride_length * stride_time / 240 if stride_length and stride_time else None,
        dimensionless_speed=speed,
        leg_length=trial.leg_length if trial.sized else None,
        treadmill=treadmill and trial.sized,
        running=running,
        left=left,
        right=right,
        measures=both,
        symmetry=_symmetry(left, right),
        gps=_overall_score(left, right),
        normal=normal,
        energy=_energy(pace, running) if pace else None,
        events=tuple(events),
        strides_left_out=len(strides) - len(kept),
        notes=tuple(notes),
    )


def _footfalls(trial: Trial) -> tuple[Trial, bool, list[FootEvent]]:
    walk, belt = over_ground(trial)
    return walk, belt is not None, adopt(trial.events, detect_events(walk))


def _side(
    strides: Sequence[Stride],
    own: Bools,
    values: Mapping[str, Floats],
    angles: Mapping[str, Floats],
    normal: Mapping[str, Curve],
) -> Side:
    measures, curves = {}, {}
    for name, each in values.items():
        if count := len(found := known(each[own])):
            measures[name] = Spread(float(found.mean()), float(found.std(ddof=1)) if count > 1 else None, count)
    for name, each in angles.items():
        if len(whole := each[own & np.isfinite(each).all(axis=1)]):
            curves[name] = Curve(whole.mean(axis=0), whole.std(axis=0, ddof=1) if len(whole) > 1 else None)
    gvs = {name: _rms((curves[name].mean - normal[name].mean)[::2]) for name in PROFILE_ANGLES if name in curves}
    gps = _rms(gvs.values()) if len(gvs) >= _FEWEST_PROFILE_ANGLES and "knee_flexion" in gvs else None
    return Side(tuple(compress(strides, own)), measures, curves, gvs, gps)


def _of_each(sides: Iterable[Side], name: str) -> list[Spread]:
    return [side.measures[name] for side in sides if name in side.measures]


def _pooled(spreads: Sequence[Spread]) -> Spread:
    count = sum(spread.count for spread in spreads)
    squares = sum((spread.sd or 0.0) ** 2 * (spread.count - 1) for spread in spreads)
    sd = math.sqrt(squares / (count - len(spreads))) if count > len(spreads) else None
    return Spread(sum(spread.mean for spread in spreads) / len(spreads), sd, count)


def _symmetry(left: Side, right: Side) -> dict[str, float]:
    pairs = {name: _of_each((left, right), name) for name in SYMMETRY_MEASURES}
    return {name: pair[0].mean / pair[1].mean for name, pair in pairs.items() if len(pair) == 2 and pair[1].mean > 1e-6}


def _overall_score(left: Side, right: Side) -> float | None:
    if left.gps is None or right.gps is None:
        return right.gps if left.gps is None else left.gps
    # Baker takes the left side's pelvis. Half of each side's keeps the score the same for a mirrored walk.
    scores = [(score, 0.5 if "pelvis" in name else 1.0) for side in (left, right) for name, score in side.gvs.items()]
    return math.sqrt(sum(weight * score**2 for score, weight in scores) / sum(weight for _, weight in scores))


def _energy(speed: float, running: bool) -> Energy:
    """Walking after Ralston 1958. Running costs about the same for each metre at any speed."""
    power = 1.35 + 3.6 * speed if running else 2.23 + 1.26 * speed**2
    return Energy(power, power / speed)


def _rms(values: Iterable[float]) -> float:
    return float(np.sqrt(np.mean(np.square(list(values)))))
