"""`walkon rig`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from walkon.cli.convert import Forward, Unit, Up
from walkon.cli.messages import say
from walkon.cli.options import number
from walkon.errors import InputError
from walkon.outputs import keep_inputs


def rig(
    source: Annotated[Path, typer.Argument(metavar="MESH", readable=False, help="An .obj, .ply, .stl or .glb file.")],
    outputs: Annotated[
        list[Path] | None,
        typer.Option(
            "-o",
            "--output",
            metavar="FILE",
            readable=False,
            help="A file to write: the body as .glb or .x3d, a picture, or its control rig as .yaml. May be repeated.",
        ),
    ] = None,
    hints: Annotated[
        Path | None, typer.Option("--hints", metavar="FILE", readable=False, help="YAML that places some joints.")
    ] = None,
    height: Annotated[float | None, number("--height", "H", "The body's height in metres.")] = None,
    unit: Unit = None,
    up: Up = None,
    forward: Forward = None,
    lint: Annotated[
        bool, typer.Option("--lint", help="Check a rigged body or a puppet instead. The exit status is 1 for faults.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print what was found as one JSON document.")] = False,
) -> None:
    """Fit a skeleton and skin weights to a plain mesh."""
    if lint and (outputs or hints or height):
        raise InputError("--lint changes nothing, so it takes no -o, --hints or --height")
    if not (outputs or lint or as_json):
        raise InputError("name a file to write, such as -o person.glb")
    keep_inputs(outputs or (), (source, hints))

    import walkon.render  # noqa: F401  (It registers .mp4, .png and .html.)
    from walkon.cli.display import showing_progress
    from walkon.motion.mapping.overrides import read_overrides
    from walkon.scene.rigging import lint_file, rig_mesh

    overrides = read_overrides(unit, up, forward)
    if lint:
        faults = lint_file(source, overrides)
        lines = [f"{source}: {fault}" for fault in faults or ["no faults"]]
        print(json.dumps({"file": str(source), "faults": faults}, indent=2) if as_json else "\n".join(lines))
        raise typer.Exit(int(bool(faults)))
    with showing_progress():
        found = rig_mesh(source, outputs or (), overrides, hints, height)
    for note in (*found["notes"], *(f"In doubt: {doubt}." for doubt in found["doubts"])):
        say(f"Note: {note}")
    written, (left, right) = ", ".join(map(str, dict.fromkeys(outputs or ()))), found["digits"]
    summary = f"{found['height']:.2f} m, {len(found['joints'])} joints, {left} and {right} digits"
    print(
        json.dumps(found, indent=2)
        if as_json
        else f"Wrote {written} ({summary}; confidence {found['confidence']:.0%})."
    )
