"""Tells somebody who gave a file to the wrong command which one takes it."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path


def redirection(arguments: Sequence[str], source: str) -> str | None:
    """For the input of a command that has refused it."""
    from walkon.formats import reading
    from walkon.formats.places import reading as places

    command, suffix = arguments[0], Path(source).suffix.lower()
    if not any(Path(word) == Path(source) and before[:1] != "-" for before, word in pairwise(arguments)):
        return None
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
