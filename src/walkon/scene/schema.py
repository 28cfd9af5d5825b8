"""What a scene file may hold. Ranges are checked by the scene itself, so that Python and YAML share them."""

import os
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, field_validator

from walkon.documents import Document, EmptyIsNothing, Key, Number, OneOrMore, Section, Text, Whole
from walkon.paths import named
from walkon.scene.bodies import FILE_KEYS
from walkon.scene.motion_entries import BlendEntries, MotionEntries
from walkon.text import read_number


class BodyEntry(Section):
    """The fields of `Traits`, and those of a body from a file."""

    file: Text | None = None
    map: Text | None = None
    unit: Text | None = None
    up: Text | None = None
    forward: Text | None = None
    height: Number | None = None
    age: Number | None = None
    sex: Text = "female"
    weight: Number | None = None
    skin_tone: Number | None = None
    # A colour written as #rrggbb with no quotes is a comment, so an empty value is an error here.
    hair: Text = ""
    hair_color: Text = ""
    top_color: Text = ""
    trousers_color: Text = ""
    shoe_color: Text = ""
    variant: Whole = 0

    @field_validator("sex")
    @classmethod
    def _word_or_number(cls, sex: str) -> str:
        if not sex.isalpha():
            read_number(sex)
        return sex

    def file_in(self, document: Document, *keys: Key) -> Any:
        """The `body` of `Scene.add_person`, with its files found beside the document."""
        file = self.model_dump(exclude_none=True, include=set(FILE_KEYS))
        for key in file.keys() & {"file", "map"}:
            with document.locating(*keys, key):
                file[key] = named(Path(document.source).parent, file[key])
            if not os.path.isfile(file[key]):  # noqa: PTH113 - it bears a name that is too long
                raise document.error(f"there is no file {file[key]}", *keys, key)
        return file or None

    def traits(self) -> dict[str, Any]:
        """Those that were given."""
        given = self.model_dump(exclude_unset=True, exclude=set(FILE_KEYS))
        return given if self.sex.isalpha() else given | {"sex": read_number(self.sex)}


class ThingEntry(Section):
    id: Text
    at: Any  # any kind of point, which only the place can check
    facing: Number = 0.0
    shape: Text | None = None
    size: Number | tuple[Number, Number, Number] | None = None
    semantic: Any = None  # these two have a reader of their own, which Python shares
    access: Any = None


class Bodied(Section):
    body: BodyEntry = Field(default_factory=BodyEntry.model_construct)

    @field_validator("body", mode="before")
    @classmethod
    def _file_or_mapping(cls, body: object) -> object:
        return {} if body is None else {"file": body} if isinstance(body, str) else body


class PersonEntry(Bodied):
    id: Text
    at: Any = (0.0, 0.0)
    facing: Number = 0.0
    script: Text | None = None
    walks: Text | None = None
    voice: Text | None = None
    impairments: Any = None  # these two have readers of their own, which BML and Python share
    aid: Any = None
    mind: Any = None


class CrowdEntry(Section):
    id: Text | None = None
    count: Whole
    start: Any = Field(alias="from")
    to: Any
    population: Any = "design"
    over: Number = 0.0


class SoundEntry(Section):
    t: Number
    at: Any
    decibels: Number = 70.0


class CameraEntry(Section):
    eye: tuple[Number, Number, Number]
    target: tuple[Number, Number, Number]
    fov: Number = 26.0


class SceneEntry(Section):
    walkon: Whole
    seconds: Number | None = None
    seed: Whole = 0
    camera: CameraEntry | None = None
    motions: MotionEntries = ()
    blends: BlendEntries = ()
    gestures: Annotated[tuple[Text, ...], OneOrMore] = ()
    things: Annotated[tuple[ThingEntry, ...], EmptyIsNothing] = ()
    people: Annotated[tuple[PersonEntry, ...], EmptyIsNothing] = ()
    sounds: Annotated[tuple[SoundEntry, ...], EmptyIsNothing] = ()
    effects: Annotated[tuple[dict[str, Any], ...], EmptyIsNothing] = ()  # each kind has a reader of its own
    crowd: CrowdEntry | None = None
    crowds: Annotated[tuple[CrowdEntry, ...], EmptyIsNothing] = ()
    place: Any = None  # checked as it is read

    @property
    def all_crowds(self) -> tuple[CrowdEntry, ...]:
        return (self.crowd, *self.crowds) if self.crowd else self.crowds
