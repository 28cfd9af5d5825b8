"""The minds of a scene. Twice a second they all sense from where their heads are, and those with news decide."""

import bisect
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from walkon.arrays import Floats
from walkon.body import hanim
from walkon.errors import InputError
from walkon.geometry.rigid import Vec, add, put_vec, rotate, unit, vec_at
from walkon.kernels import kernel
from walkon.mind.minds import SEARCH, TICK, Minds
from walkon.mind.surroundings import Surroundings
from walkon.motion.joints import in_world
from walkon.scene.items import aspects_of, place_of
from walkon.scene.minds import SHOWN, Mind
from walkon.text import read_number
from walkon.world.given import Given

if TYPE_CHECKING:
    from walkon.scene.scene import Scene

_EYE = hanim.EYE[hanim.LEFT]
_MOUTH = 1.5  # metres above where a person stands


class Thinking:
    def __init__(self, scene: "Scene") -> None:
        self.scene, self._stage = scene, scene._stage
        self.rows = Minds(Surroundings(self._stage.walkers.place.site))
        self.minds: dict[str, Mind] = {}
        self._all: list[Mind] = []
        self._people = np.zeros(0, np.int64)
        self._cues: dict[str, int] = {}  # of things
        self._sounds: list[tuple[float, str | Vec, float]] = []
        self._began, self._ticks = self._stage.now, 0
        self._stage.chores.append((self._began, self._tick))

    @property
    def busy(self) -> bool:
        return bool(self._sounds and self._all) or any(mind.busy for mind in self._all)

    def add(self, name: str, settings: Given, folder: Path) -> Mind:
        if name in self.minds:
            raise InputError(f"'{name}' has a mind already.")
        self.note_things()
        self.minds[name] = mind = Mind(self, name, settings, folder)
        self._all.append(mind)
        self._people = np.append(self._people, self._stage.people[name])
        return mind

    def expect(self, source: str | Vec, decibels: float, time: float) -> None:
        bisect.insort(self._sounds, (time, source, decibels), key=lambda sound: sound[0])

    def note_things(self) -> None:
        things, place = self._stage.things, self.rows.surroundings
        for name in sorted(things.numbers.keys() - things.fixed - self._cues.keys()):
            self._cues[name] = place.add_thing(name)
        self.rows.make_room()

    def _tick(self) -> None:
        self._ticks += 1
        self._stage.chores.append((self._began + self._ticks * TICK, self._tick))
        if not self._all:
            return
        rows, states = self.rows, self.rows.states.rows
        heads, aheads = self._look()
        if self.scene._physics:
            rows.senses.rows["sight"] = np.minimum(
                [mind._settings.sight for mind in self._all],
                self.scene._physics.sight(heads[self._people], aheads[self._people]),
            )
        moods = (each.mood for each in self._stage.walkers.conditions)
        fears = np.array([mood.amount if mood and mood.emotion == "fear" else 0.0 for mood in moods])
        news = rows.sense(heads[self._people], aheads[self._people], heads, fears, self._people)
        for row in np.flatnonzero(states["sensors"][:, SEARCH]).tolist():
            self._all[row]._walker.look_round()
        due = np.array([mind._due for mind in self._all])
        awake = [self._all[row] for row in np.flatnonzero(news | due).tolist() if self._all[row]._present]
        self._listen()
        for mind in awake:
            mind._take_in(bool(news[mind._row]))
        changed = rows.select()
        strongest = states["emotions"].max(axis=1)
        moved = (strongest > SHOWN) | np.array([mind._emotion is not None for mind in self._all])
        for row in np.flatnonzero(changed | due | news | moved).tolist():
            if self._all[row]._present:
                self._all[row]._decide(bool(changed[row]))

    def _look(self) -> tuple[Floats, Floats]:
        """Everybody's eyes, and the level direction of their faces. Things and doors are brought up to date."""
        stage, place, pose = self._stage, self.rows.surroundings, self._stage.posed()
        heads, aheads = np.empty((2, len(pose.roots), 3))
        _heads(pose.offsets, pose.roots, pose.rotations, heads, aheads)
        self.note_things()
        aspects = aspects_of(self.scene)
        for name, number in self._cues.items():
            cue = place.cues[number]
            cue["range"] = cue["tangible"] = name in aspects
            if name in aspects:
                row = stage.things.table.rows[stage.things.numbers[name]]
                cue["at"] = add(tuple(row["at"].tolist()), (0.0, float(row["middle"]), 0.0))
                cue["threat"] = _threat(aspects[name].semantic.get("threat"))
        for door in place.site.doors:
            place.sightlines.set_door(door.id, aspects[door.id].semantic.get("state", "open") != "open")
        return heads, aheads

    def _listen(self) -> None:
        while self._sounds and self._sounds[0][0] <= self._stage.now:
            _, source, decibels = self._sounds.pop(0)
            if isinstance(source, str) and source not in self._stage.people and source not in self._stage.things:
                continue
            at = place_of(self.scene, source) if isinstance(source, str) else source
            at = add(at, (0.0, _MOUTH * (source in self._stage.people), 0.0))
            for row in np.flatnonzero(self.rows.hear(at, decibels) > 0.0).tolist():
                if self._all[row]._present and self._all[row]._id != source:
                    self._all[row]._turn_to(at)


def _threat(written: str | None) -> float:
    try:
        return min(max(read_number(written or "0"), 0.0), 1.0)
    except InputError:
        return float(str(written).lower() in ("true", "yes"))


@kernel
def _heads(offsets: Floats, roots: Floats, rotations: Floats, heads: Floats, aheads: Floats) -> None:
    for person in range(len(roots)):
        skull, turn = in_world(offsets, roots, rotations, person, hanim.SKULL)
        _, up, forward = vec_at(offsets[person], _EYE)
        put_vec(heads, person, add(skull, rotate(turn, (0.0, up, forward))))
        x, _, z = rotate(turn, (0.0, 0.0, 1.0))
        put_vec(aheads, person, unit((x, 0.0, z)))
