"""`walkon console`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from walkon.cli.options import BodyFile, Fps, MapFile, Outputs, Things, read_body, read_things
from walkon.outputs import keep_inputs


def console(
    source: Annotated[
        Path | None, typer.Argument(metavar="SCENE", readable=False, help="By default, one person at the origin.")
    ] = None,
    outputs: Outputs = None,
    things: Things = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Replaces the scene's seed.")] = None,
    fps: Fps = 30,
    body: BodyFile = None,
    map_file: MapFile = None,
) -> None:
    """Command a scene's people at a prompt, or from a pipe.

    It takes Select, Act, Sense and HELP, plain commands such as 'Ana, walk to the door', and BML. From a pipe, each
    command runs to its end before the next.
    """
    places, own_body, paths = read_things(things), read_body(body, map_file), outputs or []

    import walkon.render  # noqa: F401  (It registers .mp4, .png and .html.)
    from walkon.cli.display import showing_progress
    from walkon.cli.inputs import read_input
    from walkon.cli.sitting import Sitting, run_piped
    from walkon.formats.registry import check_outputs
    from walkon.scene.scene import Scene

    file = read_input(source) if source else None
    keep_inputs(paths, [*(file.paths if file else ()), *filter(None, (body, map_file))])
    check_outputs(paths, len(file.scripts) if file else 1)
    typed = sys.stdin is not None and sys.stdin.isatty()
    with showing_progress():
        scene = file.build(seed, places, own_body) if file else Scene(seed or 0)
        if not file:
            for name, at in places.items():
                scene.add_thing(name, at)
            scene.add_person("person", body=own_body)
        sitting = Sitting(scene, fps, records=bool(paths))
        if not typed:
            run_piped(sitting)
    if typed:
        from walkon.cli.prompt import run_typed

        run_typed(sitting)
    if paths:
        with showing_progress():
            recording = sitting.recording()
            recording.save(*paths)
        print(f"Wrote {', '.join(map(str, dict.fromkeys(paths)))} ({recording.seconds:.1f} s).")
