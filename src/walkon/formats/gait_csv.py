"""Reads a walk from a spreadsheet: mean curves over one cycle, or landmarks and angles in time."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from walkon.errors import InputError
from walkon.formats.delimited import Line, cells, evenly, headers, numbers, read_lines, table
from walkon.motion.capture import Markers, MeanCurves

_CURVE_COLUMNS = ("group", "variable", "percent", "mean", "sd")
_TIME_COLUMNS = ("time_s", "time")
_FIRST_AXIS = re.compile(r"(.+)_x(?:_(m|cm|mm))?")
_NUMERIC = re.compile(r"^time|^(left|right|pelvis|trunk)_|_[xyz](_|$)")  # Other columns may hold remarks.


def read_gait_csv(path: Path) -> MeanCurves | Markers:
    lines = read_lines(path)
    for at, delimiter, written in headers(lines):
        names = list(map(_plain, written))
        if {"variable", "percent", "mean"} <= set(names):
            return _curves(names, lines[at + 1 :], delimiter)
        if set(_TIME_COLUMNS) & set(names) and any(map(_FIRST_AXIS.fullmatch, names)):
            return _series(names, lines[at + 1 :], delimiter)
    raise InputError(
        f"the table needs the columns {', '.join(_CURVE_COLUMNS)}; or time_s and landmarks such as left_heel_x_m"
    )


def _plain(name: str) -> str:
    return "_".join(re.findall(r"\w+", name.casefold()))


def _curves(names: Sequence[str], lines: Sequence[Line], delimiter: str) -> MeanCurves:
    groups: dict[str, dict[str, dict[float, list[float]]]] = {}
    for line in lines:
        found = cells(line, delimiter)
        if len(found) > len(names):
            raise InputError(f"the row has {len(found)} values, and the header names {len(names)}", line=line[0])
        row = dict(zip(names, found, strict=False))
        group, variable, *rest = (row.get(name, "") for name in _CURVE_COLUMNS)
        percent, mean, sd = numbers([rest[0].rstrip("% "), *rest[1:]], line[0])
        if not 0 <= percent <= 100:
            raise InputError(f"percent is '{rest[0]}'; it must be from 0 to 100", line=line[0])
        if not variable:
            raise InputError("the row names no variable, such as knee_flexion", line=line[0])
        curve = groups.setdefault(group, {}).setdefault(_plain(variable), {})
        if curve.setdefault(percent, [percent, mean, sd])[1] != mean and not np.isnan(mean):
            raise InputError(f"{variable} has a second value at {percent:g} %", line=line[0])
    if not groups:
        raise InputError("there are no rows of numbers below the header")
    return MeanCurves(
        {
            group: {variable: np.array(sorted(curve.values())).T for variable, curve in curves.items()}
            for group, curves in groups.items()
        }
    )


def _series(names: Sequence[str], lines: Sequence[Line], delimiter: str) -> Markers:
    skipped = {at for at, name in enumerate(names) if not _NUMERIC.search(name)}
    rows = table(lines, delimiter, len(names), skipped)
    time = next(name for name in _TIME_COLUMNS if name in names)
    fps, rows = evenly(rows[:, names.index(time)], rows, lines)
    columns = dict(zip(names, rows.T, strict=True))
    positions, units = {}, set()
    for label, unit in (found.groups("") for name in names if (found := _FIRST_AXIS.fullmatch(name))):
        axes = [f"{label}_{axis}_{unit}".rstrip("_") for axis in "xyz"]
        if missing := [axis for axis in axes if axis not in columns]:
            raise InputError(f"the column {missing[0]} is missing")
        positions[label] = np.column_stack([columns.pop(axis) for axis in axes])
        units.add(unit)
    if len(units) > 1:
        raise InputError("the landmarks are in different units; give them all in one")
    return Markers(fps, tuple(positions), np.stack(list(positions.values()), axis=1), units.pop(), angles=columns)
