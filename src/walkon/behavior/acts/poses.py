"""Poses of the arms, trunk, head and shoulders: finding one by name, and holding it."""

from typing import NamedTuple

from walkon.arrays import Row
from walkon.behavior.acts.act import BEYOND_ABILITY, HANDS, Situation, Times, TrackedAct
from walkon.behavior.acts.arm import Arm, adapted, build_for
from walkon.behavior.acts.hands import arm_joints
from walkon.behavior.controllers import keys as k
from walkon.behavior.controllers.tracks import END, FADE_SECONDS, FOR_EVER, READY, RELAX, START
from walkon.behavior.lexicon.entries import Names
from walkon.behavior.lexicon.fitting import fitted
from walkon.behavior.lexicon.matching import Match, find
from walkon.behavior.schedule import Timing
from walkon.body import abilities as a
from walkon.body.hanim import LEFT, RIGHT
from walkon.motion import posture as p
from walkon.motion.ranges import spine_room

NEUTRAL = {"arms": "ARMS_NEUTRAL", "trunk": "UPRIGHT", "head": "HEAD_NEUTRAL", "shoulders": "SHOULDERS_NEUTRAL"}
_LEGS = {
    "LEGS_NEUTRAL": Names(words=("NEUTRAL", "TOGETHER", "CLOSED", "REST")),
    "LEGS_OPEN": Names(("LEGS_APART",), ("OPEN", "APART", "WIDE", "SPREAD")),
    "LEGS_CROSSED": Names(words=("CROSS", "CROSSED")),
}
_PARTS = {"trunk": p.TRUNK_PART, "head": p.HEAD_PART, "shoulders": p.SHOULDERS_PART}
_STAGGER = 0.18  # of the time to take a pose
_OFF_THE_MARK = 0.35  # radians


class Wanted(NamedTuple):
    name: str
    sides: tuple[int, ...] = (LEFT, RIGHT)


def _known(situation: Situation, part: str | None) -> dict[str, Names]:
    poses = situation.stage.layers.lexicon.poses
    own = {name: pose.names for name, pose in poses.items() if part in (None, pose.part)}
    return own | (_LEGS if part in (None, "legs") else {})


def names_pose(name: str, situation: Situation) -> bool:
    match = find(name, _known(situation, "arms"))
    return match is not None and match.exact


def nearest_pose(name: str, part: str | None, situation: Situation) -> Match:
    """A name that is like no other gets the part's neutral pose."""
    near, anywhere = find(name, _known(situation, part)), find(name, _known(situation, None))
    if anywhere and anywhere.exact and not near:
        return anywhere
    return near or Match(NEUTRAL.get(part or "arms", "LEGS_NEUTRAL"), False)


class Poses(TrackedAct):
    """A row for each part. Gestures play over them, so they claim nothing."""

    def __init__(self, wanted: list[Wanted], lasts: bool, situation: Situation) -> None:
        poses, build, abilities = situation.stage.layers.lexicon.poses, build_for(situation), situation.walker.abilities
        aid = situation.walker.condition.fitted[0]
        idle = aid is not None and aid.works_as == "wheelchair" and not situation.walker.going
        on_aid = situation.stage.hands_in_use(situation.person, not idle)
        self._lasts, self._held, self.seconds = lasts, {}, 0.0
        for name, sides in wanted:
            pose = poses[name]
            for side in sides if pose.part == "arms" else (LEFT,):
                path = (pose.other if side == LEFT else ()) or pose.keys
                arm, keys = Arm(situation, side), fitted(build, path)
                self._held[_PARTS.get(pose.part, side)] = arm, keys
                joints = arm_joints([side]) if pose.part == "arms" else [a.TRUNK, a.NECK]
                self.seconds = max(self.seconds, 1.25 * (1.0 + 1.5 * float(abilities["slowness"][joints].max())))
                if not len(keys):
                    continue
                if pose.part == "arms":
                    arm.contact, arm.adaptation = build.point(path[0]), adapted(situation, side, keys[0])
                    if side in on_aid:
                        self._falls_short(f"{HANDS[side]} stays on their aid, and is left out of {name} meanwhile.")
                    elif arm.adaptation.miss > _OFF_THE_MARK:
                        self._falls_short(f"{HANDS[side]} cannot get to its place in {name}.")
                for axis, angle in enumerate(keys[0, k.TRUNK : k.HEAD]):
                    low, high = spine_room(abilities, a.TRUNK, axis)
                    if abs(angle) > 0.1 and not low <= 0.3 * angle <= high:
                        self._falls_short(f"the trunk hardly bends that way, so {name} is slight.")
        timing = Timing(("start",), ())  # It is timed by the act that it is part of.
        super().__init__(timing, situation.stage.layers.poses, situation.person, len(self._held))

    def _falls_short(self, message: str) -> None:
        self.warnings += ((BEYOND_ABILITY, message),)

    def retime(self, times: Times) -> None:
        super().retime({"ready": times["end"], **times})

    def interrupt(self, now: float) -> None:
        if not self._lasts:
            super().interrupt(now)

    def fill(self, row: Row, index: int) -> None:
        part, (arm, keys) = list(self._held.items())[index]
        arm.write(row)
        row["part"], row["lift"], row["keys"] = part, 1.0, len(keys)
        if len(keys):
            row["key_values"][:2] = keys
        # The left arm is the first to arrive, since the right lies over it.
        lead = _STAGGER * (row["times"][READY] - row["times"][START])
        if part in (LEFT, RIGHT):
            row["times"][READY if part == LEFT else START] += -lead if part == LEFT else lead
        if self._lasts:
            rows, taken = self._tracks.rows, row["times"][READY] + FADE_SECONDS
            earlier = (rows["person"] == self._person) & (rows["part"] == part) & (rows["serial"] < row["serial"])
            rows["gone"][earlier & (rows["gone"] > taken)] = taken
            row["times"][[RELAX, END]], row["gone"] = FOR_EVER, FOR_EVER if len(keys) else taken
