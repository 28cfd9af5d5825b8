"""A study's folder: the report, the results, and the same findings for spreadsheets, maps and BIM tools."""

from collections.abc import Callable, Sequence
from pathlib import Path

from walkon.outputs import check_writable, explaining, keep_inputs, staged
from walkon.studies.report import spreadsheets
from walkon.studies.report.bcf import bcf
from walkon.studies.report.digest import Digest
from walkon.studies.report.geojson import geojson
from walkon.studies.report.page import page
from walkon.studies.results import Results

_REPORT = "report.html"
# Every study writes every one, even if it is empty, so that none is left over from an earlier study.
_BESIDE_IT: dict[str, Callable[[Digest], bytes]] = {
    "results.json": lambda digest: digest.results.to_json().encode(errors="replace"),
    "journeys.csv": spreadsheets.journeys,
    "barriers.csv": spreadsheets.barriers,
    "adaptations.csv": spreadsheets.adaptations,
    "code.csv": spreadsheets.code,
    "survey.csv": spreadsheets.survey,
    "findings.geojson": geojson,
    "findings.bcf": bcf,
}


def check_folder(folder: Path, inputs: Sequence[Path] = ()) -> None:
    """Raise InputError unless a study can be written there."""
    for name in (_REPORT, *_BESIDE_IT):
        check_writable(path := folder / name)
        keep_inputs([path], inputs)


def write_report(results: Results, folder: Path, *, replays: bool = True) -> None:
    """Write all the files, or none."""
    digest = Digest(results)
    contents = {folder / name: make(digest) for name, make in _BESIDE_IT.items()}
    contents[folder / _REPORT] = page(digest, list(_BESIDE_IT), replays=replays).encode()
    with staged(list(contents)) as drafts:
        for draft, (path, content) in zip(drafts, contents.items(), strict=True):
            with explaining(path):
                draft.write_bytes(content)
