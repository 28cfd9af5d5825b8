"""Reads a study from its file, or makes one up for a place alone."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import shapely

from walkon.documents import Document, is_yaml
from walkon.errors import InputError
from walkon.geometry.rigid import Vec
from walkon.scene.sites import KEYS, amended, files_of, located, site_of
from walkon.studies import people
from walkon.studies.codes.code import Code, read_code
from walkon.studies.itinerary import ON_A_STOREY, chosen_journeys, exits_of, way_back
from walkon.studies.results import Journey, Person
from walkon.studies.rows import WALKER, router_of
from walkon.studies.schema import Adapting, CrowdEntry, EvacuationEntry, StudyEntry
from walkon.studies.study import Study, Throng
from walkon.text import read_bytes
from walkon.world.crowd.populations import Population
from walkon.world.given import Given, Keys
from walkon.world.points import locate
from walkon.world.site import Site

MOST_ROUTES, MOST_SIMULATIONS, MOST_DRAWN = 50_000, 100_000, 100_000
_OF_A_STUDY = ("journeys", "variants", "adaptations", "evacuation", "population", "code", "seeds")


def is_study(document: Document) -> bool:
    """Whether it has a key that a scene cannot have, or a place and nobody in it."""
    peopled = any(map(document.has, ("people", "crowd", "effects")))
    return any(map(document.has, _OF_A_STUDY)) or (document.has("place") and not peopled)


def read_study(path: str | os.PathLike[str], *, seed: int | None = None, code: str | None = None) -> Study:
    """`seed` and `code` replace the file's."""
    path = Path(path)
    if seed is not None and not 0 <= seed < 2**32:
        raise InputError(f"the seed is {seed}, and must be from 0 to {2**32 - 1}")
    if is_yaml(path):
        document = Document(path)
        if document.has("place") or not any(map(document.has, KEYS)):
            with located(document):
                reader = _Reader(document, seed)
                return reader.study(code) if reader.says_open else _fenced(reader.study(code))
    if not path.is_file():
        read_bytes(path, 0)  # It says why.
    site = site_of(path)
    leaving = exits_of(site)
    study = Study(
        name=path.name,
        site=site,
        people=people.shared_out(people.panel()),
        journeys=_chosen(site, str(path)),
        journeys_chosen=True,
        variants={},
        code=_code(code, site, Path()),
        code_chosen=code is None,
        adapting=Adapting.model_construct(),
        crowd=None,
        evacuation=Throng({}, Population(), 0.0, goals=leaving) if leaving else None,
        seed=seed or 0,
        paths=(path,),
    )
    return _fenced(study)


def _fenced(study: Study) -> Study:
    """A scene has open ground round its floors. In a study that would lead round the end of every wall."""
    crowds = [each for each in (study.crowd, study.evacuation) if each]
    ends = [(each.start, *each.goals) for each in study.journeys] + [(each.start, *each.goals) for each in crowds]

    def fenced(site: Site) -> Site:
        if site.open_ground and all(_is_on_a_floor(site, point) for own in ends for point in own if point):
            return replace(site, open_ground=False)
        return site

    variants = {name: fenced(site) for name, site in study.variants.items()}
    return replace(study, site=fenced(study.site), variants=variants)


def _is_on_a_floor(site: Site, point: Vec) -> bool:
    shapes = [each.shape for each in site.areas if abs(each.level - point[1]) < ON_A_STOREY]
    return bool(shapely.intersects_xy(shapes, point[0], point[2]).any())


def _chosen(site: Site, source: str) -> tuple[Journey, ...]:
    if not (journeys := chosen_journeys(site)):
        cause = "the place has too little floor or path to choose a journey on; list `journeys` in a study file"
        raise InputError(cause, source=source)
    return journeys


def _code(name: str | None, site: Site, folder: Path) -> Code | None:
    name = ("prowag" if site.ways else "ada") if name is None else name
    return None if name.casefold() in ("none", "false", "no") else read_code(name, folder)


class _Reader:
    def __init__(self, document: Document, seed: int | None) -> None:
        self._document, self._entry = document, document.read(StudyEntry)
        self._path = Path(document.source)
        self._seed = self._entry.seed if seed is None else seed
        if self._entry.place is None:
            raise document.error("it is empty; name a file, or write out floors, walls and doors", "place")
        self._sites: dict[str | None, Site] = {None: site_of(self._entry.place, self._path.parent)}
        self._site = self._sites[None]
        self.says_open = isinstance(self._entry.place, Mapping) and "open_ground" in self._entry.place

    def study(self, code: str | None) -> Study:
        entry, document = self._entry, self._document
        variants = self._variants()
        self._sites.update(variants.items())
        everybody, journeys = self._people(), tuple(self._journeys()) or _chosen(self._site, document.source)
        if (routes := len(everybody) * len(journeys) * len(self._sites)) > MOST_ROUTES:
            raise document.error(
                f"journeys by people by variants make {routes} routes; at most {MOST_ROUTES} are taken"
            )
        if entry.crowd and entry.crowd.count and routes * entry.seeds > MOST_SIMULATIONS:
            cause = f"it takes {routes * entry.seeds} simulations, and at most {MOST_SIMULATIONS} are made"
            raise document.error(cause, "crowd")
        rules = None if code is None else _code(code, self._site, Path())
        with document.locating("code"):
            rules = _code(entry.code, self._site, self._path.parent) if code is None else rules
        return Study(
            name=self._path.name,
            site=self._site,
            people=everybody,
            journeys=journeys,
            journeys_chosen=not entry.journeys,
            variants=variants,
            code=rules,
            code_chosen=code is None and entry.code is None,
            adapting=entry.adaptations,
            crowd=self._crowd(entry.crowd) if entry.crowd else None,
            evacuation=self._evacuation(entry.evacuation) if entry.evacuation else None,
            seed=self._seed,
            first_visits=entry.first_visits,
            paths=(self._path, *files_of(entry.place, self._path.parent)),
        )

    def _variants(self) -> dict[str, Site]:
        names, sites = [], []
        for number, written in enumerate(self._entry.variants):
            given = Given(written, ("variants", number)).mapping(("id", "place", *KEYS))
            names.append(given.get("id").name())
            own = site_of(written["place"], self._path.parent, (*given.keys, "place")) if given.has("place") else None
            sites.append(amended(own or self._site, {key: written[key] for key in written if key in KEYS}, given.keys))
        self._distinct("variants", list(enumerate(names)))
        return dict(zip(names, sites, strict=True))

    def _people(self) -> tuple[Person, ...]:
        entry = self._entry
        everybody = list(people.named(self._document, entry.people))
        if entry.population:
            with self._document.locating("population", "draw"):
                everybody += people.sample(entry.population.draw, self._path.parent, entry.population.count, self._seed)
        last = len(entry.people) - 1
        self._distinct("people", [(min(number, last), each.id) for number, each in enumerate(everybody)])
        return people.shared_out(everybody or people.panel())

    def _journeys(self) -> list[Journey]:
        journeys = []
        for number, entry in enumerate(self._entry.journeys):
            keys = ("journeys", number)
            start, goals = self._point(entry.start, (*keys, "from")), self._goals(entry.to, (*keys, "to"))
            journey = Journey(entry.id or f"journey-{number + 1}", start, goals, entry.weight)
            journeys += [(number, journey), *([(number, way_back(self._site, journey))] if entry.back else [])]
        self._distinct("journeys", [(number, journey.id) for number, journey in journeys])
        return [journey for _, journey in journeys]

    def _crowd(self, entry: CrowdEntry) -> Throng | None:
        if (entry.start is None) != (entry.to is None):
            raise self._document.error("give both `from` and `to`, or neither", "crowd")
        crowd = self._throng("crowd", entry.population, entry.count, entry.over)
        if entry.start is not None:
            start, goals = self._point(entry.start, ("crowd", "from")), self._goals(entry.to, ("crowd", "to"))
            crowd = replace(crowd, start=start, goals=goals)
        return crowd if entry.count else None

    def _evacuation(self, entry: EvacuationEntry) -> Throng:
        if self._site.ways:
            raise self._document.error("a map of streets has no storeys to leave", "evacuation")
        goals = exits_of(self._site) if entry.to is None else self._goals(entry.to, ("evacuation", "to"))
        if not goals:
            cause = "the place has no exit. Give it `exits`, or say here where people go `to`"
            raise self._document.error(cause, "evacuation")
        return replace(self._throng("evacuation", entry.population, entry.occupants, entry.over), goals=goals)

    def _throng(self, key: str, population: object, count: int, over: float) -> Throng:
        seeds = range(self._seed, self._seed + self._entry.seeds * bool(count))
        if count * len(seeds) > MOST_DRAWN:
            raise self._document.error(f"it draws {count * len(seeds)} people over all seeds, of {MOST_DRAWN}", key)
        with self._document.locating(key, "population"):
            return people.throng(population, self._path.parent, count, seeds, over)

    def _goals(self, written: object, keys: Keys) -> tuple[Vec, ...]:
        if not (isinstance(written, Mapping) and "any" in written):
            return (self._point(written, keys),)
        listed = Given(written, keys).mapping(("any",)).get("any").items(1, 100, "a list of 1 to 100 points")
        return tuple(self._point(each.value, each.keys) for each in listed)

    def _point(self, written: object, keys: Keys) -> Vec:
        """Somebody can stand there, in every variant."""
        point = locate(self._site, written, keys)
        for name, site in self._sites.items():
            try:
                if router_of(site).route(WALKER, point, point).verdict == "blocked" and site.ways:
                    raise InputError("no path or street is near this point")
            except InputError as error:
                cause = error.cause if name is None else f"in the variant '{name}', {error.cause}"
                raise self._document.error(cause, *keys) from None
        return point

    def _distinct(self, key: str, names: Sequence[tuple[int, str]]) -> None:
        lines: dict[str, int] = {}
        for number, name in names:
            if name in lines:
                raise self._document.error(f"'{name}' is already the id on line {lines[name]}", key, number, "id")
            lines[name] = self._document.line(key, number, "id")
