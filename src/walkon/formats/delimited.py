"""Tables of numbers in text, as laboratories and their spreadsheets write them."""

import csv
import math
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np

from walkon.arrays import Floats
from walkon.errors import InputError
from walkon.motion.capture import MOST_BYTES, MOST_FRAMES
from walkon.text import read_text

Line: TypeAlias = tuple[int, str]  # its number in the file, and its text

_MISSING = ("", "na", "n/a", "#n/a", "null", "none", "-", "-nan(ind)", "nan(ind)", "-1.#ind", "1.#qnan")
_COMMENT = re.compile(r"\s*#(?!N/A|(DIV/0|VALUE|REF|NUM|NULL)!|NAME\?|##+[,;\t])")  # but not a spreadsheet's error
_LATEST_HEADER = 50  # lines
_LARGEST = 1e9
_MOST_CELLS = 40_000_000
_FASTEST_UNEVEN = 200.0  # frames a second; a simulation's own steps may be microseconds
_LONGEST_STEP = 0.25  # seconds


def read_lines(path: Path) -> list[Line]:
    """The lines that hold anything but separators and comments."""
    lines = enumerate(read_text(path, max_bytes=MOST_BYTES).split("\n"), 1)
    return [(number, text) for number, text in lines if text.strip(' \t,;"\xa0') and not _COMMENT.match(text)]


def headers(lines: Sequence[Line]) -> Iterator[tuple[int, str, list[str]]]:
    """Titles may come first, so these are all the lines that could be the header: its place, delimiter and names."""
    for at, line in enumerate(lines[:_LATEST_HEADER]):
        yield at, (delimiter := delimiter_of(line[1])), cells(line, delimiter)


def delimiter_of(header: str) -> str:
    return max(" \t;,|", key=lambda mark: header.count(mark) if mark != " " else 0)


def cells(line: Line, delimiter: str) -> list[str]:
    """A line that lacks the delimiter is split at its spaces. Empty cells at the end are dropped."""
    number, text = line
    if delimiter == " " or delimiter not in text:
        return [cell.strip('"') for cell in text.split()]
    try:
        found = [cell.strip() for cell in next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))]
    except csv.Error as error:
        raise InputError(f"the line cannot be split: {error}", line=number) from None
    while found and not found[-1]:
        found.pop()
    return found


def numbers(row: Iterable[str], line: int) -> list[float]:
    """NaN stands for an empty cell and for the usual words for one."""
    found = []
    for cell in row:
        try:
            value = float(cell.replace("\u2212", "-").replace(",", "."))
        except ValueError:
            if cell.casefold() not in _MISSING:
                raise InputError(f"'{cell[:40]}' is not a number, such as 1.5", line=line) from None
            value = math.nan
        found.append(value if abs(value) < _LARGEST else math.nan)
    return found


def table(lines: Sequence[Line], delimiter: str, width: int, skipped: Container[int] = ()) -> Floats:
    """(lines, width). Where a delimiter keeps the cells in their places, a short row ends in gaps."""
    if not lines:
        raise InputError("there are no rows of numbers below the header")
    if len(lines) > MOST_FRAMES or len(lines) * width > _MOST_CELLS:
        raise InputError(f"the table is beyond the limit of {MOST_FRAMES:,} rows and {_MOST_CELLS:,} numbers")
    rows = np.full((len(lines), width), np.nan)
    for row, (number, text) in zip(rows, lines, strict=True):
        found = cells((number, text), delimiter)
        if len(found) > width or (len(found) < width and (delimiter == " " or delimiter not in text)):
            raise InputError(f"the row has {len(found)} values, and the header names {width}", line=number)
        row[: len(found)] = numbers(("" if at in skipped else cell for at, cell in enumerate(found)), number)
    return rows


def evenly(times: Floats, rows: Floats, lines: Sequence[Line]) -> tuple[float, Floats]:
    """A frame rate, and the rows (times, columns) at that rate. A long jump in time becomes a gap."""
    if len(wrong := np.flatnonzero(~(np.diff(times, prepend=times[0]) >= 0))):
        raise InputError("the time is missing, or runs backward", line=lines[wrong[0]][0])
    times, firsts = np.unique(times - times[0], return_index=True)
    if len(times) < 2:
        raise InputError("the table holds one instant, and no motion")
    rows, steps = rows[firsts], np.diff(times)
    fps = float(len(steps) / times[-1])
    if np.abs(times * fps - np.arange(len(times))).max() < 0.6:  # Only rounding makes them uneven.
        return fps, rows
    fps = min(1 / float(np.median(steps)), _FASTEST_UNEVEN)
    if (frames := round(times[-1] * fps) + 1) > MOST_FRAMES or frames * rows.shape[1] > _MOST_CELLS:
        raise InputError(f"the times span {times[-1]:g} s, which is beyond the limit of {MOST_FRAMES:,} frames")
    grid = np.arange(frames) / fps
    even = np.column_stack([np.interp(grid, times, column) for column in rows.T])
    even[steps[np.clip(np.searchsorted(times, grid) - 1, 0, len(steps) - 1)] > _LONGEST_STEP] = np.nan
    return fps, even
