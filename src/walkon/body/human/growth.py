"""Typical height and weight through life: rounded figures, near the medians of international growth charts."""

import numpy as np

_AGES = (2, 3, 4, 6, 8, 10, 12, 14, 16, 18, 25, 45, 60, 75, 90, 110)
_FEMALE_HEIGHTS = (0.86, 0.95, 1.02, 1.15, 1.27, 1.38, 1.51, 1.60, 1.63, 1.64, 1.65, 1.65, 1.63, 1.60, 1.56, 1.53)
_MALE_HEIGHTS = (0.87, 0.96, 1.03, 1.16, 1.27, 1.38, 1.49, 1.63, 1.73, 1.76, 1.77, 1.77, 1.75, 1.72, 1.68, 1.65)
_BODY_MASS_INDEX = (16.0, 15.6, 15.3, 15.3, 15.7, 16.5, 17.8, 19.3, 20.5, 21.0, 21.5, 22.5, 24.0, 24.0, 23.0, 22.0)
_GROWING = _AGES.index(18) + 1

DEFAULT_AGE = 35.0
SHORTEST_ASSUMED_ADULT = 1.45
SHOE_LIFT = 1.012  # height in shoes over height without


def _heights(maleness: float) -> list[float]:
    pairs = zip(_FEMALE_HEIGHTS, _MALE_HEIGHTS, strict=True)
    return [SHOE_LIFT * (female + maleness * (male - female)) for female, male in pairs]


def typical_height(age: float, maleness: float) -> float:
    """Metres, in shoes."""
    return float(np.interp(age, _AGES, _heights(maleness)))


def typical_weight(height: float, age: float, maleness: float) -> float:
    index = float(np.interp(age, _AGES, _BODY_MASS_INDEX)) + (maleness - 0.5) * min(age / 25, 1.0)
    # Far from the usual height, weight goes nearer to the cube of height than to its square.
    return float(index * (height / SHOE_LIFT) ** 2 * (height / typical_height(age, maleness)) ** 0.5)


def assumed_age(height: float | None, maleness: float) -> float:
    """The age of someone of whom only the height is known."""
    if height is None or height >= SHORTEST_ASSUMED_ADULT:
        return DEFAULT_AGE
    return round(float(np.interp(height, _heights(maleness)[:_GROWING], _AGES[:_GROWING])), 1)
