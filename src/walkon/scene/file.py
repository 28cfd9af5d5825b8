"""Builds a scene from a YAML file."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from walkon.behavior.reader import names_a_file, read_script
from walkon.behavior.script import Block
from walkon.body.aids import read_aid
from walkon.body.impairments import Impairment, read_impairment
from walkon.documents import Document
from walkon.errors import InputError
from walkon.paths import inside, named
from walkon.scene.bodies import TRAITS_WITH_A_FILE, BodyFile, make_body
from walkon.scene.filming import Filming, read_view
from walkon.scene.motion_entries import add_entries, files_of
from walkon.scene.scene import Scene, member_ids
from walkon.scene.schema import CrowdEntry, PersonEntry, SceneEntry
from walkon.scene.sites import files_of as place_files
from walkon.scene.sites import located, site_of
from walkon.speech.voices import voice_in_file
from walkon.text import read_text
from walkon.world.given import Given
from walkon.world.points import spot

_MARKUP = (".bml", ".fml", ".xml", ".vhml", ".mpml", ".aml", ".apml")


def load(path: str | os.PathLike[str]) -> Scene:
    """The scene that a file describes, with its scripts read and waiting to be performed."""
    return SceneFile(path).build()


class SceneFile:
    """A scene file and the scripts that it names, read and checked."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._document = Document(path)
        self._folder = Path(path).parent
        self._entry = self._document.read(SceneEntry)
        self._check_ids()
        self._script_files: dict[Path, tuple[Block, ...]] = {}
        self.scripts = {person.id: self._script(number, person) for number, person in enumerate(self._entry.people)}
        for number in range(len(self._entry.all_crowds)):
            self.scripts |= dict.fromkeys(self._members(number), ())
        with self._document.locating("gestures"):
            self._lexicons = [named(self._folder, name) for name in self._entry.gestures]
        with self._document.locating("motions"):
            motions = tuple(files_of(self._folder, self._entry.motions, self._entry.blends))
        with self._document.locating("crowd" if self._entry.crowd else "crowds"):
            mixes = [each for crowd in self._entry.all_crowds if isinstance(each := self._population(crowd), Path)]
        with located(self._document):
            self._site = site_of(self._entry.place, self._folder)
        self.paths = (Path(path), *self._script_files, *motions, *self._lexicons, *mixes)
        self.paths += place_files(self._entry.place, self._folder)

    @property
    def written(self) -> dict[str, Any]:
        """The file's keys, as plain data."""
        return self._entry.model_dump(mode="json", exclude_unset=True)

    def build(
        self,
        seed: int | None = None,
        things: Mapping[str, Sequence[float]] | None = None,
        body: BodyFile | None = None,
        voice: str | None = None,
    ) -> Scene:
        """A new scene. `seed` replaces the file's, `things` are added or replace by id, and `body` is for everybody
        who has none from a file, as `voice` is for everybody who has none."""
        entry, locating = self._entry, self._document.locating
        things = things or {}
        with locating():
            place = None if entry.place is None else self._site
            scene = Scene(entry.seed if seed is None else seed, entry.seconds, place=place)
        if entry.camera:
            with locating("camera"):
                view = read_view(entry.camera.eye, entry.camera.target, entry.camera.fov)
            scene._stage.layer(Filming).view = lambda: view
        for number, thing in enumerate(entry.things):
            at = things[thing.id] if thing.id in things else self._point(thing.at, "things", number, "at")
            with locating("things", number):
                scene.add_thing(thing.id, at, **thing.model_dump(exclude={"id", "at"}))
        for name, at in things.items():
            if all(name != thing.id for thing in entry.things):
                scene.add_thing(name, at)
        add_entries(scene, self._document, entry.motions, entry.blends)
        for number, lexicon in enumerate(self._lexicons):
            if not lexicon.is_file():
                raise self._document.error(f"there is no file {lexicon}", "gestures", number)
            scene.add_gestures(lexicon)
        people = []
        for number, person in enumerate(entry.people):
            traits = self._body(number, person, body)
            with locating("people", number, "aid"):
                read_aid(person.aid)
            condition: dict[str, Any] = {"impairments": self._impairments(number, person), "aid": person.aid}
            traits["walks"] = person.walks
            with locating("people", number, "voice"):
                traits["voice"] = voice_in_file(person.voice, self._folder) if person.voice else voice
            at = self._point(person.at, "people", number, "at")
            with locating("people", number):
                people.append(scene.add_person(person.id, at=at, facing=person.facing, **condition, **traits))
        for number, crowd in enumerate(entry.all_crowds):
            keys = self._crowd_keys(number)
            start, to = Given(crowd.start, (*keys, "from")), Given(crowd.to, (*keys, "to"))
            with locating(*keys), located(self._document):
                scene._add_crowd(crowd.count, start, to, self._crowd_id(number), self._population(crowd), crowd.over)
        # Scripts come last, because one may name a person further down the file.
        for number, added in enumerate(people):
            with locating("people", number, "script"):
                added._perform(self.scripts[added.id])
        for number, (added, person) in enumerate(zip(people, entry.people, strict=True)):
            if person.mind is not None:
                with located(self._document):
                    added._think(Given(person.mind, ("people", number, "mind")), self._folder)
        for number, effect in enumerate(entry.effects):
            given = Given(effect, ("effects", number))
            with locating(*given.keys), located(self._document):
                scene._add_effect(given.get("id", f"effect-{number + 1}").name(), given)
        for number, sound in enumerate(entry.sounds):
            source = sound.at if isinstance(sound.at, str) else self._point(sound.at, "sounds", number, "at")
            with locating("sounds", number):
                scene.sound(source, sound.decibels, after=sound.t)
        return scene

    def _crowd_keys(self, number: int) -> tuple[str | int, ...]:
        entry = self._entry
        return ("crowd",) if entry.crowd and not number else ("crowds", number - bool(entry.crowd))

    def _crowd_id(self, number: int) -> str:
        return self._entry.all_crowds[number].id or (f"crowd{number + 1}" if number else "crowd")

    def _members(self, number: int) -> list[str]:
        with self._document.locating(*self._crowd_keys(number)):
            names = member_ids(self._crowd_id(number), self._entry.all_crowds[number].count, len(self.scripts))
            if taken := self.scripts.keys() & names:
                raise InputError(f"the id '{min(taken)}' is taken.")
        return names

    def _population(self, crowd: CrowdEntry) -> Any:
        """A file's name is from the scene's folder."""
        is_file = isinstance(crowd.population, str) and Path(crowd.population).suffix
        return named(self._folder, crowd.population) if is_file else crowd.population

    def _point(self, point: object, *keys: str | int) -> Sequence[float]:
        """[x, z] is left for the scene to put on the ground."""
        with located(self._document):
            x, y, z = spot(self._site, Given(point, keys))
        return (x, z) if y is None else (x, y, z)

    def _body(self, number: int, person: PersonEntry, default: BodyFile | None) -> dict[str, Any]:
        """The arguments of `add_person` that make the body."""
        traits, keys = person.body.traits(), ("people", number, "body")
        file = person.body.file_in(self._document, *keys)
        if default and not file:
            file, traits = default, {name: traits[name] for name in traits.keys() & TRAITS_WITH_A_FILE}
        with self._document.locating(*keys):
            make_body(person.id, file or None, traits)
        return {"body": file or None, **traits}

    def _impairments(self, number: int, person: PersonEntry) -> list[Impairment]:
        keys, given = ("people", number, "impairments"), person.impairments
        places = [(*keys, place) for place in range(len(given))] if isinstance(given, list) else [keys] * bool(given)
        impairments = []
        for place, spec in zip(places, given if isinstance(given, list) else [given], strict=False):
            with self._document.locating(*place):
                impairments.append(read_impairment(spec, self._folder))
        return impairments

    def _check_ids(self) -> None:
        if not (self._entry.people or self._entry.effects or any(crowd.count for crowd in self._entry.all_crowds)):
            raise self._document.error("a scene needs at least one person, such as '- id: ana'", "people")
        lines: dict[str, int] = {}
        groups = {
            "things": [each.id for each in self._entry.things],
            "people": [each.id for each in self._entry.people],
        }
        for group, names in groups.items():
            for number, name in enumerate(names):
                if name in lines:
                    cause = f"'{name}' is already the id of something on line {lines[name]}"
                    raise self._document.error(cause, group, number, "id")
                lines[name] = self._document.line(group, number, "id")

    def _script(self, number: int, person: PersonEntry) -> tuple[Block, ...]:
        keys = ("people", number, "script")
        if person.script is None:
            return ()
        if not names_a_file(person.script):
            text, line = self._document.written(*keys)
            return read_script(text, self._document.source, first_line=line)
        with self._document.locating(*keys):
            # Any text is a script, so one from elsewhere could have a private file read aloud.
            find = named if Path(person.script).suffix.lower() in _MARKUP else partial(inside, whose="scene")
            path = find(self._folder, person.script)
        if path not in self._script_files:
            try:
                text = read_text(path)
            except InputError as error:
                raise self._document.error(str(error), *keys) from None
            self._script_files[path] = read_script(text, str(path))
        return self._script_files[path]
