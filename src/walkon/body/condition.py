"""All that bears on how one person moves: their impairments, their age and their aid."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from walkon.arrays import Row
from walkon.body.abilities import healthy
from walkon.body.aids import Aid, assistance_of, fit_aid
from walkon.body.deficits import SIDES, Deficit, abilities_of
from walkon.body.equipment import Assistance
from walkon.body.impairments import Impairment, read_impairment
from walkon.body.mood import Mood

# The severity of the `ageing` gait from each age on. Bands, so that a crowd shares a few solved gaits.
_AGEING = ((68, 0.2), (78, 0.45), (88, 0.65))


@dataclass(frozen=True, eq=False)
class Condition:
    impairments: tuple[Impairment, ...]
    aid: Aid | None  # as asked for
    age: float
    mood: Mood | None = None

    @cached_property
    def abilities(self) -> Row:
        own = (deficit for each in self.impairments for deficit in each.deficits)
        return _compiled((*self._of_age, *own, *(self.mood.bearing if self.mood else ())))

    @property
    def abilities_at_their_age(self) -> Row:
        """With no impairment."""
        return _compiled(self._of_age)

    @cached_property
    def fitted(self) -> tuple[Aid | None, str | None]:
        """The aid as this person uses it, and a warning if one is due."""
        return fit_aid(self.aid, self.abilities) if self.aid else (None, None)

    @cached_property
    def assistance(self) -> Assistance:
        return assistance_of(self.fitted[0], self.abilities)

    def changed(self, new: Impairment) -> "Condition":
        """It replaces any that has its name. One on both sides also replaces its like on either."""
        names = {tuple(side if part == "both" else part for part in new.name) for side in SIDES}
        return replace(self, impairments=(*(old for old in self.impairments if old.name not in names), new))

    @property
    def ages_by_years(self) -> bool:
        """The `ageing` gait, where it is given, stands in place of what the years would bring."""
        return all(impairment.name[0] != "ageing" for impairment in self.impairments)

    @property
    def _of_age(self) -> tuple[Deficit, ...]:
        severity = max((severity for age, severity in _AGEING if self.age >= age), default=0.0)
        if not severity or not self.ages_by_years:
            return ()
        return read_impairment({"gait": "ageing", "severity": severity}).deficits


@lru_cache(maxsize=1024)
def _compiled(deficits: tuple[Deficit, ...]) -> Row:
    """Shared between people, so not to be changed."""
    return abilities_of(deficits) if deficits else healthy()
