"""Carries a study out."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from importlib.metadata import version

from walkon.caches import source_stamp
from walkon.executor import Executor
from walkon.scene.travellers import traveller_from
from walkon.studies.adapting.ranking import adaptations_for
from walkon.studies.crowding import in_crowds
from walkon.studies.evacuation import evacuation_of
from walkon.studies.itinerary import with_shut_rooms
from walkon.studies.results import CodeVerdict, Density, Results, Row, Served, Variant
from walkon.studies.rows import access_of, code_verdict_of, rows_of, served_by, travellers
from walkon.studies.study import Study
from walkon.studies.survey import survey_of
from walkon.studies.visiting import visits_of
from walkon.world.site import Site

_PEOPLE_AT_ONCE = 16


def key_of(study: Study) -> str:
    """For its executor, which so resumes only what this very code began."""
    return hashlib.sha256(f"{study.digest()} {source_stamp(__name__)}".encode()).hexdigest()[:32]


def carried_out(study: Study, executor: Executor) -> Results:
    site, digest, notes = study.site, study.digest(), []
    calls = [partial(access_of, site, *each, study.journeys[0].start) for each in travellers(study.people)]
    access = executor.run("Finding who gets where", calls) if site.spaces or len(site.storeys) > 1 else []
    if study.journeys_chosen:
        study = replace(study, journeys=with_shut_rooms(site, study.journeys, access))
        notes.append("The journeys were chosen by walkon. Name those that matter in a study file.")
    if study.first_visits and site.ways:
        notes.append("First visits are not worked out on a map of streets.")
    alone = _rows(study, site, executor)
    adaptations, unfitted, more = (
        adaptations_for(study, alone, study.adapting, executor) if study.adapting else ((), (), ())
    )
    failures: list[str] = []
    versions: list[tuple[Variant, tuple[Density, ...]]] = []
    for name, own in (("", site), *study.variants.items()):
        rows, density = in_crowds(study, own, _rows(study, own, executor) if name else alone, executor)
        evacuation = evacuation_of(study, own, executor)
        versions.append((Variant(name, rows, _served(study, own, rows, executor), own, evacuation), density))
        failures += _failures(versions[-1][0])
    (found, density), *variants = versions
    return Results(
        name=study.name,
        version=version("walkon"),
        input_hash=digest,
        seed=study.seed,
        site=site,
        people=study.people,
        itinerary=study.journeys,
        journeys=found.journeys,
        served=found.served,
        access=tuple(access),
        adaptations=adaptations,
        unfitted=unfitted,
        survey=survey_of(alone, found.served, adaptations),
        variants=tuple(variant for variant, _ in variants),
        evacuation=found.evacuation,
        code=study.code.label if study.code else None,
        currency=study.adapting.currency if study.adapting else "EUR",
        crowd=study.crowd.count if study.crowd else 0,
        seeds=max(len(each.draws) if each else 0 for each in (study.crowd, study.evacuation)),
        failures=tuple(failures),
        notes=(*site.notes, *notes, *more),
        rules=study.code,
        density=density,
        visits=visits_of(study, alone, executor) if study.first_visits and not site.ways else (),
    )


def _rows(study: Study, site: Site, executor: Executor) -> Sequence[Row]:
    everybody = travellers(study.people)
    groups = [everybody[first : first + _PEOPLE_AT_ONCE] for first in range(0, len(everybody), _PEOPLE_AT_ONCE)]
    calls = [partial(rows_of, site, journey, group, study.code) for journey in study.journeys for group in groups]
    return [row for rows in executor.run("Making journeys", calls) for row in rows]


def _served(study: Study, site: Site, rows: Sequence[Row], executor: Executor) -> tuple[Served, ...]:
    """Where nobody has wheels, nobody may have taken the route that meets the code, so a wheelchair looks for it."""
    others: dict[str, CodeVerdict] = {}
    if study.code and not any(person.traveller.has_seat and person.traveller.wheeled for person in study.people):
        met, chair = {row.journey for row in rows if row.code_verdict == "meets"}, traveller_from(aid="wheelchair")
        calls = {
            each.id: partial(code_verdict_of, site, each, chair, study.code)
            for each in study.journeys
            if each.id not in met
        }
        others = dict(zip(calls, executor.run("Checking the code", list(calls.values())), strict=True))
    return served_by(rows, study.people, others)


def _failures(variant: Variant) -> list[str]:
    where = f" in the variant '{variant.id}'" if variant.id else ""
    failures = [
        f"The crowd simulation stalled in {row.crowd.stalls} of {row.crowd.seeds} seeds for '{row.person}' on "
        f"'{row.journey}'{where}. That is a failure of walkon, and says nothing of the place."
        for row in variant.journeys
        if row.crowd and row.crowd.stalls
    ]
    if variant.evacuation and variant.evacuation.stalls:
        failures.append(
            f"The evacuation stalled in {variant.evacuation.stalls} seeds{where}, which its times leave out. "
            "That is a failure of walkon, and says nothing of the place."
        )
    return failures
