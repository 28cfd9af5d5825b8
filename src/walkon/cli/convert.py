"""`walkon convert`, and the options of every command that reads a body or a motion."""

from pathlib import Path
from typing import Annotated

import typer

from walkon.cli.messages import say
from walkon.cli.options import MapFile, number
from walkon.errors import InputError
from walkon.outputs import keep_inputs

ClipName = Annotated[
    str | None, typer.Option("--clip", metavar="NAME", help="One of the file's clips, by its name or number.")
]
SkeletonFile = Annotated[
    Path | None,
    typer.Option("--skeleton", metavar="FILE", readable=False, help="The .asf of an .amc, or the .sk of an .skm."),
]
Unit = Annotated[
    str | None, typer.Option("--unit", metavar="UNIT", help="INPUT's unit: m, cm, mm, in, or a number of metres.")
]
Up = Annotated[str | None, typer.Option("--up", metavar="AXIS", help="INPUT's up axis, such as y or z.")]
Forward = Annotated[str | None, typer.Option("--forward", metavar="AXIS", help="The way INPUT faces, such as -z.")]


def convert(
    source: Annotated[
        Path, typer.Argument(metavar="INPUT", readable=False, help="A body or motion, such as .glb, .x3d or .bvh.")
    ],
    outputs: Annotated[
        list[Path] | None,
        typer.Option(
            "-o",
            "--output",
            metavar="FILE",
            readable=False,
            help="A file to write: .glb, .bvh, .x3d, .x3dv, .wrl, .png, .mp4, .html, .mot or .c3d. May be repeated.",
        ),
    ] = None,
    motion: Annotated[
        Path | None, typer.Option("--motion", metavar="FILE", readable=False, help="A motion to put on the body.")
    ] = None,
    clip: ClipName = None,
    keep_names: Annotated[bool, typer.Option("--keep-names", help="Keep the file's names of joints.")] = False,
    loa: Annotated[
        int | None, typer.Option("--loa", metavar="N", min=0, max=4, help="Write this H-Anim level's joints.")
    ] = None,
    fps: Annotated[float | None, number("--fps", "N", "Frames a second. By default, the motion's own.")] = None,
    unit: Unit = None,
    up: Up = None,
    forward: Forward = None,
    map_file: MapFile = None,
    skeleton: SkeletonFile = None,
) -> None:
    """Convert a body or a motion, or put a motion on a body."""
    if not outputs:
        raise InputError("name a file to write, such as -o figure.glb")
    keep_inputs(outputs, (source, motion))

    import walkon.render  # noqa: F401  (It registers .mp4, .png and .html.)
    from walkon.cli.display import showing_progress
    from walkon.motion.mapping.overrides import read_overrides
    from walkon.scene import converting

    overrides = read_overrides(unit, up, forward, map_file)
    options = converting.Options(motion, skeleton, clip, overrides, keep_names, loa, fps)
    with showing_progress():
        seconds, notes = converting.convert(source, outputs, options)
    for note in dict.fromkeys(notes):
        say(f"Note: {note}")
    print(f"Wrote {', '.join(map(str, dict.fromkeys(outputs)))} ({f'{seconds:.1f} s' if seconds else 'one pose'}).")
