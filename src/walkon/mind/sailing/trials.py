"""The paper's claims, each put to the test on simulated seas."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import stats

from walkon.arrays import Floats
from walkon.mind.maps import CognitiveMap
from walkon.mind.sailing.helm import MAP, SLOW, Feel, Helm
from walkon.mind.sailing.identification import identified
from walkon.mind.sailing.imagination import ImaginedYacht
from walkon.mind.sailing.teacher import logged
from walkon.mind.sailing.yacht import COURSE, RATE, Yacht

STRETCH = 300.0  # seconds
_LESSON, _LEARNING_RATE = 600.0, 0.1
_SEAS = 1000  # between the seeds of one trial's seas
# Each claim says that the first measure is above the second.
CLAIMS = {
    "affordances_part_the_optima": ("distance_affordances", "distance_random"),
    "affordances_generalise_better_than_random": ("unseen_error_random", "unseen_error_affordances"),
    "affordances_generalise_better_than_one_formula": ("unseen_error_single", "unseen_error_affordances"),
    "the_active_helm_oscillates_less": ("oscillation_reactive", "oscillation_active"),
    "learning_cuts_anticipation_errors": ("anticipation_errors_before", "anticipation_errors_after"),
    "the_helm_foresees_its_own_rudder": ("forecast_error_unchanged", "forecast_error_imagined"),
    "choosing_in_imagination_keeps_the_course_better": ("course_error_active", "course_error_imagining"),
}


def sailed(helm: Helm, seed: int, seconds: float) -> Floats:
    yacht = Yacht(seed)
    readings = [yacht.sail(0.0)]
    for _ in range(round(seconds * RATE)):
        readings.append(yacht.sail(helm.steer(readings[-1])))
    return np.array(readings[1:])


def forecasts(helm: Helm, imagined: ImaginedYacht, seed: int, seconds: float) -> dict[str, float]:
    """The RMS degrees by which it misses its own rudder a slow oscillation ahead, and by which "no change" does."""
    yacht, errors = Yacht(seed), []
    reading = yacht.sail(0.0)
    rudder = helm.steer(reading)
    for _ in range(round(seconds * RATE / SLOW)):
        guesses = np.array([helm.foresee(imagined, SLOW)[-1, 6], reading.rudder])
        for _ in range(SLOW):
            rudder = helm.steer(reading := yacht.sail(rudder))
        errors.append(guesses - reading.rudder)
    foreseen, unchanged = np.sqrt(np.mean(np.square(errors), axis=0)).tolist()
    return {"forecast_error_imagined": foreseen, "forecast_error_unchanged": unchanged}


def trained(seed: int) -> tuple[Floats, dict[str, float], dict[str, Floats]]:
    """The teacher's log, what was measured on it, and the coefficients."""
    seen = logged(seed, STRETCH)
    return seen, *identified(seen, logged(seed + _SEAS, STRETCH), seed)


def trial(seed: int) -> dict[str, float]:
    seen, measures, coefficients = trained(seed)
    feel, logs = Feel.of(seen), {"teacher": logged(seed + 2 * _SEAS, STRETCH)}
    for name in ("reactive", "active"):
        helm = Helm(CognitiveMap(MAP), feel, coefficients, name == "active")
        logs[name] = sailed(helm, seed + 2 * _SEAS, STRETCH)
    measures["anticipation_errors_expert"] = helm.perception.errors / helm.perception.selections
    # It learns the yacht by steering it on another sea. The teacher's log has too few of its own mistakes.
    imagined = ImaginedYacht.of(sailed(Helm(CognitiveMap(MAP), feel, coefficients, True), seed + 3 * _SEAS, STRETCH))
    logs["imagining"] = sailed(Helm(CognitiveMap(MAP), feel, coefficients, True, imagined), seed + 2 * _SEAS, STRETCH)
    measures |= forecasts(Helm(CognitiveMap(MAP), feel, coefficients, True), imagined, seed + 2 * _SEAS, STRETCH)
    for name, log in logs.items():
        measures[f"oscillation_{name}"] = float(np.sqrt(np.mean(np.diff(log[:, 6]) ** 2)) * RATE)
        measures[f"course_error_{name}"] = float(np.sqrt(np.mean((log[:, 2] - COURSE) ** 2)))

    disturbed = CognitiveMap(MAP)
    disturbed._weights = np.random.default_rng([seed % 2**32, 4]).uniform(
        disturbed._bounds[:, 0], disturbed._bounds[:, 1]
    )
    for name, sea, seconds in (("before", 2, STRETCH), ("during", 3, _LESSON), ("after", 2, STRETCH)):
        helm = Helm(disturbed, feel, coefficients, True)
        helm.perception.rate = _LEARNING_RATE * (name == "during")
        sailed(helm, seed + sea * _SEAS, seconds)
        measures[f"anticipation_errors_{name}"] = helm.perception.errors / helm.perception.selections
    return measures | {"distance_ratio": measures["distance_affordances"] / measures["distance_random"]}


def summary(trials: Sequence[Mapping[str, float]]) -> dict[str, Any]:
    """A claim holds if the 95 % interval of its paired difference lies above 0."""
    columns = {name: np.array([each[name] for each in trials]) for name in trials[0]}
    claims = {}
    for name, (more, less) in CLAIMS.items():
        if more in columns:
            difference = _interval(columns[more] - columns[less])
            claims[name] = {"verdict": "holds" if difference["low"] > 0.0 else "failed", "difference": difference}
    return {"measures": {name: _interval(values) for name, values in columns.items()}, "claims": claims}


def _interval(values: Floats) -> dict[str, float]:
    half = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values) if len(values) > 1 else 0.0
    return {key: round(float(values.mean() + side * half), 4) for key, side in (("mean", 0), ("low", -1), ("high", 1))}
