"""Least squares for equation 1, on the parts of a log."""

from itertools import combinations

import numpy as np

from walkon.arrays import Floats, Ints
from walkon.mind.active import ActivePerception
from walkon.mind.maps import CognitiveMap
from walkon.mind.sailing.helm import MAP, SENSORS, SLOW, STRATEGIES, Feel

AFFORDANCES = tuple(STRATEGIES)
_FEWEST = 30  # readings, below which a part takes the whole log's coefficients


def affordance_partition(log: Floats, feel: Feel) -> Ints:
    """For each reading, the affordance that the map selected on that slow oscillation."""
    mind = ActivePerception(CognitiveMap(MAP), STRATEGIES, SLOW, 0.0)
    chosen = [mind.select(dict(zip(SENSORS, row, strict=True))) for row in feel.sensors(log)[::SLOW].tolist()]
    return np.repeat([AFFORDANCES.index(name) for name in chosen], SLOW)[: len(log)]


def shuffled(parts: Ints, random: np.random.Generator) -> Ints:
    """Parts of the same sizes, made of slow oscillations at random."""
    return np.repeat(random.permutation(parts[::SLOW]), SLOW)[: len(parts)]


def optima(log: Floats, feel: Feel, parts: Ints) -> Floats:
    """(affordances, 5)."""
    terms, moments = feel.terms(log), log[:, 3] ** 2 * log[:, 6]
    rows = (own if (own := parts == part).sum() >= _FEWEST else slice(None) for part in range(len(AFFORDANCES)))
    return np.array([np.linalg.lstsq(terms[own], moments[own], rcond=None)[0] for own in rows])


def rudder_error(log: Floats, feel: Feel, parts: Ints, coefficients: Floats) -> float:
    """RMS, in degrees."""
    mimed = np.sum(feel.terms(log) * coefficients[parts], axis=1) / np.maximum(log[:, 3], 0.5) ** 2
    return float(np.sqrt(np.mean((mimed - log[:, 6]) ** 2)))


def identified(seen: Floats, unseen: Floats, seed: int) -> tuple[dict[str, float], dict[str, Floats]]:
    """The paper's measures, and each affordance's coefficients."""
    feel, random = Feel.of(seen), np.random.default_rng([seed % 2**32, 6])
    own = [affordance_partition(log, feel) for log in (seen, unseen)]
    kinds = {
        "affordances": own,
        "random": [shuffled(each, random) for each in own],
        "single": [0 * each for each in own],
    }
    fits, measures = {kind: optima(seen, feel, parts[0]) for kind, parts in kinds.items()}, {}
    for kind, parts in kinds.items():
        if kind != "single":
            measures[f"distance_{kind}"] = float(
                np.mean([np.linalg.norm(a - b) for a, b in combinations(fits[kind], 2)])
            )
        measures[f"seen_error_{kind}"] = rudder_error(seen, feel, parts[0], fits[kind])
        measures[f"unseen_error_{kind}"] = rudder_error(unseen, feel, parts[1], fits[kind])
    return measures, dict(zip(AFFORDANCES, fits["affordances"], strict=True))
