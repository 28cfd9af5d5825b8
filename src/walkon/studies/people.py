"""The people of a study: those that it names, a sample of a population, or the built-in panel."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from walkon import paths
from walkon.body.aids import CHAIRS, kind_of, read_aid
from walkon.body.impairments import read_impairment
from walkon.documents import Document, Section, Whole
from walkon.errors import InputError
from walkon.mind.settings import read_settings
from walkon.scene.bodies import make_body
from walkon.scene.populations import draw
from walkon.scene.sites import located
from walkon.scene.travellers import traveller_from
from walkon.studies.results import Person
from walkon.studies.schema import PersonInStudy
from walkon.studies.study import Throng
from walkon.world.crowd.populations import POPULATIONS, Population, read_population
from walkon.world.given import Given
from walkon.world.travel import Traveller


class _Panel(Section):
    walkon: Whole
    people: tuple[PersonInStudy, ...]


def panel() -> list[Person]:
    document = Document(Path(__file__).with_name("panel.yaml"))
    return list(named(document, document.read(_Panel).people))


def named(document: Document, entries: Sequence[PersonInStudy]) -> Iterator[Person]:
    """Where a scene has them stand and what it has them do is of no account."""
    folder = Path(document.source).parent
    for number, entry in enumerate(entries):
        keys = ("people", number)
        file = entry.body.file_in(document, *keys, "body")
        with document.locating(*keys, "body"):
            make_body(entry.id, file or None, entry.body.traits())
        with document.locating(*keys, "aid"):
            read_aid(entry.aid)
        listed = isinstance(entry.impairments, list)
        specs = entry.impairments if listed else [entry.impairments] * bool(entry.impairments)
        impairments = []
        for place, spec in enumerate(specs):
            with document.locating(*keys, "impairments", *[place] * listed):
                impairments.append(read_impairment(spec, folder))
        arguments: dict[str, Any] = {"body": file or None, "impairments": impairments, "aid": entry.aid}
        arguments |= entry.body.traits()
        with document.locating(*keys):
            traveller = traveller_from(entry.id, chair=entry.chair, **arguments)
        description = entry.description or described(arguments | {"impairments": specs}, traveller)
        with located(document):
            mind = read_settings(Given(entry.mind or {}, (*keys, "mind")), folder, read_aid(entry.aid))
        yield Person(entry.id, description, entry.share, traveller, arguments, mind)


def shared_out(people: Sequence[Person]) -> tuple[Person, ...]:
    whole = sum(person.share for person in people)
    return tuple(replace(person, share=person.share / whole) for person in people)


def described(arguments: Mapping[str, Any], traveller: Traveller) -> str:
    aid = read_aid(arguments.get("aid"))
    words = [kind_of(aid).description]
    if aid and aid.works_as in CHAIRS:
        words.append(f"{traveller.width:.2f} x {traveller.length:.2f} m")
    for spec in arguments.get("impairments") or ():
        gait = spec.partition(":")[0] if isinstance(spec, str) else spec.get("gait")
        words.append(f"{Path(gait).stem} gait" if gait else "an impairment")
    words += [f"aged {float(arguments['age']):.0f}"] if "age" in arguments else []
    return ", ".join(dict.fromkeys(words))


def sample(written: object, folder: Path, count: int, seed: int) -> list[Person]:
    """Each is named after their kind."""
    numbers, people = Counter[str](), []
    for each in draw(_population(written, folder), count, seed):
        numbers[each.kind] += 1
        name, words = f"{each.kind}-{numbers[each.kind]}", described(each.arguments, each.traveller)
        mind = read_settings(Given({}, ()), folder, read_aid(each.arguments.get("aid")))
        people.append(Person(name, words, 1.0, each.traveller, each.arguments, mind))
    return people


def throng(written: object, folder: Path, count: int, seeds: range, over: float) -> Throng:
    population = _population(written, folder)
    draws = {seed: tuple(each.traveller for each in draw(population, count, seed)) for seed in seeds}
    return Throng(draws, population, over)


def _population(written: object, folder: Path) -> Population:
    """A file is found from the study's folder."""
    if isinstance(written, Mapping):
        return read_population(written)
    if not isinstance(written, str):
        raise InputError(f"it must be {' or '.join(POPULATIONS)}, the name of a file, or a mapping with `kinds`")
    return read_population(paths.named(folder, written) if Path(written).suffix else written)
