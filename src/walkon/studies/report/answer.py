"""The report's first screen: who is kept out, by what, and what to do about it."""

from collections import defaultdict
from collections.abc import Iterator

from walkon.studies.report.digest import STOPPING, Digest, Issue
from walkon.studies.report.gazetteer import room_name
from walkon.studies.report.markup import Content, Html, aside, bullets, joined, link, paragraph, small, tag
from walkon.studies.report.wording import AUDIT, counted, distance, listed, money, percent, sentence
from walkon.studies.results import SERVED, Results, Row

_MOST = 4  # items under one heading
_LONG_DETOUR, _FAR_ROUND = 10.0, 50.0  # metres that earn a line, and the headline


def answer(digest: Digest) -> Html:
    parts = {
        "Who": bullets(_who(digest)),
        "In the way": _issues(digest, digest.issues),
        "Do first": _first(digest),
        "Left after that": _left(digest),
        "Shut to all": _shut(digest),
        "Measure": _to_measure(digest),
        "The code": _code(digest),
        "In a fire": _fire(digest),
        "Not worked out": bullets(digest.results.failures[:_MOST]),
    }
    entries = (tag("div", tag("dt", name), tag("dd", words)) for name, words in parts.items() if words)
    heading = tag("h2", _headline(digest), id="answer")
    content = heading, tag("dl", _figures(digest), css="figures"), tag("dl", entries, css="brief"), aside(AUDIT)
    return tag("section", content, css="answer", aria_labelledby="answer")


def _headline(digest: Digest) -> str:
    results = digest.results
    journeys = "the journey" if len(results.itinerary) == 1 else "every journey"

    def those(*verdicts: str) -> str:
        return _some(results, {row.person for row in results.journeys if row.verdict in verdicts})

    if stopped := those(*STOPPING):
        some = journeys if len(results.itinerary) == 1 else "some journeys"
        all_of_them = all(row.verdict in STOPPING for row in results.journeys) and len(results.itinerary) > 1
        return f"{stopped} cannot make {'any of the journeys' if all_of_them else some} by themselves."
    if going_round := {row.person for row in results.journeys if row.avoided and (row.detour or 0.0) >= _FAR_ROUND}:
        longest = distance(max(row.detour or 0.0 for row in results.journeys))
        doubt = " The file says too little to be sure of that way." * any(
            row.verdict == "unknown" and row.person in going_round for row in results.journeys
        )
        return f"{_some(results, going_round)} must go up to {longest} out of their way.{doubt}"
    if doubtful := those("unknown"):
        return f"Nobody is known to be kept out, but the file says too little to be sure for {doubtful}."
    if strained := those("difficult"):
        return f"Everybody makes {journeys} without help, but it is difficult for {strained}."
    return f"Everybody studied makes {journeys} without help."


def _some(results: Results, names: set[str]) -> str:
    if names and len(results.people) == 1:
        return f"“{results.people[0].id}”"
    return f"{len(names)} of {len(results.people)} people" if names else ""


def _figures(digest: Digest) -> Iterator[Html]:
    results = digest.results
    unknown = digest.share(row for row in results.journeys if row.verdict == "unknown")
    doubt = small(f"and {percent(unknown)} unknown") if unknown else None
    figures: dict[str, Content] = {"Journeys made without help": (percent(digest.served(results.journeys)), doubt)}
    for best in results.adaptations[:1]:
        unknown = digest.share(row for row in best.rows if row.verdict == "unknown")
        doubt = small(f"and {percent(unknown)} unknown") if unknown else None
        if best.shortened and digest.served(best.rows) <= digest.served(results.journeys) + 1e-9:
            saved = max((each.metres_before or 0.0) - (each.metres_after or 0.0) for each in best.shortened)
            figures |= {"The best changes save": (distance(saved), small("on one journey, at most"))}
        else:
            figures |= {"After the best changes": (percent(best.served), doubt)}
        figures |= {"Their estimated cost": money(best.cost, results.currency)}
    stopping = sum(issue.effect in STOPPING for issue in digest.issues)
    figures["Barriers"] = str(len(digest.issues)), small(f"{stopping} can stop somebody") if stopping else None
    return (tag("div", tag("dt", name), tag("dd", value)) for name, value in figures.items())


def _who(digest: Digest) -> Iterator[Content]:
    """Those who fare alike share a line."""
    alike: dict[str, list[str]] = defaultdict(list)
    for name in digest.worst_first:
        if words := _fate(digest, name, digest.by_person[name]):
            alike[words].append(name)
    for words, names in list(alike.items())[: _MOST + 1]:
        about = f" ({digest.people[names[0]].description})" * (len(names) == 1)
        yield tag("b", listed(names, _MOST)), f"{about}: {words}."
    if others := sum(map(len, list(alike.values())[_MOST + 1 :])):
        yield link("journeys", f"And {counted(others, 'other')}.")


def _fate(digest: Digest, person: str, rows: list[Row]) -> str:
    words = {
        "blocked": "blocked",
        "needs-help": "in need of help",
        "unknown": "verdict unknown",
        "difficult": "in difficulty",
    }
    parts = []
    for verdict, said in words.items():
        if count := sum(row.verdict == verdict for row in rows):
            parts.append(said + f" on {count} of {len(rows)} journeys" * (len(rows) > 1))
    if (detour := max(row.detour or 0.0 for row in rows)) >= _LONG_DETOUR:
        parts.insert(0, f"a detour of {'up to ' * (len(rows) > 1)}{distance(detour)}")
    storeys = next((list(each.storeys.values()) for each in digest.results.access if each.person == person), [])
    if any(each in STOPPING for each in storeys) and len(storeys) > 1:
        maybe = storeys.count("unknown")
        reached = f"{sum(each in SERVED for each in storeys)} of {len(storeys)} storeys within reach"
        parts.append(reached + f", and perhaps {maybe} more" * bool(maybe))
    return "; ".join(parts)


def _issues(digest: Digest, issues: list[Issue]) -> Html:
    items: list[Content] = [
        (link(issue.anchor, f"{issue.number}. {digest.label(issue.barrier)}"), where and f", {where}")
        for issue in issues[:_MOST]
        for where in [digest.names.where(issue.barrier.at)]
    ]
    more = len(issues) - len(items)
    return joined(map(paragraph, [*items, *[link("barriers", f"And {more} more")] * bool(more)]))


def _first(digest: Digest) -> Content:
    results = digest.results
    if not results.adaptations:
        return link("changes", "No change was found that fits and helps.") if results.unfitted else None
    changes = results.adaptations[0].changes
    items = [sentence(each.description) for each in changes[:_MOST]]
    items += [f"And {counted(len(changes) - _MOST, 'more change')}."] * (len(changes) > _MOST)
    return bullets(items), paragraph(link("change-1", "See before and after"))


def _left(digest: Digest) -> Content:
    """What still stops somebody."""
    rows = (row for best in digest.results.adaptations[:1] for row in best.rows)
    stopping = (digest.issue_of.get(each) for row in rows for each in row.barriers if each.effect in STOPPING)
    numbers = {issue.number for issue in stopping if issue}
    return _issues(digest, [issue for issue in digest.issues if issue.number in numbers])


def _shut(digest: Digest) -> Content:
    """No journey is chosen to a room that nobody gets into, so no barrier tells of it."""
    access, spaces = digest.results.access, digest.results.site.spaces
    shut = [space for space in spaces if {each.spaces.get(space.id) for each in access} == {"blocked"}]
    if not shut:
        return None
    return f"Nobody gets into {listed(list(map(room_name, shut)), _MOST)}. The file may lack a door or a floor there."


def _to_measure(digest: Digest) -> Content:
    if not (survey := digest.results.survey):
        return None
    return link(
        "survey", counted(len(survey), "figure")
    ), " that the file lacks or leaves in doubt could change a verdict."


def _code(digest: Digest) -> Content:
    if not digest.results.code:
        return None
    verdicts = list(digest.code_verdicts.values())
    words = {"fails": "not met", "unknown": "not known", "meets": "the measured rules are met"}
    parts = [
        said + f" on {verdicts.count(verdict)} of {len(verdicts)} journeys" * (len(verdicts) > 1)
        for verdict, said in words.items()
        if verdict in verdicts
    ]
    return link("code", digest.results.code), f": {'; '.join(parts)}."


def _fire(digest: Digest) -> Content:
    if not (leaving := digest.results.evacuation):
        return None
    if not leaving.refuges:
        return "With the lifts off, ", link("evacuation", "nobody is known to be trapped"), "."
    storeys = listed(digest.names.storey_name(each.storey) for each in leaving.refuges)
    return "With the lifts off, ", link("evacuation", "somebody cannot leave"), f" {storeys}."
