"""Finds the recording that a behaviour names, and reads the side file in which SmartBody keeps its timing."""

import os
from collections.abc import Iterator
from pathlib import Path

from walkon.behavior import markup
from walkon.behavior.acts.attributes import Attributes, as_number
from walkon.behavior.script import Element
from walkon.speech.sound import LONGEST, SUFFIXES
from walkon.speech.spoken import Phone
from walkon.speech.visemes import symbol_of
from walkon.text import read_text

AUDIO_TYPES = tuple(
    f"audio/{name}" for name in ("x-wav", "wav", "wave", "vnd.wave", "ogg", "flac", "mpeg", "mp3", "aiff", "x-aiff")
)
_NAMING = ("ref", "src", "href", "url", "file")


def named_in(description: Element) -> str | None:
    """`<file ref="hello"/>`, under whatever prefix, or the name as the description's text."""
    elements = (description, *_descendants(description))
    name = next((element.attributes[key] for element in elements for key in _NAMING if key in element.attributes), None)
    return name or "".join(item for item in description.content if isinstance(item, str)).strip() or None


def find_file(attributes: Attributes, reference: str, suffixes: tuple[str, ...] = SUFFIXES) -> Path | None:
    """The suffix may be left out, and letter case does not matter."""
    path = attributes.file(reference)
    stem = path.stem if path.suffix.lower() in SUFFIXES else path.name
    names = [*([path.name] if suffixes is SUFFIXES else []), *(stem + suffix for suffix in suffixes)]
    folder = Path(reference.replace("\\", "/")).parent
    return next(filter(os.path.isfile, (attributes.file(str(folder / name)) for name in names)), None)


def read_side_file(path: Path) -> tuple[Element | None, tuple[Phone, ...]]:
    """Its <text>, whose marks have times, and the phones that its <lips> stand for."""
    elements = list(_descendants(markup.parse(read_text(path), str(path))))
    phones = []
    for lips in (element.attributes for element in elements if element.name == "lips"):
        start, end = (as_number(lips.get(key, "")) for key in ("start", "end"))
        strength = as_number(lips.get("articulation", ""))
        symbol = symbol_of(lips.get("viseme", ""))
        if symbol and start is not None and end is not None and 0.0 <= start <= end <= LONGEST:
            phones.append(
                Phone(symbol, start, end, end - start > 0.09, 1.0 if strength is None else min(abs(strength), 1.0))
            )
    text = next((element for element in elements if element.name == "text"), None)
    return text, tuple(sorted(phones, key=lambda phone: phone.start))


def _descendants(element: Element) -> Iterator[Element]:
    for child in element.children:
        yield child
        yield from _descendants(child)
