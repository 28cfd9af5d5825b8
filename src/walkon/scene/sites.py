"""The site that a scene or a study gives as its `place`: a file, a place written out, or a file with changes."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, model_validator

from walkon import paths
from walkon.documents import TRUTHS, Document, Section, is_yaml
from walkon.errors import InputError, suggest
from walkon.formats.places.reading import read_site
from walkon.world.given import Given, Keys, PlaceError
from walkon.world.site import Site
from walkon.world.written import amending

KEYS = (*amending.KEYS, "hedges")

_DEEPEST = 8  # files that each build on the next


def site_of(place: object, folder: Path = Path(), keys: Keys = ("place",)) -> Site:
    """Files are found from `folder`. `keys` say where the place was written. None is an endless floor."""
    return _site(Given(place, keys), folder, [])


def amended(site: Site, changes: object, keys: Keys = ("place",)) -> Site:
    """Hedges are grown last, and become obstacles."""
    whole = Given({} if changes is None else changes, keys).mapping(KEYS)
    site = amending.amended(site, {key: value for key, value in whole.value.items() if key != "hedges"}, keys)
    for number, given in enumerate(whole.get("hedges", ()).items(0, 50, "a list of at most 50 hedges"), 1):
        from walkon.physics.plants.hedges import hedge

        site = amending.amended(site, {"obstacles": [{"id": f"hedge-{number}"} | hedge(site, given)]}, given.keys)
    return site


def files_of(place: object, folder: Path) -> tuple[Path, ...]:
    """The file that a place names, if it names one."""
    name = place.get("file") if isinstance(place, Mapping) else place
    return (paths.named(folder, name),) if isinstance(name, str | os.PathLike) else ()


@contextmanager
def located(document: Document) -> Iterator[None]:
    """Give the errors of `site_of`, `amended` and `locate` their file and line."""
    try:
        yield
    except PlaceError as error:
        raise document.error(error.fault, *error.keys) from None


class _Anything(Section):
    model_config = ConfigDict(frozen=True, extra="allow")

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: object) -> object:
        return data


def _site(given: Given, folder: Path, reading: list[Path]) -> Site:
    place = given.value
    if isinstance(place, Site):
        return place
    if isinstance(place, str | os.PathLike):
        return _from_file(given, given, folder, {}, reading)
    if place is not None and not isinstance(place, Mapping):
        raise given.error(f"it must be the name of a file, or a mapping with keys from file, {', '.join(KEYS)}")
    if place is None or "file" not in place:
        given = Given(place or {}, given.keys).mapping((*KEYS, "file"))
        return amended(Site(open_ground=True), given.value, given.keys)
    options = {key: _option(value) for key, value in place.items() if key not in (*KEYS, "file")}
    for key in options:
        if get_close_matches(str(key).casefold(), KEYS, cutoff=0.75):
            raise PlaceError(f"there is no such key. {suggest(str(key), KEYS)}", (*given.keys, str(key)))
    site = _from_file(given, given.get("file"), folder, options, reading)
    return amended(site, {key: value for key, value in place.items() if key in KEYS}, given.keys)


def _option(value: object) -> object:
    return TRUTHS.get(value.casefold(), value) if isinstance(value, str) else value


def _from_file(whole: Given, named: Given, folder: Path, options: dict[str, Any], reading: list[Path]) -> Site:
    if not isinstance(named.value, str | os.PathLike) or not os.fspath(named.value).strip():
        raise named.error("it must be the name of a file")
    with named.locating():
        path = paths.named(folder, named.value)
    if not os.path.isfile(path):  # noqa: PTH113 - it bears a name that is too long
        nearest = get_close_matches(path.name, sorted(next(os.walk(path.parent), ("", [], []))[2]), n=1)
        raise named.error(f"there is no file {path}" + (f". Did you mean '{nearest[0]}'?" if nearest else ""))
    if is_yaml(path):
        if options:
            whole.mapping((*KEYS, "file"))
        if path.resolve() in reading or len(reading) == _DEEPEST:
            raise named.error(f"{path.name} leads back to itself, or on through more than {_DEEPEST} files")
        return _from_yaml(path, [*reading, path.resolve()])
    try:
        return read_site(path, options)
    except InputError as error:
        for key in options:
            if error.cause.startswith(f"{key} is ") or f"option '{key}'" in error.cause:
                raise PlaceError(error.cause, (*whole.keys, key)) from None
        raise


def _from_yaml(path: Path, reading: list[Path]) -> Site:
    """It has the place at its top or, as a scene or a study has, under `place`."""
    document = Document(path)
    content = {key: value for key, value in document.read(_Anything) if key != "walkon"}
    with located(document):
        given = Given(content["place"], ("place",)) if "place" in content else Given(content, ())
        site = _site(given, path.parent, reading)
    return replace(site, source=site.source or os.fspath(path))
