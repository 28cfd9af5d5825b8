"""<walkon:reach> and <sbm:reach>."""

from walkon.behavior.acts.act import Act, Situation
from walkon.behavior.acts.attributes import Attributes


class Reach(Act):
    def __init__(self, attributes: Attributes, situation: Situation) -> None:
        raise attributes.refusal("reach is not performed by this version of walkon.")
