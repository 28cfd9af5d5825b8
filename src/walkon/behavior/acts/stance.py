"""<posture> and <postureShift>."""

from walkon.behavior.acts.act import Act, Situation
from walkon.behavior.acts.attributes import Attributes


class Stance(Act):
    def __init__(self, attributes: Attributes, situation: Situation) -> None:
        raise attributes.refusal("posture is not performed by this version of walkon.")
