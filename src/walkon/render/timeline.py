"""Draws a solved schedule: a row for each behaviour, its phases and sync points, and the references that tie them."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import TypeAlias

from PIL import Image, ImageDraw, ImageFont

from walkon.behavior.dialects import nearest_point, sync_point
from walkon.behavior.script import Behavior, Block, SyncRef
from walkon.motion.take import Event

MOST_ROWS = 400

Color: TypeAlias = tuple[int, int, int]

_WIDTH, _NAMES, _RIGHT, _TOP, _ROW, _BAR, _KEY = 1600, 360, 40, 44, 30, 16, 56  # pixels
_PAPER, _BAND, _GRID, _INK, _FAINT = (255, 255, 255), (238, 241, 245), (222, 226, 232), (44, 52, 64), (112, 121, 134)
_FAULT, _OTHER = (190, 40, 40), (120, 130, 145)
_COLORS = (  # by a word in the kind
    (("speech", "lips", "audio"), (0, 114, 178)),
    (("gesture", "pointing", "reach", "grab", "animation"), (213, 94, 0)),
    (("gaze", "saccade", "head"), (0, 158, 115)),
    (("face",), (204, 121, 167)),
    (("locomotion", "posture", "body", "torso"), (200, 150, 0)),
)
_LEGEND = (
    "Pale: preparation and return. Solid: the stroke or the hold. Dot: the stroke. "
    "Tick: a mark in speech. Line: a reference. Red: a warning or an interruption."
)


@dataclass(slots=True)
class _Row:
    block: Block
    behavior: Behavior | None  # None for the block's own heading
    points: dict[str, float] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    cut: float | None = None


def write_timeline(blocks: Sequence[Block], events: Sequence[Event], path: Path) -> None:
    """Each block has its id and its person, and the events are those of their performance."""
    rows = _rows(blocks, events)
    shown = rows[:MOST_ROWS]
    seconds = max((time for row in shown for time in (*row.points.values(), row.cut or 0.0)), default=0.0)
    chart = _Chart(len(shown), max(seconds, 1.0))
    for number, row in enumerate(shown):
        chart.background(number, row)
    chart.grid()
    for time, one, other in _ties(shown):
        chart.tie(time, one, other)
    for number, row in enumerate(shown):
        chart.row(number, row)
    chart.footer(_LEGEND + (f" {len(rows) - len(shown)} more rows are not drawn." if len(rows) > len(shown) else ""))
    chart.image.save(path, format="PNG")


def _rows(blocks: Sequence[Block], events: Sequence[Event]) -> list[_Row]:
    rows = {
        (block.character, block.id, behavior and behavior.id): _Row(block, behavior)
        for block in blocks
        for behavior in (None, *block.behaviors)
    }
    for event in events:
        owner, kind = (event["person"], event.get("block")), event["event"]
        if (row := rows.get((*owner, event.get("behavior")))) is None:
            continue
        if kind in ("sync", "block_start", "block_end"):
            row.points[event.get("point") or kind.removeprefix("block_")] = event["t"]
        elif kind == "warning":
            row.warnings.append(event["type"])
        elif kind == "interrupted":
            row.cut = event["t"]

    def place(row: _Row) -> tuple[float, int, float]:
        heading = rows[row.block.character, row.block.id, None]
        own = -1.0 if row.behavior is None else row.points.get("start", math.inf)
        return heading.points.get("start", math.inf), order[id(heading)], own

    order = {id(row): number for number, row in enumerate(rows.values())}
    return sorted(
        (row for row in rows.values() if row.points or not (row.behavior and row.behavior.optional)), key=place
    )


def _ties(rows: Sequence[_Row]) -> Iterator[tuple[float, int, int]]:
    """The time of each point that is tied to another behaviour, with the two rows."""
    numbers: defaultdict[tuple[str | None, str], list[int]] = defaultdict(list)
    for number, row in enumerate(rows):
        for owner in (row.block.id, row.block.character) if row.behavior else ():
            numbers[owner, row.behavior.id if row.behavior else ""].append(number)

    def row_of(block: Block, reference: SyncRef) -> int | None:
        found = numbers.get((reference.block or block.id, reference.behavior or ""), [])
        return next((number for number in found if reference.block or rows[number].block is block), None)

    for row in rows:
        if row.behavior:
            pairs = [(SyncRef(row.behavior.id, point), other) for point, other in row.behavior.syncs.items()]
        else:
            pairs = [pair for each in row.block.constraints if not each.reference for pair in pairwise(each.points)]
        for own, other in pairs:
            here, there = row_of(row.block, own), row_of(row.block, other)
            if here is not None and there is not None and rows[there].points:
                points = rows[here].points
                if point := own.point if own.point in points else nearest_point(own.point, list(points)):
                    yield points[point], here, there


class _Chart:
    def __init__(self, rows: int, seconds: float) -> None:
        self._bottom, self._seconds = _TOP + _ROW * rows, seconds
        self.image = Image.new("RGB", (_WIDTH, self._bottom + _KEY), _PAPER)
        self._pen = ImageDraw.Draw(self.image)
        self._font, self._small = ImageFont.load_default(15), ImageFont.load_default(12)

    def background(self, number: int, row: _Row) -> None:
        if row.behavior is None:
            self._pen.rectangle((0, _TOP + _ROW * number, _WIDTH, _TOP + _ROW * (number + 1) - 1), _BAND)

    def grid(self) -> None:
        decade = 10 ** math.floor(math.log10(self._seconds / 12))
        step = next(each * decade for each in (1, 2, 5, 10) if self._seconds / (each * decade) <= 16)
        for count in range(int(self._seconds / step + 1e-6) + 1):
            x = self._x(count * step)
            self._pen.line((x, _TOP - 6, x, self._bottom), _GRID)
            self._pen.text((x, _TOP - 10), f"{count * step:g} s", _FAINT, self._font, anchor="ms")

    def tie(self, time: float, one: int, other: int) -> None:
        self._pen.line((self._x(time), self._y(one), self._x(time), self._y(other)), _FAINT)

    def row(self, number: int, row: _Row) -> None:
        y, behavior, start = self._y(number), row.behavior, row.points.get("start")
        if behavior is None:
            name = f"{row.block.character}: {row.block.id}"
        else:
            name = f"    {behavior.id}   {behavior.kind}  {behavior.label}"
        self._pen.text(
            (12, y), self._fitted(name, _NAMES - 28), _FAULT if row.warnings else _INK, self._font, anchor="lm"
        )
        if start is None:
            why = ", ".join(dict.fromkeys(row.warnings)) or ("interrupted" if row.cut is not None else "never begins")
            self._pen.text((_NAMES + 6, y), f"not performed: {why}", _FAULT, self._font, anchor="lm")
        elif behavior is None:
            self._pen.line((self._x(start), y, self._x(row.points.get("end", start)), y), _INK, 3)
        else:
            self._bar(
                y, row, next((color for words, color in _COLORS if any(w in behavior.kind for w in words)), _OTHER)
            )

    def footer(self, text: str) -> None:
        self._pen.text((12, self._bottom + _KEY // 2), text, _FAINT, self._font, anchor="lm")

    def _bar(self, y: float, row: _Row, color: Color) -> None:
        points, half = row.points, _BAR / 2
        end = points.get("end", points["start"] if row.cut is None else row.cut)
        first = next((points[each] for each in ("strokeStart", "ready", "attackPeak") if each in points), None)
        solid = (points["start"] if first is None else first, points.get("strokeEnd", points.get("relax", end)))
        held = (points.get("ready", solid[0]), points.get("relax", end))
        for (since, until), strength in (((points["start"], end), 0.28), (held, 0.55), (solid, 1.0)):
            tint = tuple(round(255 + strength * (channel - 255)) for channel in color)
            self._pen.rectangle((self._x(since), y - half, max(self._x(until), self._x(since) + 2), y + half), tint)
        if "stroke" in points:
            x = self._x(points["stroke"])
            self._pen.ellipse((x - 4, y - 4, x + 4, y + 4), _PAPER, _INK)
        free = 0.0
        for name, x in ((name, self._x(time)) for name, time in points.items() if not sync_point(name)):
            self._pen.line((x, y - half, x, y + half), _PAPER)
            if free <= x <= self._x(end) - (width := self._pen.textlength(name[:20], self._small) + 6):
                self._pen.text((x + 3, y), plain(name[:20]), _PAPER, self._small, anchor="lm")
                free = x + width
        if row.cut is not None:
            self._pen.line((self._x(end), y - half - 4, self._x(end), y + half + 4), _FAULT, 3)

    def _fitted(self, text: str, width: float) -> str:
        whole = text = plain(text[:70])
        while self._pen.textlength(text, self._font) > width:
            text = text[:-1]
        return text if text == whole else text[:-2] + "..."

    def _x(self, time: float) -> float:
        return round(_NAMES + (_WIDTH - _NAMES - _RIGHT) * time / self._seconds)

    @staticmethod
    def _y(number: int) -> float:
        return _TOP + _ROW * (number + 0.5)


def plain(text: str) -> str:
    """Pillow's own font has only ASCII's letters."""
    letters = unicodedata.normalize("NFKD", text)
    return "".join(each if " " <= each <= "~" else "?" for each in letters if not unicodedata.combining(each))
