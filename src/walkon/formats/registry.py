"""Finds the writer of a take by a file's suffix."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, TypeAlias

from walkon.errors import InputError, suggest
from walkon.outputs import check_writable, explaining, staged

if TYPE_CHECKING:
    from walkon.motion.take import Take

Writer: TypeAlias = Callable[["Take", Path], None]
PathLike: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True, slots=True)
class _Format:
    writer: str
    one_person: bool
    of_people: bool
    requirement: str | None


_formats: dict[str, _Format] = {}


def register_writer(
    suffix: str, writer: str, *, one_person: bool = False, of_people: bool = False, requirement: str | None = None
) -> None:
    """Enter a `Writer` under a suffix such as ".glb". It is named as "module:function" and imported on first use.

    `requirement` names a function of no arguments that raises InputError if this installation cannot write the format.
    """
    _formats[suffix.lower()] = _Format(writer, one_person, of_people, requirement)


def suffixes() -> tuple[str, ...]:
    """Every suffix that can be written."""
    return tuple(sorted(_formats))


def check_outputs(paths: Iterable[PathLike], people: int) -> None:
    """Raise InputError if a take of so many people could not be written to every path. Call it before long work."""
    for path in map(Path, paths):
        check_writable(path)
        entry = _format_of(path)
        if (entry.one_person or entry.of_people) and not people:
            raise InputError(f"a {path.suffix.lower()} file holds people, and there is nobody.", source=str(path))
        if entry.one_person and people > 1:
            cause = (
                f"a {path.suffix.lower()} file holds one person, and there are {people}. A .glb file holds them all."
            )
            raise InputError(cause, source=str(path))
        if entry.requirement:
            resolve_name(entry.requirement)()


def write(take: "Take", paths: Iterable[PathLike]) -> None:
    """Write the take to every path, or else to none. Missing folders are made."""
    write_each(dict.fromkeys(map(Path, paths), take))


def write_each(takes: Mapping[Path, "Take"]) -> None:
    """The same, with a take of its own for each path."""
    for path, take in takes.items():
        check_outputs([path], len(take.actors))
    with staged(list(takes)) as drafts:
        for (path, take), draft in zip(takes.items(), drafts, strict=True):
            writer: Writer = resolve_name(_format_of(path).writer)
            with explaining(path):
                writer(take, draft)


def _format_of(path: Path) -> _Format:
    if entry := _formats.get(path.suffix.lower()):
        return entry
    if not path.suffix:
        raise InputError(f"an output needs a suffix to pick its format: {', '.join(suffixes())}.", source=str(path))
    raise InputError(f"walkon writes no '{path.suffix}' files. {suggest(path.suffix, suffixes())}", source=str(path))


register_writer(".glb", "walkon.formats.glb:write_glb")
register_writer(".bvh", "walkon.formats.bvh:write_bvh", one_person=True)
register_writer(".x3d", "walkon.formats.x3d.writer:write_x3d", of_people=True)
register_writer(".x3dv", "walkon.formats.x3d.writer:write_x3dv", of_people=True)
register_writer(".wrl", "walkon.formats.x3d.writer:write_wrl", of_people=True)
register_writer(".xml", "walkon.formats.feedback:write_feedback")
register_writer(".jsonl", "walkon.formats.jsonl:write_jsonl")
register_writer(".wav", "walkon.formats.wav:write_wav")
register_writer(".vtt", "walkon.formats.subtitles:write_vtt")
register_writer(".srt", "walkon.formats.subtitles:write_srt")
