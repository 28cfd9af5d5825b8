"""What can be said of a mind, in a file or in Python."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from walkon.body.aids import Aid
from walkon.mind.maps import CognitiveMap
from walkon.mind.senses import MOST_NOTICED
from walkon.paths import named
from walkon.world.given import Given

AFFORDANCES = ("onward", "steps", "ramp", "lift", "seat", "sign", "helper", "search")
SENSORS = (*AFFORDANCES, "threat", "fear_seen", "fatigue", "seconds_lost", "anxiety", "relief")
_RANGES = {
    **{"sight": (0, 500), "field": (0, 360), "hearing_loss": (0, 130), "touch": (0, 3), "memory": (0.5, 1e9)},
    **{"attention": (1, MOST_NOTICED), "fatigue": (0, 1), "anxiety": (0, 1)},
}
KEYS = (*_RANGES, "map", "speaks", "knows", "goals")


@cache
def pedestrian_map() -> CognitiveMap:
    return CognitiveMap(Path(__file__).with_name("pedestrian.yaml"))


@dataclass(frozen=True, slots=True)
class Settings:
    sight: float = 30.0  # metres
    field: float = 180.0  # degrees
    hearing_loss: float = 0.0  # decibels
    touch: float = 0.5  # metres from the body's middle
    memory: float = 120.0  # seconds in which a memory fades by half
    attention: float = 3  # things taken in at a glance
    fatigue: float = 0.0
    anxiety: float = 0.0
    speaks: bool = False  # aloud, why they choose as they do
    map: Path | None = None


def read_settings(given: Given, folder: Path, aid: Aid | None = None) -> Settings:
    """A white cane stands for low vision and a longer touch, unless those are given."""
    given = given.mapping(KEYS)
    numbers = {"sight": 2.0, "touch": 1.3} if aid and aid.works_as == "white-cane" else {}
    numbers |= {key: given.get(key).number(*ends) for key, ends in _RANGES.items() if given.has(key)}
    with given.locating():
        path = named(folder, str(given.get("map").value)) if given.has("map") else None
    if path and (unknown := set(CognitiveMap(path).sensors) - set(SENSORS)):
        raise given.get("map").error(f"a pedestrian has no sensor '{min(unknown)}'; theirs are {', '.join(SENSORS)}")
    return Settings(**numbers, speaks=given.get("speaks", False).flag(), map=path)
