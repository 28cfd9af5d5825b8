"""A picture of a fuzzy cognitive map, and of its activations through time."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from walkon.arrays import Floats
from walkon.errors import InputError
from walkon.mind.maps import CognitiveMap
from walkon.outputs import check_writable, whole_file
from walkon.render.timeline import plain

_SIZE, _FINE, _ROW, _NAMES = 900, 2, 22, 170  # pixels; it is drawn finer and then shrunk
_FILLS = {"perceptive": "#dbeafe", "affordance": "#fde68a", "internal": "#e5e7eb", "motor": "#bbf7d0"}
_EXCITES, _INHIBITS, _INK = "#1f5fbf", "#c2410c", "#1d2430"
_BOX = np.array([62.0, 15.0])


def write_map(map: CognitiveMap, history: Floats | None, path: Path) -> None:
    if path.suffix.lower() != ".png":
        raise InputError("a picture of a map is a .png file", source=str(path))
    check_writable(path)
    height = _SIZE + (0 if history is None else _ROW * (len(map.concepts) + 2))
    image = Image.new("RGB", (_FINE * _SIZE, _FINE * height), "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(_FINE * 15)

    def text(at: Floats | tuple[float, float], words: str, anchor: str = "mm", color: str = _INK) -> None:
        pen.text(tuple(_FINE * np.array(at)), plain(words)[:60], color, font, anchor=anchor)

    turns = 2.0 * np.pi * np.arange(len(map.concepts)) / len(map.concepts)
    places = _SIZE * (0.5 + np.column_stack([0.41 * np.sin(turns), -0.39 * np.cos(turns)]))
    for (start, end), weight in zip(map._links, map._weights, strict=True):
        _arrow(pen, places[start], places[end], weight)
    for place, entry in zip(places, map._entries, strict=True):
        pen.rounded_rectangle([*_FINE * (place - _BOX), *_FINE * (place + _BOX)], 12, _FILLS[entry.kind], _INK)
        text(place, entry.id[:16])
    text((14, 18), "arrow: excites", "lm", _EXCITES)
    text((14, 40), "dot: inhibits", "lm", _INHIBITS)
    for number, (kind, fill) in enumerate(_FILLS.items()):
        pen.rectangle(
            [_FINE * each for each in (_SIZE - 120, 10 + 22 * number, _SIZE - 104, 26 + 22 * number)], fill, _INK
        )
        text((_SIZE - 96, 18 + 22 * number), kind, "lm")
    if history is not None:
        shades = np.where(history.T[..., None] > 0.0, (224, 160, 64), (61, 190, 243)) * np.abs(history.T[..., None])
        size = _FINE * (_SIZE - _NAMES - 14), _FINE * _ROW * len(map.concepts)
        strip = Image.fromarray((255 - shades).astype(np.uint8)).resize(size, Image.Resampling.NEAREST)
        image.paste(strip, (_FINE * _NAMES, _FINE * _SIZE))
        for number, name in enumerate(map.concepts):
            text((_NAMES - 8, _SIZE + _ROW * (number + 0.5)), name[:18], "rm")
        text((_NAMES, height - _ROW), f"{len(history)} steps, from left to right. Darker is more active.", "lm")
    with whole_file(path) as draft:
        image.reduce(_FINE).save(draft, format="PNG")


def _arrow(pen: ImageDraw.ImageDraw, start: Floats, end: Floats, weight: float) -> None:
    """It bows to its right, so that two between the same concepts stay apart."""
    way, share = end - start, np.linspace(0.0, 1.0, 80)[:, None]
    points = start + share * way + 0.3 * share * (1.0 - share) * (-way[1], way[0])
    if not way.any():
        points = start + 26.0 * np.hstack([np.sin(2 * np.pi * share), np.cos(2 * np.pi * share) - 1.0])
    outside = (np.abs(points - start) > _BOX).any(axis=1) & (np.abs(points - end) > _BOX + 4.0).any(axis=1)
    if len(points := _FINE * points[outside]) < 2:
        return
    color, tip = _EXCITES if weight >= 0.0 else _INHIBITS, points[-1]
    pen.line(points.ravel().tolist(), color, round(1 + 3 * min(abs(weight), 2.0)), "curve")
    back = 20.0 * (points[-2] - tip) / np.linalg.norm(points[-2] - tip)
    if weight >= 0.0:
        pen.polygon(
            [*tip, *(tip + back + 0.4 * back[::-1] * (1, -1)), *(tip + back - 0.4 * back[::-1] * (1, -1))], color
        )
    else:
        pen.ellipse([*(tip - 8), *(tip + 8)], color)
