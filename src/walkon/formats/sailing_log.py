"""Reads a yacht's log as CSV."""

import re
from pathlib import Path

import numpy as np

from walkon.arrays import Floats
from walkon.errors import InputError
from walkon.formats import delimited
from walkon.formats.tokens import naming

# Each column, in the order of the result, with its other names.
COLUMNS = {
    "roll": ("heel",),
    "pitch": ("trim",),
    "compass": ("heading", "hdg"),
    "speed": ("boat_speed", "bsp", "stw"),
    "wind_speed": ("aws", "tws"),
    "wind_angle": ("awa", "twa", "vane"),
    "rudder": ("helm", "tiller"),
}
_TIME = ("time", "t", "seconds")
_MOST_MISSING = 0.05


def read_log(path: Path, rate: float) -> Floats:
    """Readings (ticks, 7) at `rate` a second, which a log with no column of time is taken to have."""
    with naming(path):
        if not (lines := delimited.read_lines(path)):
            raise InputError("the file is empty")
        tried = ((at, delimiter, _places(names), len(names)) for at, delimiter, names in delimited.headers(lines))
        at, delimiter, (*places, time), width = min(tried, key=lambda header: header[2].count(None))
        lines = lines[at:]
        if lacking := [name for name, place in zip(COLUMNS, places, strict=True) if place is None]:
            raise InputError(f"the header lacks the columns {', '.join(lacking)}", line=lines[0][0])
        table = delimited.table(lines[1:], delimiter, width, set(range(width)) - {*places, time})
        times = np.arange(len(table)) / rate if time is None else table[:, time]
        if len(wrong := np.flatnonzero(~(np.diff(times, prepend=times[0]) >= 0))):
            raise InputError("the time is missing, or runs backward", line=lines[1 + wrong[0]][0])
        if times[-1] - times[0] > 10 * len(times):
            raise InputError("the rows are over 10 s apart; the time must be in seconds")
        grid, columns = np.arange(times[0], times[-1] + 0.5 / rate, 1.0 / rate), []
        for name, values in zip(COLUMNS, table[:, np.array(places)].T, strict=True):
            if (known := np.isfinite(values)).mean() < 1.0 - _MOST_MISSING:
                raise InputError(f"the column '{name}' lacks more than {_MOST_MISSING:.0%} of its values")
            circular = name in ("compass", "wind_angle")
            columns.append(
                np.interp(grid, times[known], np.unwrap(values[known], period=360) if circular else values[known])
            )
        return np.column_stack(columns)


def _places(written: list[str]) -> list[int | None]:
    """Of each column, and last of the time. A name may have its unit in brackets."""
    header = [re.sub(r"[ -]", "_", re.sub(r"[(\[].*", "", cell).strip().casefold()) for cell in written]
    wanted = [*((name, *others) for name, others in COLUMNS.items()), _TIME]
    return [next((header.index(name) for name in names if name in header), None) for names in wanted]
