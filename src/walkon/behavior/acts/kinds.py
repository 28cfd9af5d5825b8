"""Every behaviour that walkon performs, by the name of its element."""

from collections.abc import Callable

from walkon.behavior.acts.act import Act, Situation
from walkon.behavior.acts.attributes import Attributes
from walkon.behavior.acts.condition import ChangeOfAid, ChangeOfImpairment
from walkon.behavior.acts.gaze import Gaze, GazeShift
from walkon.behavior.acts.gesture import Gesture, Pointing
from walkon.behavior.acts.head import Head
from walkon.behavior.acts.locomotion import Locomotion
from walkon.behavior.acts.reach import plan_reach
from walkon.behavior.acts.stance import Stance
from walkon.behavior.acts.wait import Wait

KINDS: dict[str, Callable[[Attributes, Situation], Act]] = {
    "locomotion": Locomotion,
    "gaze": Gaze,
    "gazeShift": GazeShift,
    "head": Head,
    "pointing": Pointing,
    "gesture": Gesture,
    "wait": Wait,
    "walkon:impairment": ChangeOfImpairment,
    "walkon:aid": ChangeOfAid,
    "reach": plan_reach,
    "walkon:reach": plan_reach,
    "sbm:reach": plan_reach,
    "posture": Stance,
    "postureShift": Stance,
}
