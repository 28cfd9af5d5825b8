"""Scalar shaping functions, for use inside kernels."""

import math

from walkon.kernels import routine


@routine
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@routine
def mix(a: float, b: float, share: float) -> float:
    return a + (b - a) * share


@routine
def ramp(value: float, start: float, end: float) -> float:
    """0 up to `start`, 1 from `end` on, and linear between. It is a step when they coincide."""
    if value >= end:
        return 1.0
    return 0.0 if value <= start else (value - start) / (end - start)


@routine
def ease(value: float, start: float, end: float) -> float:
    """A ramp that starts and ends at rest."""
    x = ramp(value, start, end)
    return x * x * (3.0 - 2.0 * x)


@routine
def glide(value: float, start: float, end: float) -> float:
    """A ramp of least jerk, which is how people move a limb from rest to rest (Flash and Hogan 1985)."""
    x = ramp(value, start, end)
    return x * x * x * (10.0 + x * (6.0 * x - 15.0))


@routine
def hermite(a: float, slope_a: float, b: float, slope_b: float, x: float) -> float:
    """The cubic from `a` at x = 0 to `b` at x = 1 with those slopes."""
    rise = b - a
    return a + x * (slope_a + x * (3.0 * rise - 2.0 * slope_a - slope_b + x * (slope_a + slope_b - 2.0 * rise)))


@routine
def soft_min(a: float, b: float, width: float) -> float:
    """Never above the smaller, and equal to it once they differ by `width`."""
    overlap = max(width - abs(a - b), 0.0)
    return min(a, b) - overlap * overlap / (4.0 * width + 1e-30)


@routine
def soft_max(a: float, b: float, width: float) -> float:
    return -soft_min(-a, -b, width)


@routine
def soft_clamp(value: float, low: float, high: float, width: float) -> float:
    return soft_min(soft_max(value, low, width), high, width)


@routine
def wrap(angle: float) -> float:
    """The same direction, between -pi and pi."""
    return angle - math.tau * math.floor(angle / math.tau + 0.5)
