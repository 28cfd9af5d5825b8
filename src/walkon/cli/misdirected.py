"""Tells somebody who gave a file to the wrong command which one takes it."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from walkon.errors import InputError


def redirection(arguments: Sequence[str], source: str) -> str | None:
    """For the input of a command that has refused it."""
    from walkon.documents import is_yaml
    from walkon.formats import reading
    from walkon.formats.places import reading as places

    command, suffix = arguments[0], Path(source).suffix.lower()
    if not any(Path(word) == Path(source) and before[:1] != "-" for before, word in pairwise(arguments)):
        return None
    if is_yaml(source):
        return _for_yaml(command, source)
    # What the file is, the commands that take it, and what to try.
    kinds = (
        (reading.SUFFIXES, "a body or a motion", "convert gait rig", "'walkon convert', or give a body as --body"),
        (places.SUFFIXES, "a place", "study", "'walkon study', or name it as a scene's place"),
        ((".c3d", ".trc", ".mot", ".sto"), "a measured walk", "gait", "'walkon gait'"),
        ((".bml", ".fml"), "a script", "run check serve console", "'walkon run'"),
    )
    for suffixes, what, takers, advice in kinds:
        if suffix in suffixes and command not in ("inspect", "example", *takers.split()) and Path(source).is_file():
            return f"{source}: this is {what}, which 'walkon {command}' does not take. Try {advice}."
    return None


def _for_yaml(command: str, source: str) -> str | None:
    if command not in ("run", "serve", "console", "study"):
        return None
    from walkon.cli.stored import format_of
    from walkon.documents import Document

    try:
        format, document = format_of(Path(source)), Document(source)
    except InputError:
        return None
    if command == "study" and (document.has("place") or format in ("study", "place")):
        return None
    if format == "study" and not document.has("journeys"):
        return None  # It may be a scene that has nobody in it yet, or a mistyped key.
    advice = {
        "scene": "'walkon run'" if command == "study" else None,
        "study": "'walkon study'",
        "gait": "'walkon walk --gait'",
        "puppet": "'walkon convert'",
    }.get(format, "naming it in a scene or a study")
    return advice and f"{source}: this is a {format} file, which 'walkon {command}' does not take. Try {advice}."
