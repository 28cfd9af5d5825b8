"""<posture> and <postureShift>, and the dialects' <torso>, <shoulder> and <legs>."""

from collections.abc import Mapping

from walkon.behavior.acts.act import HOLDING, LEGS, RIGID, SEVEN_POINTS, WAITING, Act, Situation, Times
from walkon.behavior.acts.attributes import Attributes
from walkon.behavior.acts.expressivity import described
from walkon.behavior.acts.getting_there import LEG_POSES, QUICKEST, STANCES, Change
from walkon.behavior.acts.joint_moves import joint_move
from walkon.behavior.acts.poses import NEUTRAL, Poses, Wanted, nearest_pose
from walkon.behavior.lexicon.entries import Names
from walkon.behavior.lexicon.matching import find, spelled, words_in
from walkon.behavior.schedule import Phase, Timing
from walkon.behavior.script import SUBSTITUTED, Block
from walkon.behavior.stage import Stage
from walkon.body.hanim import LEFT, RIGHT
from walkon.errors import suggest
from walkon.gait.seats import spells
from walkon.gait.walker import Walker
from walkon.geometry.easing import clamp

_HOLD_SECONDS, _QUICKEST_POSE = 2.0, 0.3
_AFTER = 0.7  # of the time to take a pose, which comes after the stance is reached
_TWO_POINTS, _FOUR_POINTS = ("start", "end"), ("start", "ready", "relax", "end")
_BOTH = (LEFT, RIGHT)
_PARTS: dict[str, tuple[str | None, tuple[int, ...]]] = {
    **{f"{limb}S": (f"{limb.lower()}s", _BOTH) for limb in ("ARM", "LEG")},
    **{
        f"{name}_{limb}": (f"{limb.lower()}s", (side,))
        for limb in ("ARM", "LEG")
        for side, name in enumerate(("LEFT", "RIGHT"))
    },
    **{
        "HEAD": ("head", _BOTH),
        "TORSO": ("trunk", _BOTH),
        "SHOULDERS": ("shoulders", _BOTH),
        "WHOLEBODY": (None, _BOTH),
    },
}
_ELEMENTS = {"torso": "trunk", "shoulder": "shoulders", "legs": "legs"}
_STANCE_NAMES = {
    "SITTING": Names(("SIT", "SEATED"), ("CHAIR",)),
    "STANDING": Names(("STAND",)),
    "CROUCHING": Names(("CROUCH", "SQUATTING", "SQUAT"), ("KNEEL",)),
    "LYING": Names(("LIE",), ("LAY", "SUPINE", "PRONE", "SLEEP")),
}


class Stance(Act):
    """A shift lasts. A posture is taken up by `ready`, and from `relax` the person goes back to how they were."""

    def __init__(
        self,
        stance: str | None,
        wanted: list[Wanted],
        points: tuple[str, ...],
        lasts: bool,
        situation: Situation,
        target: str | None = None,
    ) -> None:
        walker, now = situation.walker, situation.now
        self._stage, self._person, self._points, self._lasts = situation.stage, situation.person, points, lasts
        self._poses = Poses([pose for pose in wanted if pose.name not in LEG_POSES], lasts, situation)
        legs = next((pose for pose in reversed(wanted) if pose.name in LEG_POSES), None)
        if not situation.is_free(LEGS) or situation.follows_walk:
            now = max(now, walker.finish()) if stance or legs else now
        self._change, self._under_way = Change(stance, legs, target, situation, now), False
        self.travels = bool(stance or legs)
        # Someone who only changes the pose of their arms may walk meanwhile.
        self.claims = (LEGS,) if self._change.moves or (self.travels and not wanted) else ()
        self.warnings = self._change.warnings + self._poses.warnings
        super().__init__(self._timing(0.0))

    def _timing(self, gone: float) -> Timing:
        change, posing = self._change, self._poses.seconds
        give, least = RIGID if change.moves else 1.0, _QUICKEST_POSE * posing
        going = Phase(gone + max(change.least, least), gone + max(change.natural + _AFTER * posing, posing), give=give)
        if self._points == _TWO_POINTS:
            return Timing(self._points, (going,))
        hold = Phase(0.0, 0.0 if self._lasts else _HOLD_SECONDS, give=HOLDING)
        back = Phase(max(QUICKEST * change.back, least), max(change.back, posing), give=give)
        pauses = (Phase(0.0, 0.0, give=WAITING),) * (len(self._points) - len(_FOUR_POINTS))
        return Timing(self._points, (going, *pauses, hold, Phase(0.0, 0.0) if self._lasts else back))

    def resume(self, walker: Walker, began: float, now: float) -> bool:
        if resumed := self._change.resume(walker, now):
            self.timing = self._timing(now - began)
        return resumed

    def steer(self, walker: Walker, times: Times) -> None:
        if self._change.moves:
            start, ready = times["start"], times.get("ready", times["end"])
            ready -= clamp(ready - start - self._change.natural, 0.0, _AFTER * self._poses.seconds)
            self._change.steer(walker, start, ready, not self._lasts)
            self._time_return(walker, times)

    def start(self, times: Times) -> None:
        self._under_way = True
        self._poses.start(self._posing(times))
        if self._change.moves:
            self._stage.seats.heed(self._person)

    def retime(self, times: Times) -> None:
        if self._under_way:
            self._poses.retime(self._posing(times))
            self._time_return(self._stage.mover(self._person), times)

    def interrupt(self, now: float) -> None:
        self._poses.interrupt(now)
        if self._change.moves:
            self._change.interrupt(self._stage.mover(self._person), now, not self._lasts)

    def _posing(self, times: Times) -> Times:
        """The arms and trunk take their pose as the stance is reached, and leave it first."""
        ready, longest = times.get("ready", times["end"]), 1.5 * self._poses.seconds
        late = {"start": max(times["start"], ready - self._poses.seconds)} if self._change.moves else {}
        early = {} if self._lasts or not self._change.moves else {"end": min(times["end"], times["relax"] + longest)}
        return {
            **times,
            "ready": ready if self._change.moves else min(ready, times["start"] + longest),
            **late,
            **early,
        }

    def _time_return(self, walker: Walker, times: Times) -> None:
        if self._change.moves and self._change.back and not self._lasts:
            self._change.time_return(walker.spells, times)


class _Reading:
    """The poses that a behaviour names, and what stands in for those that are unknown."""

    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self.wanted: list[Wanted] = []
        self.warnings: list[tuple[str, str]] = []

    def add(self, name: str, part: str | None, sides: tuple[int, ...] = _BOTH) -> None:
        match = nearest_pose(name, part, self._situation)
        if part is None and match.name == NEUTRAL["arms"] and "ARM" not in spelled(name):
            self.wanted += [Wanted(each) for each in (*NEUTRAL.values(), "LEGS_NEUTRAL")]
        self.wanted.append(Wanted(match.name, match.sides or sides if sides == _BOTH else sides))
        if not match.exact:
            self.warnings.append((SUBSTITUTED, f"there is no pose '{name}', so they take the pose {match.name}."))

    def act(self, stance: str | None, points: tuple[str, ...], lasts: bool, target: str | None = None) -> Act:
        act = Stance(stance, self.wanted, points, lasts, self._situation, target)
        act.warnings += tuple(self.warnings)
        return act


def plan_posture(attributes: Attributes, situation: Situation) -> Act:
    reading, lasts = _Reading(situation), attributes.kind == "postureShift"
    poses: list[Mapping[str, str]] = [child.attributes for child in attributes.children if child.name == "pose"]
    if shape := attributes.text("shape", "lexeme"):  # as the drafts write it
        poses.append({"lexeme": shape, "part": attributes.text("part") or ""})
    for pose in poses:
        written = spelled(pose.get("part") or pose.get("type") or "WHOLEBODY").replace("WHOLE_", "WHOLE")
        if written not in _PARTS:
            raise attributes.refusal(f"there is no part '{written}' for a <pose>. {suggest(written, _PARTS)}")
        if not pose.get("lexeme"):
            raise attributes.refusal('a <pose> needs a lexeme, such as <pose part="ARMS" lexeme="ARMS_CROSSED"/>.')
        reading.add(pose["lexeme"], *_PARTS[written])

    named = [child.attributes.get("type", "") for child in attributes.children if child.name == "stance"]
    named += filter(None, [attributes.text("stance")])
    if len(named) > 1 or "" in named or not (named or poses):
        raise attributes.refusal(f'<{attributes.kind}> needs one stance, such as <stance type="SITTING"/>, or a pose.')
    stance = find(named[0], _STANCE_NAMES) if named else None
    if named and not stance:
        raise attributes.refusal(f"there is no stance '{named[0]}'. {suggest(named[0], STANCES)}")
    if stance and not stance.exact:
        reading.warnings.append(
            (SUBSTITUTED, f"there is no stance '{named[0]}', so they take the stance {stance.name}.")
        )
    target = attributes.text("target") if stance and stance.name == "SITTING" else None
    return reading.act(stance.name if stance else None, _TWO_POINTS if lasts else _FOUR_POINTS, lasts, target)


def neutral_stance(stage: Stage, person: int, block: Block) -> float:
    """Stand someone up for a REPLACE block, and return when it may begin. Nobody gets up only to sit down again."""
    own = stage.walkers.spells.rows[person]
    shifts = (Attributes(behavior) for behavior in block.behaviors if behavior.kind == "postureShift")
    if any(shift.text("stance") or any(child.name == "stance" for child in shift.children) for shift in shifts):
        return stage.now
    spells.leave(own, stage.now)
    return max(spells.standing_at(own), stage.now)


def plan_part(attributes: Attributes, situation: Situation) -> Act:
    name = attributes.text("lexeme", "posture", "type", "shape") or described(attributes).get("reference")
    if not name:
        raise attributes.missing("lexeme")
    reading = _Reading(situation)
    reading.add(name, _ELEMENTS[attributes.kind])
    return reading.act(None, SEVEN_POINTS, False)


def gesture_pose(name: str, attributes: Attributes, situation: Situation, lasts: bool) -> Act:
    """A <gesture> that names a pose of the arms, as Greta's do for the pose that the arms rest in."""
    reading, mode = _Reading(situation), spelled(attributes.text("mode", "hand") or "")
    reading.add(name, "arms", _PARTS.get(f"{mode.partition('_')[0]}_ARM", (None, _BOTH))[1])
    return reading.act(None, SEVEN_POINTS, lasts)


def substitute_pose(name: str, attributes: Attributes, situation: Situation) -> Act:
    """A lasting stand-in for a posture's motion that is not loaded. It replaces any earlier pose."""
    match = nearest_pose(name, None, situation)
    stances = (find(word, _STANCE_NAMES) for word in words_in(name))
    stance = next((found.name for found in stances if found and found.exact and found.name != "STANDING"), None)
    wanted = [*map(Wanted, NEUTRAL.values()), Wanted(match.name, match.sides or _BOTH)]
    act, taken = Stance(stance, wanted, SEVEN_POINTS, True, situation), " and ".join(filter(None, (stance, match.name)))
    act.warnings += ((SUBSTITUTED, f"there is no motion '{name}', so they take the pose {taken}."),)
    return act


def _plan_passing_posture(attributes: Attributes, situation: Situation) -> Act:
    return joint_move(attributes, situation) or plan_posture(attributes, situation)


KINDS = {"posture": _plan_passing_posture, "postureShift": plan_posture, **dict.fromkeys(_ELEMENTS, plan_part)}
