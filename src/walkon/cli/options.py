"""Options that several commands share."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from walkon.errors import InputError
from walkon.text import read_number


def number(flag: str, metavar: str, meaning: str) -> Any:
    """An option that takes a finite number."""
    return typer.Option(flag, metavar=metavar, help=meaning, parser=_number)


def _number(text: str | float) -> float:
    try:
        return read_number(str(text))
    except InputError as error:
        raise typer.BadParameter(error.cause) from None


Outputs = Annotated[
    list[Path] | None,
    typer.Option(
        "-o",
        "--output",
        metavar="FILE",
        readable=False,
        help="A file to write: .glb, .bvh, .x3d, .wrl, .jsonl, .xml, .bml, .png, .mp4, .html, .wav, .vtt, .srt, .mot "
        "or .c3d. May be repeated.",
    ),
]
Things = Annotated[
    list[str] | None,
    typer.Option("--thing", metavar="ID=X,Y,Z", help="A target for scripts to name, in metres. May be repeated."),
]
BodyFile = Annotated[
    Path | None,
    typer.Option("--body", metavar="FILE", readable=False, help="A humanoid, such as a .glb, .vrm, .x3d or .fbx file."),
]
MapFile = Annotated[
    Path | None,
    typer.Option("--map", metavar="FILE", readable=False, help="YAML that gives the body's joints, unit or axes."),
]
Fps = Annotated[float, number("--fps", "N", "Frames a second.")]


def read_body(body: Path | None, map_file: Path | None) -> dict[str, Path | None] | None:
    """The `body` argument of `Scene.add_person`."""
    if map_file and not body:
        raise InputError(f"--map {map_file} describes a body from a file; name that with --body")
    return {"file": body, "map": map_file} if body else None


def read_things(written: Sequence[str] | None) -> dict[str, tuple[float, ...]]:
    """The places of the `--thing` options, by id."""
    things: dict[str, tuple[float, ...]] = {}
    for each in written or ():
        name, _, place = (part.strip() for part in unicodedata.normalize("NFC", each).rpartition("="))
        numbers = place.strip("[]()").split("," if "," in place else None)
        if not name or len(numbers) not in (2, 3):
            hint = ", with decimal points and not commas" if len(numbers) > 3 else ""
            raise InputError(f"--thing {each}: write ID=X,Y,Z, or ID=X,Z on the ground{hint}, such as box=1,0.5,2")
        if name in things:
            raise InputError(f"--thing {each}: '{name}' is given twice")
        try:
            things[name] = tuple(map(read_number, numbers))
        except InputError as error:
            raise InputError(f"--thing {each}: {error.cause}") from None
    return things
