"""Reads the marker tables of Motion Analysis and OpenSim."""

import re
from pathlib import Path

import numpy as np

from walkon.errors import InputError
from walkon.formats.delimited import cells, delimiter_of, evenly, numbers, read_lines, table
from walkon.motion.capture import Markers

_LABELS = re.compile(r'[\s"]*frame\s*#?[\s",;|]+time\b', re.IGNORECASE)
_AXES = re.compile(r'[\s",;|]*x\d*\b', re.IGNORECASE)


def read_trc(path: Path) -> Markers:
    lines = read_lines(path)
    at = next((index for index, (_, text) in enumerate(lines) if _LABELS.match(text)), None)
    if at is None:
        raise InputError("this is no TRC file: no line begins with Frame# and Time")
    delimiter = delimiter_of(lines[at][1])
    names = cells(lines[at], delimiter)[2:]
    labels = [name for name in names if name] if any(names[1::3] + names[2::3]) else names[::3]
    if not labels:
        raise InputError("the header names no markers", line=lines[at][0])
    keys, values = (cells(line, delimiter) for line in lines[at - 2 : at]) if at >= 2 else ([], [])
    header = dict(zip(map(str.casefold, keys), values, strict=False))

    body = [line for line in lines[at + 1 :] if not _AXES.match(line[1])]
    # Markers that nobody named come last, and have columns but no labels.
    columns = max([3 * len(labels), *(len(cells(line, delimiter)) - 2 for line in body if delimiter == "\t")])
    rows = table(body, delimiter, 2 + columns)
    frames, times = rows[:, 0], rows[:, 1]
    (rate,) = numbers([header.get("datarate", "")], lines[at - 1][0])
    # Times are often rounded coarsely, so the frame numbers stand in for them where the two agree.
    if rate > 0 and not abs((times[-1] - times[0]) * rate - (frames[-1] - frames[0])) > 0.02 * len(rows) + 1:
        times = frames / rate
    fps, positions = evenly(times, rows[:, 2 : 2 + 3 * len(labels)], body)
    return Markers(fps, tuple(labels), np.reshape(positions, (len(positions), -1, 3)), header.get("units", ""))
