"""Tells from a block's events whether its action has started, completed or failed."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from walkon.behavior.acts.act import BEYOND_ABILITY
from walkon.behavior.acts.ways import BLOCKED
from walkon.behavior.script import (
    CANNOT_CREATE_BEHAVIOR,
    IMPOSSIBLE_TO_SCHEDULE,
    NO_SUCH_TARGET,
    PARSING_FAILURE,
    Block,
)
from walkon.motion.take import Event
from walkon.scene.actions import Action

Status: TypeAlias = Literal["started", "completed", "failed"]

_FALLING_SHORT = (BEYOND_ABILITY, BLOCKED, CANNOT_CREATE_BEHAVIOR, IMPOSSIBLE_TO_SCHEDULE, NO_SUCH_TARGET)
_PROOFS = ("arrived", "picked_up", "put_down", "handed_over")


@dataclass(frozen=True, slots=True)
class Report:
    """An action gives one `completed` or `failed`, after a `started` if the body ever began."""

    t: float  # on the scene's clock
    person: str
    action: str  # the id of its block
    command: str
    status: Status
    reason: str | None = None  # of a failure
    warnings: tuple[str, ...] = ()

    def __str__(self) -> str:
        line = f"[{self.t:.2f}] {self.person} {self.status}: {self.command}"
        return "\n  warning: ".join((f"{line}: {self.reason}" if self.reason else line, *self.warnings))


@dataclass(slots=True, eq=False)
class Execution:
    """An action from when it is sent until it ends."""

    person: str
    block: Block
    command: str
    action: Action
    _warnings: list[tuple[str | None, str, str]] = field(default_factory=list)  # behaviour, type and message
    _proofs: dict[str | None, str] = field(default_factory=dict)  # by behaviour
    _points: set[tuple[str | None, str]] = field(default_factory=set)  # that have passed
    _stopped: str | None = None  # why

    def report(self, time: float, status: Status, reason: str | None = None) -> Report:
        others = () if status == "started" else (text for *_, text in self._warnings if text != reason)
        return Report(time, self.person, self.block.id or "", self.command, status, reason, (*dict.fromkeys(others),))

    def follow(self, event: Event, harmless: Collection[tuple[str, str]]) -> Report | None:
        """Take in one of the block's events. `harmless` are warnings that tell of no failure."""
        kind, time = event["event"], float(event["t"] or 0.0)
        behavior = str(event["behavior"]) if event.get("behavior") else None
        if kind == "warning":
            grade, message = str(event["type"]), str(event["message"])
            named = message.replace(*self.action.aim) if self.action.aim else message
            self._warnings.append((behavior, "" if (grade, message) in harmless else grade, named))
        elif kind in _PROOFS:
            self._proofs[behavior] = str(kind)
        elif kind == "blocked":
            self._stopped = self._shortfall() or f"the way is blocked ({event['reason']})."
        elif kind == "sync":
            return self._passed(behavior, str(event["point"]), time)
        elif kind == "interrupted" and self._cuts_short(behavior):
            self._stopped = "it was interrupted."
        elif kind == "block_end":
            reason = self._failure(bool(event.get("interrupted")))
            return self.report(time, "failed" if reason else "completed", reason)
        return None

    def _passed(self, behavior: str | None, point: str, time: float) -> Report | None:
        first = not self._points
        self._points.add((behavior, point))
        if point == "stroke" and self.action.effect and not self._shortfall():
            self.action.effect()
            self._proofs[behavior] = point
        return self.report(time, "started") if first else None

    def _cuts_short(self, behavior: str | None) -> bool:
        """Not if its work is done, and only the way back to rest is lost."""
        done = behavior in self._proofs or (behavior, "relax") in self._points
        return not done and not any(each.optional for each in self.block.behaviors if each.id == behavior)

    def _shortfall(self) -> str | None:
        failing = (*_FALLING_SHORT, PARSING_FAILURE)
        return next((text for of, kind, text in self._warnings if kind in failing and of not in self._proofs), None)

    def _failure(self, interrupted: bool) -> str | None:
        if reason := self._stopped or self._shortfall():
            return reason
        if interrupted and not self._points:
            return "it was interrupted."
        for behavior in self.block.behaviors:
            if not behavior.optional and (behavior.id, "start") not in self._points:
                own = (text for of, _, text in self._warnings if of == behavior.id)
                return next(own, f"<{behavior.kind}> was left out.")
        if self.block.problems and not self.block.behaviors:
            return self.block.problems[0].message
        if self.action.proof and self.action.proof not in self._proofs.values():
            return "it ended without having been done."
        return None
