"""All that behaviours act on: the walkers, the track tables, and what has a name."""

from dataclasses import dataclass, field

from walkon.behavior.controllers.gaze import GAZE
from walkon.behavior.controllers.gesture import GESTURE
from walkon.behavior.controllers.head import HEAD
from walkon.behavior.controllers.tracks import Tracks
from walkon.gait.group import Walkers
from walkon.geometry.rigid import Vec


@dataclass(slots=True, eq=False)
class Stage:
    now: float = 0.0
    walkers: Walkers = field(default_factory=Walkers)
    people: dict[str, int] = field(default_factory=dict)  # each one's row
    things: dict[str, Vec] = field(default_factory=dict)
    gazes: Tracks = field(default_factory=lambda: Tracks(GAZE))
    heads: Tracks = field(default_factory=lambda: Tracks(HEAD))
    gestures: Tracks = field(default_factory=lambda: Tracks(GESTURE))
    resting_gaze: dict[int, int] = field(default_factory=dict)  # by person, the track of their latest gaze shift
