"""`walkon gait`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from walkon.cli.convert import ClipName, SkeletonFile
from walkon.cli.messages import say
from walkon.errors import InputError
from walkon.outputs import check_writable, explaining, keep_inputs, staged


def gait(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="INPUT",
            readable=False,
            help="A walk: a motion such as .glb or .bvh, or .c3d, .trc, .mot, .sto or .csv.",
        ),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print all the results as one JSON document.")] = False,
    outputs: Annotated[
        list[Path] | None,
        typer.Option(
            "-o", "--output", metavar="FILE", readable=False, help="A report (.html) or the results (.json) to write."
        ),
    ] = None,
    profile: Annotated[
        Path | None,
        typer.Option("--fit", metavar="PROFILE.yaml", readable=False, help="Write the deficits nearest to the walk."),
    ] = None,
    person: Annotated[
        str | None,
        typer.Option("--person", "--group", metavar="ID", help="Whose walk, or which group of curves, among several."),
    ] = None,
    clip: ClipName = None,
    skeleton: SkeletonFile = None,
) -> None:
    """Measure a walk as a gait laboratory does."""
    paths = list(dict.fromkeys(outputs or ()))
    for path in paths:
        _check_output(path, source, (".html", ".json"))
    if profile:
        _check_output(profile, source, (".yaml", ".yml"))
        paths.append(profile)

    from walkon.cli.display import showing_progress
    from walkon.cli.measured import analyse_file, fit_file
    from walkon.gait.lab.results import results
    from walkon.render.report import headlines, report_html

    with showing_progress():
        analysis = analyse_file(source, person, clip, skeleton)
        fitted = fit_file(source, analysis) if profile else ""
    document = json.dumps(results(analysis), allow_nan=False)
    with staged(paths) as drafts:
        for path, draft in zip(paths, drafts, strict=True):
            text = fitted if path is profile else document + "\n"
            text = report_html(analysis, source.name) if path.suffix.lower() == ".html" else text
            with explaining(path):
                draft.write_text(text, encoding="utf-8", errors="replace", newline="\n")
    if as_json:
        print(document)
    else:
        lines = [f"{title:<20}{value:>6} {unit}" for title, (value, unit) in headlines(analysis).items() if unit]
        lines += [
            f"{name.replace('_', ' ').capitalize():<20}{ratio:6.2f} left / right"
            for name, ratio in analysis.symmetry.items()
        ]
        print(*lines, *(f"Note: {note}" for note in analysis.notes), sep="\n")
    if paths:
        (say if as_json else print)(f"Wrote {', '.join(map(str, paths))}.")


def _check_output(path: Path, source: Path, suffixes: tuple[str, ...]) -> None:
    if path.suffix.lower() not in suffixes:
        raise InputError(f"this output must end in {' or '.join(suffixes)}", source=str(path))
    keep_inputs([path], [source])
    check_writable(path)
