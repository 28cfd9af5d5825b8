"""All that a SmartBody script has set up, and the walkon scene that performs it."""

import heapq
import itertools
import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from walkon.behavior.script import Behavior, Block
from walkon.compat.smartbody._assets import Assets
from walkon.compat.smartbody._camera import SBCamera
from walkon.compat.smartbody._motions import Library
from walkon.compat.smartbody._pawns import SBCharacter, SBPawn
from walkon.compat.smartbody._running import located
from walkon.compat.smartbody._values import SBEvent, SBEventHandler, SBScript, lacking
from walkon.motion.take import Event
from walkon.scene.scene import Scene

TICKS = 60  # a second, at which scripts are updated
SCRIPTED_SECONDS = 10.0  # how long a scene with an update script runs, unless told


class World:
    def __init__(self, home: Path, seed: int = 0) -> None:
        self.scene, self.assets = _TickingScene(self, seed), Assets(home)
        self.library, self.camera = Library(self), SBCamera(self)
        self.objects: dict[str, SBPawn] = {}
        self.scripts: dict[str, SBScript] = {}
        self.handlers: dict[str, SBEventHandler] = {}
        self.namespace: dict[str, Any] = {}
        self.script_files: set[str] = set()
        self.jobs: list[tuple[float, int, Callable[[], object]]] = []
        self._tickets, self._blocks = itertools.count(), itertools.count(1)
        self._playing: dict[tuple[str, str | None, str], str] = {}  # a motion's name, by person, block and behaviour

    @property
    def scale(self) -> float:
        return self.scene._stage.scale

    @property
    def characters(self) -> dict[str, SBCharacter]:
        return {name: each for name, each in self.objects.items() if isinstance(each, SBCharacter)}

    def later(self, seconds: float, job: Callable[[], object]) -> None:
        heapq.heappush(self.jobs, (self.scene.time + max(float(seconds), 0.0), next(self._tickets), job))

    def named(self, name: str) -> list[str]:
        """The characters that a name stands for."""
        if name != "*" and name not in self.characters:
            lacking(f"there is no character '{name}'.")
        return [each for each in self.characters if name in ("*", each)]

    def send(self, seconds: float, name: str, blocks: tuple[Block, ...]) -> str:
        """Returns the id of the first block."""
        blocks = tuple(replace(block, id=block.id or f"sbm_bml_{next(self._blocks)}") for block in blocks)
        blocks = tuple(map(self._beside_its_recording, blocks))
        self.later(seconds, partial(self._perform, name, blocks))
        return str(blocks[0].id)

    def _beside_its_recording(self, block: Block) -> Block:
        """A speech finds its files beside its script, and a script's are on the asset paths."""
        for behavior in block.behaviors:
            reference = behavior.attributes.get("ref") if behavior.kind == "speech" else None
            for suffix in (".wav", ".bml") if reference else ():
                if path := self.assets.file(f"{reference}{suffix}"):
                    return replace(block, source=str(path.with_name("execBML")))
        return block

    def enter(self) -> None:
        for each in self.objects.values():
            if not each._entered:
                each._enter()

    def tick(self, events: list[Event], update: bool) -> None:
        """`events` are those since the last tick."""
        try:
            for event in events:
                self._hear(event)
            for script in list(self.scripts.values()) if update else ():
                script.update(self.scene.time)
            self.enter()
            while self.jobs and self.jobs[0][0] <= self.scene.time + 1e-9:
                heapq.heappop(self.jobs)[2]()
        except Exception as error:
            raise located(error, self.script_files) from error

    def _perform(self, name: str, blocks: tuple[Block, ...]) -> None:
        self.enter()
        for person in self.named(name):
            own = [
                replace(block, behaviors=tuple(self._prepared(person, block, each) for each in block.behaviors))
                for block in blocks
            ]
            self.scene.people[person]._perform(own)

    def _prepared(self, person: str, block: Block, behavior: Behavior) -> Behavior:
        if behavior.kind == "gesture":
            behavior = self.library.mapped(self.characters[person], behavior)
        if name := behavior.attributes.get("name") or behavior.attributes.get("posture"):
            self.library.offer(name)
            self._playing[person, block.id, behavior.id] = name
        return behavior

    def _hear(self, event: Event) -> None:
        if event["event"] == "message":
            self._handle(SBEvent("message", event["message"]))
        elif event["event"] == "sync" and event["point"] == "start":
            name = self._playing.pop((event["person"], event["block"], event["behavior"]), None)
            for seconds, happening in self.library.events_of(name) if name else ():
                self.later(event["t"] + seconds - self.scene.time, partial(self._handle, happening))
        elif event["event"] == "arrived":
            self._handle(SBEvent("locomotion", f"{event['person']} success"))

    def _handle(self, event: SBEvent) -> None:
        if handler := self.handlers.get(event.getType()):
            handler.executeAction(event)


class _TickingScene(Scene):
    """Scripts and timed commands take their turns while the clock moves."""

    def __init__(self, world: World, seed: int) -> None:
        super().__init__(seed)
        self._world, self._ticks = world, 0

    def _busy(self) -> bool:
        if self._world.scripts:
            return self.time < SCRIPTED_SECONDS
        return bool(self._world.jobs) or super()._busy()

    def _advance(self, until: float) -> None:
        world, noted, strikes, heard = self._world, [], [], list[Event]()
        while True:
            update = self._ticks / TICKS <= self.time + 1e-9
            self._ticks += update
            world.tick(heard, update)
            was = self.time
            super()._advance(max(min(until, self._ticks / TICKS, world.jobs[0][0] if world.jobs else math.inf), was))
            heard = self._noted
            noted += heard
            strikes += self._strikes
            if was >= until and not heard:
                break
        self._noted, self._strikes = noted, strikes
