"""A scene that people and things come to and leave. It knows no clock but its own, and no network."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from walkon.behavior.reader import read_script
from walkon.behavior.script import Block
from walkon.errors import InputError, suggest
from walkon.motion.take import Event
from walkon.scene.leaving import has_left, remove_person
from walkon.scene.recording import Recording
from walkon.scene.scene import MOST_POSES, Person, Scene
from walkon.server import limits
from walkon.server.files import SCRIPT, Files
from walkon.server.limits import Refused
from walkon.server.recorder import LiveRecorder

Json: TypeAlias = dict[str, Any]


class World:
    """`folder` holds the files that a client may name. `written` is the scene as its file has it, for saving."""

    def __init__(self, scene: Scene, folder: Path, fps: float = 30.0, written: Json | None = None) -> None:
        self.scene, self.stage, self.fps = scene, scene._stage, fps
        self.files, self.written = Files(folder), dict(written or {})
        self.resting_looks: dict[str, str] = {}  # the target of each person's latest gazeShift
        self.frames = 0
        self.revision = 0  # changes when somebody or something comes or goes
        self.watchers: list[Callable[[Sequence[Event]], None]] = []  # called after each frame, with its events
        self._recorder: LiveRecorder | None = None

    @property
    def people(self) -> dict[str, int]:
        """The row of everybody who is here."""
        return {name: row for name, row in self.stage.people.items() if not has_left(name)}

    def person(self, name: str) -> Person:
        if name not in self.stage.people or has_left(name):
            raise Refused(404, f"nobody is called '{name[:100]}'. {suggest(name[:100], self.people)}")
        return self.scene._people[name]

    def read(self, bml: str, *, smartbody: bool = False) -> tuple[Block, ...]:
        try:
            return read_script(bml, str(self.files.folder / SCRIPT), smartbody=smartbody)
        except InputError as error:
            raise InputError(error.cause, line=error.line) from None

    def perform(self, name: str, blocks: Sequence[Block]) -> tuple[str, ...]:
        person = self.person(name)
        waiting = len(self.scene._director._register.performers[name].runs)
        if waiting + len(blocks) > limits.MOST_BLOCKS and blocks[0].composition != "REPLACE":
            raise Refused(429, f"'{name}' would have more than the limit of {limits.MOST_BLOCKS} blocks to perform.")
        return person._perform(blocks)

    def add_person(self, name: str, arguments: Mapping[str, Any], written: Json) -> None:
        if len(self.people) >= limits.MOST_PEOPLE or len(self.stage.people) >= limits.MOST_ARRIVALS:
            most = f"{limits.MOST_PEOPLE:,} people at once, and {limits.MOST_ARRIVALS:,} in all"
            raise Refused(409, f"a world holds {most}.")
        self.scene.add_person(name, **arguments)
        self.written["people"] = [*(self.written.get("people") or ()), {"id": name, **written}]
        self.revision += 1

    def remove_person(self, name: str) -> None:
        self.person(name)
        self._forget(name)
        remove_person(self.scene, name)

    def add_thing(self, name: str, arguments: Mapping[str, Any]) -> None:
        if len(self.stage.things.table) - len(self.stage.things.fixed) >= limits.MOST_ARRIVALS:
            raise Refused(409, f"a world holds {limits.MOST_ARRIVALS:,} things in all.")
        self.scene.add_thing(name, **arguments)
        self.written["things"] = [*(self.written.get("things") or ()), {"id": name, **arguments}]
        self.revision += 1

    def remove_thing(self, name: str) -> None:
        self._forget(self.thing(name))
        self.stage.things.remove(name)

    def free_spot(self) -> tuple[float, float, float]:
        """On the floor near the first person, and clear of everybody and everything."""
        place, people = self.stage.walkers.place, [self.person(name).at for name in self.people]
        taken = np.reshape([*people, *(thing.at for thing in self.scene.things.values())], (-1, 3))[:, ::2]
        x, y, z = people[0] if people else (0.0, 0.0, 0.0)
        for turn in range(4 * limits.MOST_PEOPLE):  # A sunflower's spiral
            away, angle = 0.7 * math.sqrt(turn), 2.4 * turn + 1.0
            at = x + away * math.cos(angle), z + away * math.sin(angle)
            if (np.hypot(*(taken - at).T) > 1.2).all() and abs(place.height_at(*at, y) - y) < 0.01:
                return at[0], place.height_at(*at, y), at[1]
        return x, y, z

    def move_to(self, scene: Scene, place: str) -> None:
        """Carry on in another scene, with the same clock, motions and gestures. Things stay behind."""
        if self._recorder:
            raise Refused(409, "stop the recording before changing the place.")
        scene._stage.motions, scene._stage.layers.lexicon = self.stage.motions, self.stage.layers.lexicon
        scene._advance(self.scene.time)
        self.scene, self.stage, self.resting_looks = scene, scene._stage, {}
        self.written |= {"place": place, "things": [], "effects": []}
        self.revision += 1

    def thing(self, name: str) -> str:
        things = self.stage.things
        if name not in things or name in things.fixed:
            raise Refused(404, f"no thing is called '{name[:100]}'. {suggest(name[:100], self.scene.things)}")
        return name

    def step(self, frames: int = 1) -> list[Event]:
        """Move on and pose everybody. Only a recording has the frames in between worked out."""
        events: list[Event] = []
        for count in [1] * frames if self._recorder else [frames]:
            self.frames += count
            self.scene.step(count / self.fps)
            news = [event for event in self.scene.events if not has_left(event["person"])]
            events += news
            if self._recorder and self.recording:
                self._recorder.add(news)
            elif self.stage.people:
                self.stage.pose()
        self._note_looks(events)
        for watch in self.watchers:
            watch(events)
        return events

    @property
    def recording(self) -> bool:
        """It stops by itself when it is full, and is kept."""
        return self._recorder is not None and (self._recorder.frames + 1) * len(self.stage.people) <= MOST_POSES

    def start_recording(self) -> None:
        if not self.people:
            raise Refused(409, "there is nobody to record.")
        self._recorder = LiveRecorder(self.stage, self.scene._frame, self.fps)
        self._recorder.add([])

    def stop_recording(self) -> Recording:
        recorder, self._recorder = self._recorder, None
        if recorder is None:
            raise Refused(409, "nothing is being recorded.")
        return Recording(recorder.take())

    def _note_looks(self, events: Sequence[Event]) -> None:
        for event in events:
            if event["event"] == "sync" and event["point"] == "start" and event["person"] in self.stage.people:
                performer = self.scene._director._register.performers[event["person"]]
                runs = (run for run in (*performer.running, *performer.ended) if run.id == event["block"])
                for each in (each for run in islice(runs, 1) for each in run.block.behaviors):
                    if each.id == event["behavior"] and each.kind == "gazeShift":
                        self.resting_looks[event["person"]] = each.attributes.get("target", "")

    def _forget(self, name: str) -> None:
        """Whatever is aimed at somebody or something that leaves is stopped."""
        for person, performer in self.scene._director._register.performers.items():
            for run in performer.runs:
                if aimed := [each.id for each in run.block.behaviors if name in each.attributes.values()]:
                    self.scene._director.interrupt(person, run.id, aimed)
        self.scene._director.advance(self.stage.now)
        self.resting_looks = {who: at for who, at in self.resting_looks.items() if name not in (who, at)}
        for key in ("people", "things"):
            self.written[key] = [each for each in self.written.get(key) or () if each["id"] != name]
        self.revision += 1
