"""<walkon:impairment>, <walkon:aid> and <walkon:mood>. Each fades in from start to end, and lasts until changed."""

from dataclasses import replace
from pathlib import Path

from walkon.behavior.acts.act import RIGID, Act, Refusal, Situation, Times
from walkon.behavior.acts.attributes import Attributes
from walkon.behavior.references import file_beside
from walkon.behavior.schedule import Phase, Timing
from walkon.body.aids import read_aid
from walkon.body.condition import Condition
from walkon.body.impairments import FIELDS, read_impairment
from walkon.body.mood import NEUTRAL, read_mood
from walkon.errors import InputError
from walkon.gait.terrain.passing import off_stairs
from walkon.gait.walker import Walker

AID_NOT_USABLE = "AID_NOT_USABLE"
_FADE = Timing(("start", "end"), (Phase(0.0, 2.0, give=RIGID),))


class ChangeOfCondition(Act):
    changes_condition = True

    def __init__(self, attributes: Attributes, situation: Situation) -> None:
        super().__init__(_FADE)
        self._stage, self._person = situation.stage, situation.person
        before = situation.walker.condition
        try:
            self._read(attributes, before)
        except InputError as error:
            raise attributes.refusal(str(error)) from None
        unfit = self._changed(before).fitted[1]
        if (aid := self._changed(before).fitted[0]) != before.fitted[0]:
            walker = situation.walker
            if why := off_stairs(self._stage.walkers.place, walker.size, aid, walker.station[:2], walker.level):
                raise Refusal(AID_NOT_USABLE, why)
        if unfit and unfit != before.fitted[1]:
            self.warnings = ((AID_NOT_USABLE, unfit),)

    def steer(self, walker: Walker, times: Times) -> None:
        if walker.is_double:  # What follows in the block is then planned for the body that will do it.
            walker.take_on(self._changed(walker.condition), times["start"], times["end"])

    def start(self, times: Times) -> None:
        condition = self._changed(self._stage.walkers.conditions[self._person])
        self._stage.take_on(self._person, condition, times["end"])

    def _read(self, attributes: Attributes, before: Condition) -> None:
        raise NotImplementedError

    def _changed(self, condition: Condition) -> Condition:
        raise NotImplementedError


class ChangeOfImpairment(ChangeOfCondition):
    def _read(self, attributes: Attributes, before: Condition) -> None:
        fields = {key: text for key in FIELDS if (text := attributes.text(key))}
        folder = Path(attributes.source or "").parent
        file_beside(attributes.source, fields.get("gait", ""))
        self._impairment = read_impairment(fields, folder)
        if "gait" in fields and "side" not in fields:  # A gait that they have already changes on the side where it is.
            for name, side, *_ in (had.name for had in before.impairments):
                if name == self._impairment.name[0]:
                    self._impairment = read_impairment(fields | {"side": side}, folder)

    def _changed(self, condition: Condition) -> Condition:
        return condition.changed(self._impairment)


class ChangeOfAid(ChangeOfCondition):
    def _read(self, attributes: Attributes, before: Condition) -> None:
        name = attributes.text("name", "aid", "type")
        if name is None:
            raise attributes.missing("name")
        self._aid = read_aid(":".join([name, attributes.text("side") or "", attributes.text("pattern") or ""]))

    def _changed(self, condition: Condition) -> Condition:
        return replace(condition, aid=self._aid)


class ChangeOfMood(ChangeOfCondition):
    def _read(self, attributes: Attributes, before: Condition) -> None:
        amount = attributes.number("amount", low=0, high=1)
        self._mood = read_mood(attributes.text("lexeme") or NEUTRAL, 1.0 if amount is None else amount)

    def _changed(self, condition: Condition) -> Condition:
        return replace(condition, mood=self._mood)


KINDS = {"walkon:mood": ChangeOfMood, "walkon:impairment": ChangeOfImpairment, "walkon:aid": ChangeOfAid}
