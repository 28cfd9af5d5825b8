"""Operations on time series and their vectors. Time is the first axis, and NaN means unknown."""

import numpy as np
from numpy.typing import ArrayLike

from walkon.arrays import Bools, Floats

UP = np.array([0.0, 1.0, 0.0])
LEVEL = np.array([1.0, 0.0, 1.0])  # Multiplying by this drops a vector's height.


def dot(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.einsum("...i,...i->...", a, b))


def length(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Floats) -> Floats:
    lengths = length(vectors)[..., None]
    return vectors / np.where(lengths > 1e-9, lengths, np.nan)


def square_to(vector: Floats, axis: Floats) -> Floats:
    """The direction of what is left of a vector without its part along a unit axis."""
    return unit(vector - axis * dot(vector, axis)[..., None])


def mean_of(values: Floats, axis: int) -> Floats:
    """Of the known values, and NaN if there are none."""
    counts = np.isfinite(values).sum(axis=axis)
    return np.asarray(np.nansum(values, axis=axis) / np.where(counts, counts, np.nan))


def known(values: Floats) -> Floats:
    """The values that are not NaN, flat."""
    return values[np.isfinite(values)]


def median(values: Floats) -> float:
    """Of the known values, and NaN if there are none."""
    return float(np.median(found)) if len(found := known(values)) else np.nan


def runs(mask: Bools) -> list[tuple[int, int]]:
    """The start and stop of each stretch of True."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def sample(values: Floats, frames: ArrayLike) -> Floats:
    """Interpolate linearly at fractional frames of any shape."""
    at = np.clip(np.asarray(frames, dtype=float), 0, len(values) - 1)
    before = np.minimum(np.nan_to_num(at).astype(int), len(values) - 2)
    share = (at - before).reshape(at.shape + (1,) * (values.ndim - 1))
    return np.asarray(values[before] * (1 - share) + values[before + 1] * share)


def upsample(values: Floats, factor: int) -> Floats:
    """A Catmull-Rom spline through the frames, with `factor` times as many intervals."""
    padded = np.concatenate([2 * values[:1] - values[1:2], values, 2 * values[-1:] - values[-2:-1]])
    t = np.arange(factor)[:, None] / factor
    weights = t ** np.arange(4) @ np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2
    windows = np.stack([padded[first : first + len(values) - 1] for first in range(4)], axis=1)
    between = weights @ windows.reshape(len(windows), 4, -1)
    return np.concatenate([between.reshape(-1, *values.shape[1:]), values[-1:]])


def bridged(values: Floats, longest: float = np.inf) -> Floats:
    """Fill inner gaps of up to `longest` frames with straight lines. With no limit, the ends are held too."""
    columns = values.reshape(len(values), -1).copy()
    frames = np.arange(len(values))
    missing = np.isnan(columns)
    for column in np.flatnonzero(missing.any(axis=0) & ~missing.all(axis=0)):
        gaps = missing[:, column]
        columns[:, column] = np.interp(frames, frames[~gaps], columns[~gaps, column])
        for start, stop in runs(gaps) if np.isfinite(longest) else ():
            if stop - start > longest or start == 0 or stop == len(values):
                columns[start:stop, column] = np.nan
    return columns.reshape(values.shape)


def despiked(points: Floats, most: float) -> Floats:
    """Make a gap where a point (frames, ..., 3) jumps from its path for a frame or two, as a reflection does."""
    padded = np.pad(bridged(points), [(2, 2)] + [(0, 0)] * (points.ndim - 1), "edge")
    usual = np.median([padded[first : first + len(points)] for first in range(5)], axis=0)
    return np.where(length(points - usual)[..., None] > most, np.nan, points)


def low_pass(values: Floats, fps: float, hertz: float) -> Floats:
    """A second-order Butterworth filter run both ways, so with no lag. Gaps stay gaps."""
    margin = min(len(values) - 1, round(3 * fps / hertz))
    padded = np.pad(bridged(values), [(margin, margin)] + [(0, 0)] * (values.ndim - 1), "reflect", reflect_type="odd")
    trend = np.linspace(padded[0], padded[-1], len(padded))  # The transform joins the ends, so they must meet.
    gain = 1 / (1 + (np.fft.rfftfreq(len(padded), 1 / fps) / hertz) ** 4)
    smooth = np.fft.irfft(np.fft.rfft((padded - trend).T) * gain, len(padded)).T + trend
    return np.where(np.isnan(values), np.nan, smooth[margin : margin + len(values)])
