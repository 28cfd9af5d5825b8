"""Finds what is wrong with one file of a script or a scene."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from walkon.behavior.script import PARSING_FAILURE
from walkon.cli.inputs import ScriptFile, read_input
from walkon.cli.misdirected import redirection
from walkon.documents import is_yaml
from walkon.errors import InputError
from walkon.scene.findings import Finding, Rehearsal, findings_of
from walkon.text import read_text

_NUMBER = re.compile(r"[+-]?[0-9.]+(e[+-]?[0-9]+)?", re.IGNORECASE)
_TARGETS = ("target", "facing", "sbm:attach-pawn")


@dataclass(frozen=True, slots=True)
class Report:
    path: str
    findings: tuple[Finding, ...] = ()
    unreadable: str | None = None  # why the file could not be examined

    @property
    def ok(self) -> bool:
        return not self.unreadable and all(each.severity == "warning" for each in self.findings)

    def summary(self) -> str:
        faults = sum(each.severity == "error" for each in self.findings)
        warnings = len(self.findings) - faults
        return f"{self.path}: {_count(faults, 'fault')}" + (f", {_count(warnings, 'warning')}" if warnings else "")


def _count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'' if number == 1 else 's'}"


def examine(path: Path, things: Mapping[str, Sequence[float]]) -> tuple[Report, Rehearsal | None]:
    """Read the file and plan its scripts."""
    if advice := redirection(("check", str(path)), str(path)):
        return Report(str(path), unreadable=advice), None
    try:
        read_text(path)
    except InputError as error:
        return Report(str(path), unreadable=str(error)), None
    try:
        if is_yaml(path):
            from walkon.cli.stored import format_of, notes_on  # It loads every reader, and a script needs none.

            if (format := format_of(path)) != "scene":
                notes = (Finding("warning", "RIG", note, str(path), None) for note in notes_on(path, format))
                return Report(str(path), tuple(notes)), Rehearsal()
        file = read_input(path)
        guessed = stand_ins(file) if isinstance(file, ScriptFile) and not things else {}
        director = file.build(things=things or guessed)._director
        rehearsal = Rehearsal(director.pending(), director.play_out())
    except InputError as error:
        if things and error.source is None:
            raise  # The options are at fault, not the file.
        finding = Finding("error", PARSING_FAILURE, error.cause, error.source or str(path), error.line)
        return Report(str(path), (finding,)), None
    return Report(str(path), findings_of(rehearsal, bool(guessed))), rehearsal


def stand_ins(file: ScriptFile) -> dict[str, tuple[float, ...]]:
    """A thing for each name that the script aims at, in a fan before the person, so that timing can be checked."""
    behaviors = (each for blocks in file.scripts.values() for block in blocks for each in block.behaviors)
    aimed = (each for each in behaviors if not each.kind.startswith("bmla:"))
    targets = {each.attributes.get(key, "") for each in aimed for key in _TARGETS}
    names = {name for target in targets for name in _names_in(target)}
    ordered = sorted(name for name in names if name.partition(":")[0] not in file.scripts and name not in file.scripts)
    angles = ((number + 0.5) / len(ordered) - 0.5 for number in range(len(ordered)))
    return {name: (2 * math.sin(angle), 1.3, 2 * math.cos(angle)) for name, angle in zip(ordered, angles, strict=True)}


def _names_in(target: str) -> list[str]:
    """A target is one name, or else coordinates, which waypoints mix with names."""
    words = target.replace(",", " ").split()
    numbers = {word for word in words if _NUMBER.fullmatch(word)}
    if len(words) > 1 and sum(word in numbers for word in words) > 1:
        return [word for word in words if word not in numbers]
    return [target] if target and not _NUMBER.fullmatch(target) else []
