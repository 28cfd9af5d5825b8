"""People and things on one clock."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from walkon import arguments, progress
from walkon.arrays import Floats, Rows
from walkon.behavior.acts.journeys import tables_of
from walkon.behavior.director import Director
from walkon.behavior.lexicon.reading import extended
from walkon.behavior.reader import read_script
from walkon.behavior.script import Block
from walkon.behavior.stage import Stage
from walkon.body.aids import read_aid
from walkon.body.condition import Condition
from walkon.body.dimensions import dimensions_of
from walkon.body.impairments import read_impairments
from walkon.errors import InputError
from walkon.formats.feedback import feedback
from walkon.gait.walker import Walker
from walkon.geometry.noise import noise_key
from walkon.motion.take import Event
from walkon.scene.aspects import Aspects, read_aspects
from walkon.scene.bodies import BodyFile, make_body, natural_voice
from walkon.scene.frame import Frame
from walkon.scene.motion_library import MotionLibrary
from walkon.scene.recorder import Recorder
from walkon.scene.recording import Recording
from walkon.scene.things import Thing, heading_of, standing_point
from walkon.speech.voices import read_voice
from walkon.world.given import Given
from walkon.world.place import Place
from walkon.world.shapes import read_shape

if TYPE_CHECKING:
    from walkon.scene.crowds import Crowds
    from walkon.scene.effects import Effect, Effects
    from walkon.scene.minds import Mind
    from walkon.scene.thinking import Thinking
    from walkon.world.crowd.populations import PopulationLike
    from walkon.world.site import Site

Where: TypeAlias = Sequence[float] | Mapping[str, Any] | str  # the last two only in a place

MOST_POSES = 3_000_000  # people x frames in one recording, which is 3.6 GB
MOST_WITH_A_CROWD = 10_000  # people
_SHORTEST_RUN, _SHORTEST_WITH_EFFECTS = 1.0, 5.0  # seconds, when the scripts set the length
_NEAR_THE_GROUND = 0.25  # metres, so that a point on stairs or a ramp need not be worked out exactly


class Person:
    """A handle on one person in a scene, made by `Scene.add_person`."""

    def __init__(self, scene: "Scene", name: str) -> None:
        self._scene, self._id = scene, name

    @property
    def _walker(self) -> Walker:
        return self._scene._stage.mover(self._scene._stage.people[self._id])

    @property
    def id(self) -> str:
        return self._id

    @property
    def at(self) -> tuple[float, float, float]:
        """The point on the floor that the person is standing on or passing."""
        x, z, _ = self._walker.place(self._scene.time)
        return x, self._walker.height(self._scene.time), z

    @property
    def facing(self) -> float:
        """Degrees anticlockwise from +Z, from -180 to 180."""
        return math.degrees(math.remainder(self._walker.place(self._scene.time)[2], math.tau))

    def do(self, bml: str) -> tuple[str, ...]:
        """Perform BML, one of its relatives or plain text from now on, and return the ids of its blocks.

        What cannot be performed becomes a warning event.
        """
        if not isinstance(bml, str):
            raise InputError(f"do() takes BML as text, not {type(bml).__name__}.")
        return self._perform(read_script(bml))

    def interrupt(self, block: str | None = None, *behaviors: str) -> None:
        """Stop these behaviours of a block, or all of it, or with no block all that the person is doing or is to do."""
        if not all(isinstance(name, str) for name in ("" if block is None else block, *behaviors)):
            raise InputError("interrupt() takes ids as text, such as interrupt(ids[0]) after ids = do(...).")
        self._scene._director.interrupt(self._id, block, behaviors)

    def think(self, **settings: Any) -> "Mind":
        """Give them a mind, with which they pursue `goals` by themselves. docs/minds.md lists the settings."""
        return self._think(Given(settings, ("mind",)), Path())

    @property
    def mind(self) -> "Mind | None":
        return self._scene._thinking.minds.get(self._id) if self._scene._thinking else None

    def _think(self, settings: Given, folder: Path) -> "Mind":
        return self._scene._minds().add(self._id, settings, folder)

    def _perform(self, blocks: Iterable[Block]) -> tuple[str, ...]:
        return self._scene._director.send(self._id, blocks)

    def __repr__(self) -> str:
        return f"<Person {self._id!r}>"


class Scene(MotionLibrary):
    """The same seed and the same calls give the same motion. `seconds` is the default length of `run`."""

    def __init__(
        self,
        seed: int = 0,
        seconds: float | None = None,
        *,
        place: "Site | Mapping[str, Any] | str | os.PathLike[str] | None" = None,
    ) -> None:
        self._seed = arguments.whole_number("seed", seed)
        self._seconds = None if seconds is None else _duration(seconds)
        self._stage, self._frame = Stage(_place_of(place)), Frame()
        self._stage.pose = partial(self._frame.pose, self._stage)
        self._director = Director(self._stage)
        self._people: dict[str, Person] = {}
        self._aspects: dict[str, Aspects] = {}
        self._crowds: Crowds | None = None
        self._thinking: Thinking | None = None
        self._effects: dict[str, Effect] = {}
        self._physics: Effects | None = None
        self._noted: list[Event] = []
        self._strikes: list[Rows] = []

    @property
    def time(self) -> float:
        """Seconds on the scene's clock."""
        return self._stage.now

    @property
    def people(self) -> dict[str, Person]:
        """By id, in the order of `positions`."""
        return dict(self._people)

    @property
    def events(self) -> list[Event]:
        """What happened during the latest `step`, in time order."""
        names, sides = list(self._people), ("left", "right")
        strikes: list[Event] = [
            {"t": time, "person": names[person], "event": "foot_strike", "side": sides[side]}
            for batch in self._strikes
            for time, person, side in batch.tolist()
        ]
        return sorted(strikes + self._noted, key=_time_of)

    @property
    def feedback(self) -> list[str]:
        """Those of the events that are BML's feedback messages, each as XML."""
        return list(feedback(self._noted))

    @property
    def things(self) -> dict[str, Thing]:
        """By id."""
        stage = self._stage
        return {name: Thing(stage, name, self._aspects) for name in stage.things if name not in stage.things.fixed}

    def add_thing(
        self,
        id: str,
        at: Where,
        facing: float = 0.0,
        *,
        shape: str | None = None,
        size: float | Sequence[float] | None = None,
        semantic: Mapping[str, str | float] | None = None,
        access: Sequence[str | Mapping[str, Any]] | None = None,
    ) -> Thing:
        """Name a point for people to walk to, look at or reach for, or stand a cup, ball, box or table there.
        `semantic` is what those who sense it learn, and `access` the functions that it offers them."""
        name, form = self._new_id(id), read_shape(shape, size)
        aspects = read_aspects(form, semantic, access)
        self._stage.things.add(
            name, standing_point(self._stage, self._numbers(at), form is not None), form, heading_of(facing)
        )
        self._aspects[name] = aspects
        return Thing(self._stage, name, self._aspects)

    def add_gestures(self, path: str | os.PathLike[str]) -> None:
        """Read gestures, hand shapes and poses from a YAML file. They replace any of the same name."""
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"add_gestures() takes the path of a file, not {type(path).__name__}.")
        self._stage.layers.lexicon = extended(self._stage.layers.lexicon, path)

    def add_person(
        self,
        id: str,
        at: Where = (0.0, 0.0),
        facing: float = 0.0,
        *,
        body: BodyFile | None = None,
        impairments: Sequence[str | Mapping[str, Any]] = (),
        aid: str | Mapping[str, Any] | None = None,
        voice: str | None = None,
        walks: str | None = None,
        **traits: Any,
    ) -> Person:
        """Add someone standing. The traits are height, age, sex, weight, skin_tone, hair, hair_color, top_color,
        trousers_color, shoe_color and variant; the id picks the looks that are left out.
        A `body` from a file takes the first three. `voice` is such as "espeak:fr", "piper" or "silent".
        `walks` names a blend of walks to walk with."""
        name, (x, y, z) = self._new_id(id), self._located(at)
        heading = math.radians(arguments.number("facing", facing, -3600, 3600))
        place = self._stage.walkers.place
        level = place.height_at(x, z, y)
        if abs(y - level) > (_NEAR_THE_GROUND if len(place.ground) else 0.0):
            raise InputError(
                f"at is {y - level:g} m off the floor, which is at y = {level:g}. "
                "A point is [x, y, z], with y up, or [x, z]."
            )
        self._check_walks(walks)
        made = make_body(name, body, traits)
        own_voice = read_voice(voice, natural_voice(name, made, traits))

        key = noise_key(self._seed, name)
        condition = Condition(read_impairments(made.ranges) + read_impairments(impairments), read_aid(aid), made.age)
        walkers = self._stage.walkers
        Walker(walkers, walkers.add(dimensions_of(made), key, condition, level)).stand_at((x, z, heading))
        self._frame.add(made.skeleton)
        self._stage.bodies.append(made)
        if walks is not None:
            self._stage.motions.walks[len(self._people)] = walks
        self._stage.voices.append(own_voice)
        self._stage.people[name] = len(self._people)
        self._people[name] = Person(self, name)
        self._director.enter(name)
        return self._people[name]

    def add_crowd(
        self,
        count: int,
        start: Where,
        to: Where,
        *,
        id: str = "crowd",
        population: "PopulationLike" = "design",
        over: float = 0.0,
    ) -> list[Person]:
        """Add people who are drawn from a population, with the ids crowd-1, crowd-2 and so on.

        They stand all over a space or round a point, set off within `over` seconds, and stay where they go `to`.
        """
        return self._add_crowd(count, Given(start, ("start",)), Given(to, ("to",)), id, population, over)

    def _add_crowd(
        self, count: int, start: Given, to: Given, id: str, population: "PopulationLike", over: float
    ) -> list[Person]:
        from walkon.scene.crowds import Crowds
        from walkon.scene.muster import muster
        from walkon.world.crowd.populations import read_population

        names = [self._new_id(name) for name in member_ids(id, count, len(self._people))]
        over, mix = arguments.number("over", over, 0, 3600), read_population(population)
        if not names:
            return []
        router, last = self._stage.wayfinder.router_round(tables_of(self._stage)), self._crowds
        recruits = dict(zip(names, muster(router, mix, count, start, to, over, noise_key(self._seed, id)), strict=True))
        agents = (last.handed_over() if last else {}) | {name: each.agent for name, each in recruits.items()}
        crowds = Crowds(self._stage, self._director, router, agents, self._seed, mix)
        starts, people = crowds.starts, []
        for name, recruit in recruits.items():
            (x, y, z), heading = starts[name]
            at = x, self._stage.walkers.place.height_at(x, z, y), z
            people.append(self.add_person(name, at, math.degrees(heading), **recruit.arguments))
        self._stage.members.update(names)
        if last:
            last.disband()
        self._crowds = crowds
        crowds.set_off()
        return people

    def add_effect(self, id: str, kind: str, **settings: Any) -> "Effect":
        """Particles, cloth, a creature or a plant. docs/effects.md lists the kinds and their settings."""
        return self._add_effect(id, Given({"kind": kind} | settings, ()))

    def _add_effect(self, id: str, given: Given) -> "Effect":
        from walkon.scene.effects import Effects

        name, self._physics = self._new_id(id), self._stage.layer(Effects)
        self._effects[name] = self._physics.add(name, given, noise_key(self._seed, name))
        return self._effects[name]

    @property
    def effects(self) -> dict[str, "Effect"]:
        """By id."""
        return dict(self._effects)

    def sound(self, at: Where, decibels: float = 70.0, *, after: float = 0.0) -> None:
        """A noise at a thing, a person or a point, which minds may hear. `decibels` are those at one metre."""
        named = isinstance(at, str) and (at in self._people or at in self._stage.things)
        source = str(at) if named else self._located(at)
        self._minds().expect(source, arguments.number("decibels", decibels, 0, 200), self.time + _duration(after))

    def _minds(self) -> "Thinking":
        from walkon.scene.thinking import Thinking

        self._thinking = self._thinking or Thinking(self)
        return self._thinking

    def step(self, seconds: float) -> None:
        """Move the clock on. Motion does not depend on the size of the steps."""
        self._advance(self.time + _duration(seconds))

    def positions(self) -> Floats:
        """The world position of every joint of every person, (people, joints, 3), in the order of `walkon.JOINTS`."""
        if self._people:
            self._frame.pose(self._stage)
        return self._frame.positions()

    def run(self, seconds: float | None = None, fps: float = 30) -> Recording:
        """Record from now on, by default until every script has ended."""
        fps = arguments.number("fps", fps, 1, 1000)
        length = self._seconds if seconds is None else _duration(seconds)
        if not (self._people or self._effects):
            raise InputError("the scene has nobody in it to record.")
        shortest = _SHORTEST_WITH_EFFECTS if self._effects else _SHORTEST_RUN
        began, recorder = self.time, Recorder(self._stage, self._frame, fps)
        while True:
            self._advance(began + recorder.frames / fps)
            planned = max(self._director.horizon, self.time) - began
            expected = max(planned, shortest) if length is None else length
            frames = math.ceil(expected * fps - 1e-6) + 1
            if frames * len(self._people) > MOST_POSES:
                raise InputError(
                    f"{expected:g} s of {len(self._people)} people at {fps:g} fps is more than the {MOST_POSES:,} "
                    "poses that a recording holds. Record fewer seconds at a time."
                )
            recorder.add({**event, "t": round(_time_of(event) - began, 6)} for event in self.events)
            progress.report("Performing", recorder.frames, max(frames, recorder.frames))
            over = not self._busy() and recorder.frames > shortest * fps
            if over if length is None else recorder.frames == frames:
                return Recording(recorder.take())

    def _busy(self) -> bool:
        return bool(self._director.unfinished) or any(each and each.busy for each in (self._crowds, self._thinking))

    def _advance(self, until: float) -> None:
        chores = self._stage.chores
        while True:
            # What the director does may add a chore, so the two take turns.
            event, chore = self._director.next_time(), min(chores, key=lambda chore: chore[0], default=None)
            if event is not None and event <= until and (chore is None or event <= chore[0]):
                self._director.advance(max(event, self.time))
            elif chore is not None and chore[0] <= until:
                chores.remove(chore)
                self._stage.now = max(chore[0], self.time)
                chore[1]()
            else:
                break
        self._director.advance(until)
        if self._people:
            self._stage.advance_movers()
        self._noted, self._strikes = self._director.take_events(), self._stage.walkers.take_strikes()

    def _numbers(self, at: Where) -> Sequence[float]:
        """A point that is given by a name or on the plan becomes [x, y, z]."""
        if (site := self._stage.walkers.place.site) is None or not isinstance(at, Mapping | str):
            return cast(Sequence[float], at)
        from walkon.world.points import locate

        return locate(site, at)

    def _located(self, where: Where) -> tuple[float, float, float]:
        at = self._numbers(where)
        x, y, z = arguments.point("at", at)
        return x, y if len(at) == 3 else self._stage.walkers.place.height_at(x, z), z

    def _new_id(self, value: object) -> str:
        name = arguments.identifier(value)
        if name in self._people or name in self._stage.things or name in self._effects:
            raise InputError(f"the id '{name}' is taken.")
        return name


def member_ids(crowd: str, count: int, present: int = 0) -> list[str]:
    """`present` counts the people who are there already."""
    arguments.number("count", arguments.whole_number("count", count), 0, max(MOST_WITH_A_CROWD - present, 0))
    return [f"{arguments.identifier(crowd)}-{number + 1}" for number in range(count)]


def _place_of(given: object) -> Place:
    if given is None or isinstance(given, Place):
        return given or Place()
    from walkon.scene.sites import site_of

    return Place.of(site_of(given))


def _duration(seconds: object) -> float:
    return arguments.number("seconds", seconds, 0, arguments.LONGEST_SECONDS)


def _time_of(event: Event) -> float:
    return float(event["t"] or 0.0)
