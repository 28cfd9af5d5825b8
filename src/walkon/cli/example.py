"""`walkon example`."""

import json
import sys
from collections import Counter
from contextlib import nullcontext, redirect_stdout
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any

import typer

from walkon.cli.options import BodyFile, Fps, MapFile, Outputs, read_body
from walkon.errors import InputError, suggest
from walkon.examples.catalogue import EXPERIMENTS, FILES, MEASURES, Order, about
from walkon.outputs import keep_inputs


def example(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="With none, the examples are listed.")] = None,
    outputs: Outputs = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON document.")] = False,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Replaces the scene's seed.")] = None,
    fps: Fps = 30,
    body: BodyFile = None,
    map_file: MapFile = None,
    source: Annotated[
        Path | None,
        typer.Option("--input", metavar="FILE", readable=False, help="Your own yacht's log, or your own video."),
    ] = None,
    seeds: Annotated[
        int | None, typer.Option(metavar="N", min=2, max=1000, help="How many seas the helmsman is tried on.")
    ] = None,
) -> None:
    """List or run the built-in examples.

    By default one is performed into NAME.html and NAME.mp4. With -o NAME.yaml, its file is copied for you to change.
    """
    if name is None:
        listed = [{"name": name, "about": about(name)} for name in FILES]
        lines = (f"{each['name']:14} {each['about']}" for each in listed)
        print(json.dumps({"examples": listed}, indent=2) if as_json else "\n".join(lines))
        return
    if (name := name.lower()) not in FILES:
        raise InputError(f"there is no example '{name}'. {suggest(name, FILES)}")
    unused = {"--body": body} if name in EXPERIMENTS else {"--input": source, "--seeds": seeds}
    if given := [option for option, value in unused.items() if value]:
        raise InputError(f"the example '{name}' takes no {given[0]}")

    suffixes = (".mp4",) if source else (".html", ".mp4")
    paths = outputs or ([] if as_json else [Path(name + suffix) for suffix in suffixes])
    own_body, copies = read_body(body, map_file), [path for path in paths if path.suffix.lower() in (".yaml", ".yml")]
    order = Order([path for path in paths if path not in copies], as_json, seed, fps, source, seeds)
    keep_inputs(paths, (source, body))

    from walkon.outputs import staged

    with staged(copies) as drafts, redirect_stdout(sys.stderr) if as_json else nullcontext():
        for draft in drafts:
            draft.write_bytes(FILES[name].read_bytes())
        if order.outputs or as_json:
            measures = _experiment(name, order) if name in EXPERIMENTS else _scene(name, order, own_body)
    if as_json:
        print(json.dumps({"name": name, **measures}, indent=2))
    elif copies:
        print(f"Wrote {', '.join(map(str, copies))}.")


def _experiment(name: str, order: Order) -> dict[str, Any]:
    import walkon.render  # noqa: F401  (It registers .mp4, .png and .html.)
    from walkon.cli.display import showing_progress

    with showing_progress():
        measures: dict[str, Any] = resolve_name(EXPERIMENTS[name])(order)
    if order.outputs:
        print(f"Wrote {', '.join(map(str, dict.fromkeys(order.outputs)))}.")
    return measures


def _scene(name: str, order: Order, body: Any) -> dict[str, Any]:
    from walkon.cli.perform import perform
    from walkon.scene.file import SceneFile

    file = SceneFile(FILES[name])
    recording = perform(
        lambda: file.build(order.seed, None, body), order.outputs, people=len(file.scripts), fps=order.fps
    )
    counts = Counter(str(event["event"]) for event in recording.events)
    more = resolve_name(MEASURES[name])(recording) if name in MEASURES else {}
    effects = {
        each.id: {key: round(value, 4) for key, value in each.measures.items()} for each in recording._take.effects
    }
    # The first effect is what the example is about.
    more = {**next(iter(effects.values())), **more, "effects": effects} if effects else more
    return {"seconds": recording.seconds, "events": dict(sorted(counts.items())), **more}
