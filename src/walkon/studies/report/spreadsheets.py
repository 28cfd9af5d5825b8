"""The findings as CSV. Figures are numbers, and no text can be taken for a formula."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import TypeAlias, cast

from walkon.geometry.rigid import Vec
from walkon.studies.report.digest import Digest
from walkon.studies.report.markup import printable
from walkon.studies.report.wording import dimensions, margin, unit_of
from walkon.studies.results import Unknown, plain

_Cell: TypeAlias = str | float | Decimal | None
_FORMULA = tuple("=+-@\uff1d\uff0b\uff0d\uff20")  # the last four are their full-width forms
_PLACE = "element storey near x y level"


def journeys(digest: Digest) -> bytes:
    def cells() -> Iterable[Sequence[_Cell]]:
        for variant, rows in (("", digest.results.journeys), *((v.id, v.journeys) for v in digest.results.variants)):
            for row in rows:
                person, crowd = digest.people[row.person], row.crowd
                yield (
                    *(row.journey, row.person, person.description, person.share, variant, row.verdict),
                    *(row.code_verdict, row.seconds, row.metres, row.detour, row.rests),
                    *(len(row.barriers), len(row.avoided)),
                    *((crowd.delay_median, crowd.delay_95) if crowd else (None, None)),
                )

    titles = (
        "journey person description share variant verdict code_verdict seconds metres detour rests barriers avoided"
    )
    return _table(f"{titles} delay_median delay_95", cells())


def barriers(digest: Digest) -> bytes:
    def cells() -> Iterable[Sequence[_Cell]]:
        for row in digest.results.journeys:
            for met, effect in (
                *((each, each.effect) for each in row.barriers),
                *((e, "avoided") for e in row.avoided),
            ):
                issue = digest.issue_of.get(met)
                yield (
                    *(issue.number if issue else None, row.journey, row.person, effect, met.kind),
                    *(digest.names.thing(met.element), met.rule, met.measured, met.required, margin(met)),
                    *(unit_of(met), met.source, *_place(digest, met.element, met.at)),
                )

    return _table(f"barrier journey person effect kind at rule measured required margin unit source {_PLACE}", cells())


def adaptations(digest: Digest) -> bytes:
    cells = (
        (
            *(rank, each.cost, each.served, len(each.verdicts), change.kind, change.description),
            *(dimensions(change.dimensions), change.cost, digest.results.currency),
            *_place(digest, change.element, change.at),
        )
        for rank, each in enumerate(digest.results.adaptations, 1)
        for change in each.changes
    )
    return _table(f"rank set_cost served verdicts_changed kind change dimensions cost currency {_PLACE}", cells)


def code(digest: Digest) -> bytes:
    cells = (
        (
            *(
                breach.label,
                found.verdict,
                "yes" if breach.bypassed else "no",
                found.clause,
                "yes" if found.checked else "no",
                found.rule,
            ),
            *(found.measured, found.required, unit_of(found), found.source),
            *_place(digest, found.element, found.at),
        )
        for breach in digest.breaches
        for found in [breach.finding]
    )
    return _table(
        f"finding verdict other_route_meets clause checked_against_text rule measured required unit source {_PLACE}",
        cells,
    )


def survey(digest: Digest) -> bytes:
    cells = (
        (
            *(label, each.rule, digest.names.thing(each.element), each.measured, each.source, each.required),
            *(unit_of(each), len(each.people), len(each.journeys), *_place(digest, each.element, each.at), None),
            _amendment(digest, each),
        )
        for label, own in digest.survey.items()
        for each in own
    )
    return _table(
        f"item measure of in_file source required unit people journeys {_PLACE} on_site enter_under_place", cells
    )


def _amendment(digest: Digest, unknown: Unknown) -> str | None:
    """What to write beside the place's file, once the figure has been measured."""
    site = digest.results.site
    keys = (
        ("doors", site.doors, {"width": "width", "step": "threshold"}),
        ("lifts", site.lifts, {"turning": "car_depth"}),
        ("nodes", site.junctions, {"width": "width", "step": "height"}),
        ("ways", site.ways, {"width": "width", "slope": "slope"}),
    )
    for name, parts, by_kind in keys:
        if unknown.kind in by_kind and any(part.id == unknown.element for part in parts):
            return f"{name}: [{{id: {json.dumps(unknown.element)}, {by_kind[unknown.kind]}: FIGURE}}]"
    return None


def _place(digest: Digest, element: str, at: Vec) -> tuple[_Cell, ...]:
    names = digest.names
    x, y = (Decimal(f"{each:z.7f}".rstrip("0")) for each in names.in_file(at))  # degrees need seven places
    return element, names.sheet_at(at[1]).name, names.near(at), x, y, at[1]


def _table(titles: str, rows: Iterable[Sequence[_Cell]]) -> bytes:
    """All text is quoted, for programs that split at semicolons. Excel needs the byte order mark."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([titles.split(), *(map(_cell, row) for row in rows)])
    return text.getvalue().encode("utf-8-sig")


def _cell(value: _Cell) -> _Cell:
    if not isinstance(value, str):
        return cast(_Cell, plain(value))
    # Where the list separator is a semicolon, a spreadsheet starts a cell after one, even inside quotes.
    parts = " ".join(printable(value).split()).split(";")
    return ";".join("'" * part.lstrip(' "').startswith(_FORMULA) + part for part in parts)
