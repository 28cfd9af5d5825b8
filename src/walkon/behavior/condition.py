"""A person's impairments and aid, and what changes when they do."""

from dataclasses import dataclass

from walkon.behavior.stage import Stage
from walkon.body.aids import CHAIRS, Aid, fit_aid
from walkon.body.deficits import abilities_of
from walkon.body.impairments import Impairment

AID_NOT_USABLE = "AID_NOT_USABLE"


@dataclass(frozen=True, slots=True)
class Condition:
    impairments: tuple[Impairment, ...]
    aid: Aid | None
    age: float


def take_on(stage: Stage, person: int, condition: Condition, at_once: bool) -> list[str]:
    """Returns warnings about the aid."""
    abilities = abilities_of(deficit for impairment in condition.impairments for deficit in impairment.deficits)
    aid, unfit = fit_aid(condition.aid, abilities) if condition.aid else (None, None)
    stage.walkers.abilities.rows[person] = abilities
    stage.walkers.aids[person] = aid
    rides = aid is not None and aid.name in CHAIRS
    warnings = (
        unfit,
        stage.held.equip(person, None if rides else aid, abilities, stage.now, at_once),
        stage.chairs.equip(person, aid if rides else None, abilities, stage.now, at_once),
    )
    return [warning for warning in warnings if warning]
