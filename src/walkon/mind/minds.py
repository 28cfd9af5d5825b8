"""All the minds in one place, as rows. They sense and feel together, and only those with something new deliberate."""

import math

import numpy as np

from walkon.arrays import Bools, Floats, Ints
from walkon.geometry.rigid import Vec
from walkon.mind import senses
from walkon.mind.maps import CognitiveMap
from walkon.mind.settings import AFFORDANCES, SENSORS, Settings, pedestrian_map
from walkon.mind.surroundings import Surroundings
from walkon.tables import Table
from walkon.world.travel import Traveller

TICK = 0.5  # seconds
EMOTIONS = ("fear", "sadness", "joy")
SEAT, HELPER, SEARCH, THREAT, FEAR_SEEN, FATIGUE, LOST, ANXIETY, RELIEF = (
    SENSORS.index(name) for name in ("seat", "helper", "search", *SENSORS[len(AFFORDANCES) :])
)
_STATE = np.dtype(
    [
        *((name, "f8") for name in ("endurance", "pace", "next_question")),
        *((name, "?") for name in ("can_sit", "has_seat", "resting", "travelling")),
        ("map", "i8"),
        ("chosen", "i8"),  # among AFFORDANCES, or -1
        ("sensors", "f8", len(SENSORS)),
        ("activations", "f8", len(AFFORDANCES)),
        ("emotions", "f8", len(EMOTIONS)),
    ],
    align=True,
)
_NEAR_A_SEAT = 40.0  # metres at which one is half as accessible
_RECOVERY, _FEELINGS_LAST = 15.0, 6.0  # seconds in which fatigue, and a start or a relief, fall by half


class Minds:
    def __init__(self, surroundings: Surroundings) -> None:
        self.surroundings, self.time = surroundings, 0.0
        self.senses, self.states = Table(senses.SENSES), Table(_STATE)
        self.memory = np.zeros((0, len(surroundings.items)), np.float32)  # 0 for what is not known
        self.taken = np.zeros(len(surroundings.items), bool)  # seats
        self._maps: dict[object, tuple[CognitiveMap, Table]] = {}

    def __len__(self) -> int:
        return len(self.senses)

    def add(self, settings: Settings, who: Traveller) -> int:
        own, state = self.senses.append(), self.states.append()
        own["sight"], own["field"] = settings.sight, math.cos(math.radians(settings.field / 2.0)) - 1e-9
        own["hearing_loss"], own["touch"], own["attention"] = settings.hearing_loss, settings.touch, settings.attention
        own["fading"], own["helper"] = 0.5 ** (TICK / settings.memory), -1
        state["sensors"][[FATIGUE, ANXIETY]] = settings.fatigue, settings.anxiety
        state["chosen"], state["pace"] = -1, 1.0
        self.embody(len(self) - 1, who)
        if settings.map not in self._maps:
            map = CognitiveMap(settings.map) if settings.map else pedestrian_map()
            self._maps[settings.map] = map, Table(np.float64, len(map.concepts))
        state["map"] = list(self._maps).index(settings.map)
        self._maps[settings.map][1].append()
        self.make_room()
        return len(self) - 1

    def embody(self, mind: int, who: Traveller) -> None:
        state = self.states.rows[mind]
        state["endurance"], state["has_seat"], state["can_sit"] = who.endurance, who.has_seat, not who.has_seat

    def make_room(self) -> None:
        """For minds and items that have been added."""
        (rows, columns), items = self.memory.shape, len(self.surroundings.items)
        if rows < len(self) or columns < items:
            self.memory = np.pad(self.memory, ((0, len(self) * (rows < len(self))), (0, items - columns)))
            self.taken = np.pad(self.taken, (0, items - columns))

    def map_of(self, mind: int) -> CognitiveMap:
        return list(self._maps.values())[int(self.states.rows[mind]["map"])][0]

    def sense(self, eyes: Floats, aheads: Floats, heads: Floats, fears: Floats, selves: Ints) -> Bools:
        """One tick. `heads` and `fears` are everybody's, among whom the minds are `selves`. Returns who has news."""
        own, states, tables = self.senses.rows, self.states.rows, self.surroundings.sightlines.tables
        sensors, self.time = states["sensors"], self.time + TICK
        gone = np.linalg.norm((eyes - own["eye"])[:, ::2], axis=1) * own["ahead"].any(axis=1)
        own["eye"], own["ahead"] = eyes, aheads
        senses.glance(*tables, self.surroundings.cues, own, self.memory)
        searching = sensors[:, SEARCH] > 0.0
        senses.see_people(*tables, heads, fears, selves, searching & (states["next_question"] <= self.time), own)

        rested, fading = 0.5 ** (TICK / _RECOVERY), 0.5 ** (TICK / _FEELINGS_LAST)
        tired = np.minimum(sensors[:, FATIGUE] + gone / states["endurance"], 1.0)
        sensors[:, FATIGUE] = np.where(states["resting"], rested * sensors[:, FATIGUE], tired)
        sensors[:, THREAT] = np.maximum(own["threat"], fading * sensors[:, THREAT])
        # Somebody who is being approached is kept in mind, even while they are out of sight.
        approaching = (states["chosen"] == HELPER) & (sensors[:, HELPER] > 0.0)
        sensors[:, FEAR_SEEN], sensors[:, HELPER] = own["fear_seen"], 0.7 * ((own["helper"] >= 0) | approaching)
        sensors[:, LOST] = (sensors[:, LOST] + TICK) * searching
        sensors[:, RELIEF] *= fading
        weary = np.flatnonzero(sensors[:, FATIGUE] > 0.2)
        sensors[:, SEAT] = 0.0
        sensors[weary, SEAT] = np.maximum(self.seats(weary).max(axis=1, initial=0.0), states["has_seat"][weary])
        return np.asarray(own["noticed"][:, 0] >= 0)

    def seats(self, minds: Ints) -> Floats:
        """How much of each item is perceived as a seat: as it is remembered, and as near as it is."""
        cues, found = self.surroundings.cues, np.zeros((len(minds), len(self.taken)))
        cues = cues[[item.kind == "seat" for item in self.surroundings.tellers]] if len(minds) else cues[:0]
        apart = np.linalg.norm((cues["at"] - self.senses.rows["eye"][minds, None]) * (1.0, 10.0, 1.0), axis=-1)
        remembered = np.minimum(0.5 + self.memory[minds][:, cues["item"]], 1.0) * (
            self.memory[minds][:, cues["item"]] > 0
        )
        found[:, cues["item"]] = remembered * _NEAR_A_SEAT / (_NEAR_A_SEAT + np.maximum(apart - 10.0, 0.0))
        return np.asarray(found * ~self.taken * self.states.rows["can_sit"][minds, None])

    def select(self) -> Bools:
        """Let each map settle on an affordance. Returns whose has changed."""
        states = self.states.rows
        before = states["chosen"].copy()
        for number, (map, table) in enumerate(self._maps.values()):
            rows = slice(None) if len(self._maps) == 1 else states["map"] == number
            sensors = states["sensors"][rows]
            attractor = map._settle(
                table.rows, map._external(sensors[:, [SENSORS.index(each) for each in map.sensors]])
            )
            table.rows[:] = attractor.states
            peaks = np.pad(attractor.peaks, ((0, 0), (0, 1)))  # The last column serves for concepts that a map lacks.
            for field, names in (("activations", AFFORDANCES), ("emotions", EMOTIONS)):
                states[field][rows] = peaks[
                    :, [map.concepts.index(each) if each in map.concepts else -1 for each in names]
                ]
            states["pace"][rows] = map.effectors(attractor.states).get("pace", 1.0)
        ranks = np.where(states["sensors"][:, : len(AFFORDANCES)] > 0.0, states["activations"], -2.0)
        states["chosen"] = np.where((ranks.max(axis=1) > -2.0) & states["travelling"], ranks.argmax(axis=1), -1)
        return np.asarray(states["chosen"] != before)

    def hear(self, source: Vec, decibels: float) -> Floats:
        """The decibels by which each hears it; below 0 for not at all. One that is very loud startles."""
        margins, sensors = np.zeros(len(self)), self.states.rows["sensors"]
        senses.hear(*self.surroundings.sightlines.tables, source, decibels, self.senses.rows, margins)
        sensors[:, THREAT] = np.maximum(sensors[:, THREAT], np.clip((margins - 40.0) / 20.0, 0.0, 1.0))
        return margins
