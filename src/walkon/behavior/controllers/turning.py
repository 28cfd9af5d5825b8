"""Single joints that are turned to an angle. Few scenes have any, so this is plain Python and compiles nothing."""

import math
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from walkon.arrays import Floats, Row
from walkon.behavior.controllers.layer import NOISE, Layer, Pose
from walkon.behavior.controllers.tracks import END, FADE_SECONDS, READY, RELAX, START, Tracks, track_type
from walkon.body import hanim
from walkon.gait.anatomy import ankle_angles, hip_angles
from walkon.geometry.easing import ease, mix
from walkon.geometry.rigid import NO_TURN, Quat, about_x, about_y, about_z, add, as_quat, as_vec, mul, rotate
from walkon.motion import posture as p

if TYPE_CHECKING:
    from walkon.behavior.stage import Stage

ARM, LEG, PELVIS = range(3)  # An arm's channels are those of a posture, and so are the pelvis's.
HIP_FLEXION, HIP_ABDUCTION, HIP_INWARD, KNEE, DORSIFLEXION, EVERSION, TOES = range(7)
# What takes a foot straight up off the floor, with its sole level.
LIFTED = {HIP_FLEXION: math.radians(16), KNEE: math.radians(32), DORSIFLEXION: math.radians(16)}

# A goal is NaN where the channel is left alone. `yields` marks one that only makes room for the joint that was named.
# A hand that `lets_go` leaves its aid while the person stands still.
TURN = track_type(
    ("limb", "i8"), ("side", "i8"), ("goals", "f8", p.ARM_CHANNELS), ("yields", "?", p.ARM_CHANNELS), ("lets_go", "?")
)
_OVER_THE_FOOT = 0.8  # of the way from the walker's path to the ankle that bears them


class Turning(Layer):
    order = NOISE - 1

    def __init__(self, stage: "Stage") -> None:
        super().__init__(stage)
        self.turns = Tracks(TURN)

    def has_arm(self, person: int, side: int, now: float) -> bool:
        rows = self.turns.rows
        own = (rows["person"] == person) & (rows["limb"] == ARM) & (rows["side"] == side)
        return bool((own & rows["lets_go"] & (rows["gone"] > now)).any())

    def carry(self, pose: Pose) -> None:
        for track, posture, weight in self._playing(PELVIS, pose.now):
            for channel, goal in _goals(track).items():
                posture["angles"][channel] = mix(posture["angles"][channel], goal, weight * _standing(posture))
        for track, posture, weight in self._playing(LEG, pose.now):
            x, _, z = self._stage.walkers.feet.rows[track["person"], 1 - track["side"]]["ankle"]
            aside = (x - posture["x"]) * math.cos(posture["heading"]) - (z - posture["z"]) * math.sin(
                posture["heading"]
            )
            shifted = ease(weight, 0.0, 0.35) * _standing(posture)
            posture["angles"][p.SIDE] = mix(posture["angles"][p.SIDE], _OVER_THE_FOOT * aside, shifted)

    def support(self, pose: Pose) -> None:
        """The weight has moved over before the foot lifts, and the foot is clear before it travels."""
        for track, posture, weight in self._playing(LEG, pose.now):
            side, rotations, weight = int(track["side"]), pose.rotations[track["person"]], weight * _standing(posture)
            before = _leg_angles(rotations, side)
            angles = list(before)
            for goals, share in ((LIFTED, ease(weight, 0.2, 0.55)), (_goals(track), ease(weight, 0.45, 1.0))):
                for channel, goal in goals.items():
                    angles[channel] = mix(angles[channel], goal, share)
            _pose_leg(rotations, side, before, angles)
            thigh = mul(as_quat(rotations[hanim.ROOT]), as_quat(rotations[hanim.HIP[side]]))
            knee = rotate(thigh, as_vec(pose.offsets[track["person"], hanim.KNEE[side]]))
            posture["knees"][side] = add(as_vec(posture["hips"][side]), knee)

    def place_arms(self, pose: Pose) -> None:
        """Gestures play over this, and the backstop on the ranges comes after."""
        playing = list(self._playing(ARM, pose.now))
        for yields in (True, False):
            for track, posture, weight in playing:
                side = int(track["side"])
                kept = posture["gripping"][side] * (1.0 - posture["still"] * track["lets_go"])
                own, share = posture["angles"][p.ARM[side] :], ease(weight, 0.0, 1.0) * (1.0 - kept)
                posture["acting"][side] = max(posture["acting"][side], share * posture["gripping"][side])
                shoulder = list(hip_angles(NO_TURN, as_quat(posture["upper_arm"][side]), hanim.LEFT))
                for channel, goal in _goals(track).items():
                    if track["yields"][channel] == yields:
                        angles = shoulder if channel <= p.INWARD else own
                        angles[channel] = mix(angles[channel], goal, share)
                posture["upper_arm"][side] = _ball_joint(shoulder, hanim.LEFT)

    def _playing(self, limb: int, now: float) -> Iterator[tuple[Row, Row, float]]:
        """With each, its person's posture and how far it has come, which grows evenly."""
        rows = self.turns.rows
        for track in rows[(rows["limb"] == limb) & (rows["gone"] >= now)]:
            times = track["times"]
            rise = (now - times[START]) / max(times[READY] - times[START], 1e-6)
            fall = (times[END] - now) / max(times[END] - times[RELAX], 1e-6)
            weight = min(rise, fall, 1.0) * (1.0 - max(now - track["cut"], 0.0) / FADE_SECONDS)
            if weight > 0.0:
                weight = ease(weight, 0.0, 1.0) if limb == PELVIS else weight
                yield track, self._stage.walkers.postures.rows[track["person"]], float(weight)


def _goals(track: Row) -> Mapping[int, float]:
    return {channel: goal for channel, goal in enumerate(track["goals"].tolist()) if not math.isnan(goal)}


def _standing(posture: Row) -> float:
    return float(posture["still"] * (1.0 - posture["seated"]))


def _ball_joint(angles: list[float], side: int) -> Quat:
    """The inverse of `hip_angles`."""
    outward = 1.0 - 2.0 * side
    return mul(about_x(-angles[0]), mul(about_z(outward * angles[1]), about_y(-outward * angles[2])))


def _leg_angles(rotations: Floats, side: int) -> list[float]:
    hip, knee, ankle, toes = (
        as_quat(rotations[each[side]]) for each in (hanim.HIP, hanim.KNEE, hanim.ANKLE, hanim.TOE)
    )
    bent, lifted = 2.0 * math.atan2(knee[0], knee[3]), -2.0 * math.atan2(toes[0], toes[3])
    return [*hip_angles(NO_TURN, hip, side), bent, *ankle_angles(NO_TURN, 0.0, ankle, side), lifted]


def _pose_leg(rotations: Floats, side: int, before: list[float], angles: list[float]) -> None:
    rotations[hanim.HIP[side]] = _ball_joint(angles, side)
    rotations[hanim.KNEE[side]], rotations[hanim.TOE[side]] = about_x(angles[KNEE]), about_x(-angles[TOES])
    # The ankle is turned by the change alone, so that it keeps whatever twist the footprint gave it.
    raised, everted = (angles[channel] - before[channel] for channel in (DORSIFLEXION, EVERSION))
    ankle = mul(about_x(-raised), as_quat(rotations[hanim.ANKLE[side]]))
    rotations[hanim.ANKLE[side]] = mul(ankle, about_z((1.0 - 2.0 * side) * everted))
