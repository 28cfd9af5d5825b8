"""`walkon check`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from walkon.cli.messages import describe, say
from walkon.cli.options import Things, read_things


def check(
    sources: Annotated[
        list[Path],
        typer.Argument(metavar="INPUT...", readable=False, help="Scripts, and scenes, studies or other .yaml."),
    ],
    things: Things = None,
    outputs: Annotated[
        list[Path] | None,
        typer.Option(
            "-o",
            "--output",
            metavar="FILE",
            readable=False,
            help="For one input: its timeline (.png), its BML (.bml), or its feedback (.xml, .jsonl). May be repeated.",
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as one JSON document.")] = False,
) -> None:
    """Check scripts and scenes without performing them.

    The exit status is 1 if there are faults, and 2 if an input cannot be read. What is valid but is not performed by
    this version is a warning, and no fault.
    """
    places = read_things(things)

    from walkon.cli.findings import examine
    from walkon.cli.rehearsals import check_rehearsal_outputs, write_rehearsal

    check_rehearsal_outputs(outputs or (), sources)
    reports = []
    for source in sources:
        report, rehearsal = examine(source, places)
        reports.append(report)
        if outputs and rehearsal:
            write_rehearsal(rehearsal, outputs)
    for report in reports:
        if report.unreadable:
            say(f"walkon: {report.unreadable}")
        elif not as_json:
            lines = (describe(asdict(each), each.severity) for each in report.findings)
            print(*dict.fromkeys(lines), report.summary(), sep="\n")
    if as_json:
        inputs = [{"ok": report.ok, **asdict(report)} for report in reports]
        print(json.dumps({"ok": all(report.ok for report in reports), "inputs": inputs}, indent=2))
    raise typer.Exit(max(2 if report.unreadable else 0 if report.ok else 1 for report in reports))
