"""The report as one page, which needs no server and no network."""

import base64
import hashlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from walkon.studies.report import timing
from walkon.studies.report.answer import answer
from walkon.studies.report.barriers import barriers
from walkon.studies.report.changes import changes
from walkon.studies.report.compliance import compliance, survey
from walkon.studies.report.digest import Digest
from walkon.studies.report.heat import heat
from walkon.studies.report.journeys import journeys, verdicts
from walkon.studies.report.markup import Content, Html, aside, bullets, joined, link, paragraph, separated, table, tag
from walkon.studies.report.plans import Plans
from walkon.studies.report.replays import Replays, replays_of
from walkon.studies.report.wording import AUDIT, counted, figure, percent

_HERE = Path(__file__).parent


def page(digest: Digest, files: Sequence[str], *, replays: bool) -> str:
    results, plans = digest.results, Plans(digest)
    shown = replays_of(digest) if replays else Replays()
    parts = {
        ("journeys", "Who can go where"): journeys(digest, plans),
        ("barriers", "Barriers"): barriers(digest, plans, shown.figures),
        ("changes", "What to change"): changes(digest, plans),
        ("variants", "Your variants"): _variants(digest),
        ("survey", "What to measure"): survey(digest, plans),
        ("code", "The code"): compliance(digest, plans),
        ("heat", "Heat maps"): heat(digest, plans),
        ("visits", "A first visit"): timing.visits(digest),
        ("crowds", "In a crowd"): timing.crowds(digest),
        ("crossings", "Crossings"): timing.crossings(digest),
        ("evacuation", "Evacuation"): timing.evacuation(digest, plans),
        ("about", "About this study"): _about(digest, files),
    }
    sections = {key: content for key, part in parts.items() if (content := joined(part))}
    size = f"{counted(len(results.itinerary), 'journey')} by {counted(len(results.people), 'person', 'people')}"
    script = (_HERE / "report.js").read_text(encoding="utf-8")
    head = (
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_policy(script, shown.player)),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"Access study of {digest.place}"),
        tag("link", rel="icon", href="data:,"),
        tag("style", Html((_HERE / "report.css").read_text(encoding="utf-8"))),
    )
    main = (
        answer(digest),
        tag("nav", bullets(link(*key) for key in sections), aria_label="Contents"),
        (
            tag("section", tag("h2", title, id=name), own, aria_labelledby=name)
            for (name, title), own in sections.items()
        ),
    )
    body = (
        tag("header", tag("h1", f"Access study of {digest.place}"), aside(size)),
        tag("main", main),
        tag("footer", paragraph(AUDIT)),
        plans.definitions(),
        shown.scripts(),
        tag("script", Html(script)),
    )
    return f"<!doctype html>\n{tag('html', tag('head', head), tag('body', body), lang='en')}\n"


def _policy(script: str, player: str) -> str:
    """No script runs but these, and nothing is fetched. A frame inherits the policy, so the player's is named too."""
    digests = (hashlib.sha256(each.encode()) for each in (script, *re.findall(r"(?s)<script>(.*?)</script>", player)))
    allowed = " ".join(f"'sha256-{base64.b64encode(each.digest()).decode()}'" for each in digests)
    return f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; img-src data:; base-uri 'none'"


def _variants(digest: Digest) -> Iterator[Content]:
    today = percent(digest.served(digest.results.journeys))
    for each in digest.results.variants:
        yield tag("h3", each.id)
        yield paragraph(
            f"{percent(digest.served(each.journeys))} of journeys are made without help, against {today} today."
        )
        yield verdicts(digest, f"Verdicts in “{each.id}”", each.journeys)
        if each.evacuation:
            yield timing.escapes(digest, each.evacuation, f"Leaving “{each.id}” with the lifts off")


def _about(digest: Digest, files: Sequence[str]) -> Iterator[Content]:
    results = digest.results
    lines = (
        (
            *(each.id, each.description, percent(each.share), f"{each.traveller.speed:.2f}\xa0m/s"),
            *(figure(round(each.traveller.least_width, 2), "m"), figure(round(each.traveller.highest_step, 3), "m")),
            *(figure(each.traveller.steepest, "slope"), "Yes" if each.traveller.stairs_up else "No"),
        )
        for each in results.people
    )
    titles = "Person", "Description", "Share", "Speed", "Least width", "Highest step", "Steepest slope", "Stairs"
    yield table("The people, as walkon models them", titles, lines, most=12, css="matrix")
    yield aside("Percentages weigh each person by their share, and each journey by its weight. Real people differ.")
    for title, notes in (("What was assumed", results.notes), ("What walkon failed to work out", results.failures)):
        yield (tag("h3", title), bullets(notes)) if notes else None
    yield tag("h3", "To repeat it")
    made = f"walkon {results.version} made this from {results.name}, with seed {results.seed}. The input's hash is "
    yield paragraph(made, tag("code", results.input_hash), ".")
    yield paragraph("Beside this page are ", separated(tag("a", name, href=name) for name in files), ".")
