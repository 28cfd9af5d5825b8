"""`analyse`: from a trial to the figures of a gait laboratory."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from walkon.arrays import Bools, Floats
from walkon.errors import InputError
from walkon.gait.lab.angles import PROFILE_ANGLES
from walkon.gait.lab.bands import Curve, normal_bands
from walkon.gait.lab.events import adopt, detect_events
from walkon.gait.lab.measures import MEASURES, measure
from walkon.gait.lab.series import LEVEL, known, length, sample
from walkon.gait.lab.strides import Stride, find_strides, steady
from walkon.gait.lab.treadmill import over_ground
from walkon.gait.lab.trial import Trial, check_length, looped, refined
from walkon.gait.normal import GRAVITY, comfortable_speed
from walkon.motion.capture import FootEvent

SYMMETRY_MEASURES = ("step_length", "step_time", "stance_time", "swing_time", "arm_swing")
_FEWEST_PROFILE_ANGLES = 3
_RUNNING_FLIGHT = 2.0  # per cent
_LEAST_TRAVEL = 0.5  # metres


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


_NO_SIDE = Side((), {}, {}, {}, None)


@dataclass(frozen=True, slots=True)
class Energy:
    """An estimate from speed alone, with standing included: what an adult with no impairment would spend."""

    watts_per_kg: float
    joules_per_kg_metre: float


@dataclass(frozen=True, slots=True, eq=False)
class Analysis:
    """Metres, seconds and degrees. What cannot be known is None, or is left out of its mapping."""

    person: str | None = None
    speed: float | None = None
    cadence: float | None = None  # steps a minute
    stride_length: float | None = None
    walk_ratio: float | None = None  # step length over cadence
    dimensionless_speed: float | None = None  # speed / sqrt(g x leg length)
    leg_length: float | None = None
    treadmill: bool = False
    running: bool = False
    left: Side = _NO_SIDE
    right: Side = _NO_SIDE
    # Of both sides: each has equal weight, and their difference adds nothing to `sd`.
    measures: Mapping[str, Spread] = field(default_factory=dict)
    symmetry: Mapping[str, float] = field(default_factory=dict)  # left over right
    gps: float | None = None  # the Gait Profile Score of both sides, with the pelvis counted once
    normal: Mapping[str, Curve] = field(default_factory=dict)  # at the same dimensionless speed
    energy: Energy | None = None
    events: tuple[FootEvent, ...] = ()
    strides_left_out: int = 0
    notes: tuple[str, ...] = ()
    lacking: Mapping[str, str] = field(default_factory=dict)  # why no measure in this unit is known


def foot_events(trial: Trial) -> list[FootEvent]:
    """Every strike and foot-off, whether or not they add up to a walk."""
    return _footfalls(refined(trial))[2] if len(trial.points) >= 5 else []


def analyse(trial: Trial) -> Analysis:
    """Raises InputError, with no place, if the trial holds neither a whole stride nor any travel."""
    check_length(len(trial.points), trial.fps)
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
        return _without_strides(walk, events, notes)
    if given := len(set(events) & set(trial.events)):
        notes.append(f"{given} of the {len(events)} foot events are timed as the file marks them.")

    counted = steady(walk, strides)
    if not counted.any():
        counted = ~counted
        notes.append("No stride was straight and steady, so all of them are counted.")
    kept = list(compress(strides, counted))
    values, curves = measure(walk, kept)
    speed = float(values["stride_length"].sum() / values["stride_time"].sum()) / math.sqrt(GRAVITY * trial.leg_length)
    lacking = {} if trial.sized else dict.fromkeys(("m", "m/s"), "the file does not give the body's size")
    lacking |= {} if timed else dict.fromkeys(("s", "m/s"), "the file's time is a share of the cycle")
    values = {name: each for name, each in values.items() if MEASURES[name] not in lacking}
    normal = normal_bands(speed if timed else comfortable_speed(30))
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
        dimensionless_speed=speed if timed else None,
        leg_length=trial.leg_length if trial.sized else None,
        treadmill=treadmill and trial.sized,
        running=running,
        left=left,
        right=right,
        measures=both,
        symmetry=_symmetry(left, right),
        gps=overall_score(left, right),
        normal=normal,
        energy=_energy(pace, running) if pace else None,
        events=tuple(events),
        strides_left_out=len(strides) - len(kept),
        notes=tuple(notes),
        lacking=lacking,
    )


def _without_strides(trial: Trial, events: Sequence[FootEvent], notes: Sequence[str]) -> Analysis:
    """Someone in a wheelchair, or seen for a step only, still has a speed."""
    cause = f"no whole stride was found in {trial.seconds:.1f} s (foot strikes seen: {sum(e.strike for e in events)})"
    pieces = max(1, round(trial.seconds))
    path = sample(trial.pelvis() * LEVEL, np.linspace(0, len(trial.points) - 1, pieces + 1))
    moves = known(length(np.diff(path, axis=0)))
    if not trial.sized or not length(path - path[0]).max() > _LEAST_TRAVEL:
        raise InputError(cause)
    return Analysis(
        speed=float(moves[moves > moves.max() / 2].mean() * pieces / trial.seconds),
        leg_length=trial.leg_length,
        events=tuple(events),
        notes=(*notes, f"Only the speed of the pelvis is known: {cause}."),
        lacking=dict.fromkeys(MEASURES.values(), "no whole stride was found"),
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
    return scored_side(tuple(compress(strides, own)), measures, curves, normal)


def scored_side(
    strides: tuple[Stride, ...],
    measures: Mapping[str, Spread],
    curves: Mapping[str, Curve],
    normal: Mapping[str, Curve],
) -> Side:
    gvs = {name: _rms((curves[name].mean - normal[name].mean)[::2]) for name in PROFILE_ANGLES if name in curves}
    gps = _rms(gvs.values()) if len(gvs) >= _FEWEST_PROFILE_ANGLES and "knee_flexion" in gvs else None
    return Side(strides, measures, curves, gvs, gps)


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


def overall_score(left: Side, right: Side) -> float | None:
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
