"""Reads and writes OpenSim's tables of coordinates, MOT and STO."""

import re
from pathlib import Path

import numpy as np

from walkon.errors import InputError
from walkon.formats.delimited import cells, delimiter_of, evenly, numbers, read_lines, table
from walkon.motion.capture import Coordinates

_COLUMNS = re.compile(r'[\s"]*time[\s",;|]+(?!is\b|in\b)[\w/]', re.IGNORECASE)
_SETTING = re.compile(r'[\s"]*(\w+)\s*=\s*([\w+-]+(?:[.,]\d+)?)')
_SIZE = "walkon_"


def read_mot(path: Path) -> Coordinates:
    lines = read_lines(path)
    end = next((index for index, (_, text) in enumerate(lines) if "endheader" in text.casefold()), 0)
    at = next((index for index in range(end, len(lines)) if _COLUMNS.match(lines[index][1])), None)
    if at is None:
        raise InputError("this is no MOT or STO file: no line of column names begins with 'time'")
    sizes, in_degrees = {}, None
    for number, text in lines[:at]:
        if setting := _SETTING.match(text):
            key, value = setting[1].casefold(), setting[2].casefold()
            if key == "indegrees":
                in_degrees = value in ("yes", "true", "1")
            elif key.startswith(_SIZE):
                (sizes[key.removeprefix(_SIZE)],) = numbers([value], number)
    delimiter = delimiter_of(lines[at][1])
    names = cells(lines[at], delimiter)
    # OpenSim pads its numbers, and some of its tools mix tabs with spaces.
    body = [
        (number, text.replace("\t", " ") if len(text.split()) == len(names) and delimiter == "\t" else text)
        for number, text in lines[at + 1 :]
    ]
    rows = table(body, delimiter, len(names))
    fps, rows = evenly(rows[:, 0], rows, body)
    # A table of states names a coordinate as /jointset/hip_r/hip_flexion_r/value.
    names = [name.casefold().removesuffix("/value").rpartition("/")[2] for name in names]
    return Coordinates(fps, dict(zip(names[1:], rows.T[1:], strict=True)), in_degrees, sizes)


def write_coordinates(coordinates: Coordinates, path: Path) -> None:
    rows = np.column_stack(list(coordinates.columns.values()))
    header = [
        "Coordinates",
        "version=1",
        f"nRows={len(rows)}",
        f"nColumns={rows.shape[1] + 1}",
        f"inDegrees={'yes' if coordinates.in_degrees else 'no'}",
        *(f"{_SIZE}{name}={metres:.6f}" for name, metres in coordinates.sizes.items()),
        "endheader",
        "\t".join(["time", *coordinates.columns]),
    ]
    with path.open("w", encoding="ascii", newline="\n") as file:
        file.write("\n".join(header) + "\n")
        timed = np.column_stack([np.arange(len(rows)) / coordinates.fps, rows])
        np.savetxt(file, np.round(timed, 6) + 0.0, fmt="%.6f", delimiter="\t")
