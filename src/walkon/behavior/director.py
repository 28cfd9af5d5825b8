"""Decides when each block begins and ends. Python works here when a sync point passes, and at no other time."""

import itertools
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import partial

from walkon.behavior.acts.attributes import Attributes
from walkon.behavior.acts.condition import AID_NOT_USABLE
from walkon.behavior.acts.stance import neutral_stance
from walkon.behavior.agenda import Agenda
from walkon.behavior.ensemble import plan_together
from walkon.behavior.planning import Plan
from walkon.behavior.playing import Playing
from walkon.behavior.runs import REMEMBERED_BLOCKS, Performer, Register, Run, State
from walkon.behavior.script import IMPOSSIBLE_TO_SCHEDULE, Block, Problem
from walkon.behavior.stage import Stage
from walkon.errors import InputError, suggest
from walkon.motion.take import Event

NEVER_ACTIVATED = "NEVER_ACTIVATED"  # a type of warning


class Director:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._agenda, self._register = stage, Agenda(stage), Register()
        self._playing = Playing(stage, self._agenda, self._moved_on, partial(_Controls, self))
        self._serial = itertools.count()
        self._sent: dict[Run, None] = {}  # and not yet received
        self._deferred: dict[Run, None] = {}  # free to begin, but for a block that they refer to
        self._rising: set[Run] = set()  # waiting for their person to stand up
        self._running = 0

    @property
    def unfinished(self) -> int:
        """How many blocks keep the scene going. One that waits does so for one of these, or to be activated."""
        return len(self._sent) + len(self._rising) + self._running

    @property
    def horizon(self) -> float:
        """The latest time planned so far."""
        return self._playing.horizon

    def enter(self, name: str) -> None:
        """Take on a person who has just been added to the stage."""
        performer = self._register.performers[name] = Performer(name, self._stage.people[name])
        for message in self._stage.equip(performer.person, at_once=True):
            self.warn(name, AID_NOT_USABLE, message)

    def warn(self, name: str, kind: str, message: str) -> None:
        """Of something outside any block."""
        self._agenda.note(name, "warning", block=None, behavior=None, type=kind, message=message)

    def tell(self, name: str, event: str, **fields: object) -> None:
        """Of something outside any block."""
        self._agenda.note(name, event, block=None, behavior=None, **fields)

    def send(self, name: str, blocks: Iterable[Block]) -> tuple[str, ...]:
        """Returns their ids. They are planned when the clock next moves, so they may name what is added before then."""
        performer, blocks, ids = self._register.performers[name], tuple(blocks), []
        written = {block.id for block in blocks}
        if len({block.character for block in blocks} - {None}) > 1:  # Of a script for several, each takes their part.
            others = self._register.performers.keys() - {name}
            blocks = tuple(block for block in blocks if block.character not in others)
        for block in blocks:
            performer.sent += 1
            numbered = (f"bml{number}" for number in itertools.count(performer.sent))
            free = (each for each in numbered if each not in written and not self._register.own(performer, each))
            ids.append(block.id or next(free))
            plan = Plan(self._stage, performer.person, block)
            run = Run(ids[-1], block, performer, next(self._serial), plan, held=block.ordering.preplanned)
            plan.elsewhere = partial(self._register.time_of, run)
            self._register.add(run)
            self._sent[run] = None
            self._agenda.soon(partial(self._receive, run))
        return tuple(ids)

    def pending(self) -> list[Block]:
        """The blocks that have been sent since the clock last moved, each with its id and its person."""
        return [replace(run.block, id=run.id, character=run.performer.name) for run in self._sent]

    def interrupt(self, name: str, block: str | None = None, behaviors: Collection[str] = ()) -> None:
        """When the clock next moves, stop these behaviours of a block, or all of it, or all the person's blocks."""
        performer = self._register.performers[name]
        known = [*performer.ended, *performer.runs, *(run for run in self._sent if run.performer is performer)]
        runs = known if block is None else self._register.own(performer, block)
        if block is not None and not runs and len(performer.ended) < REMEMBERED_BLOCKS:
            raise InputError(f"'{name}' has no block '{block}'. {suggest(block, [run.id for run in known])}")
        ids = [behavior.id for run in runs for behavior in run.block.behaviors]
        if runs and (unknown := [each for each in behaviors if each not in ids]):
            raise InputError(f"there is no behaviour '{unknown[0]}' to interrupt. {suggest(unknown[0], ids)}")
        for run in reversed(runs):
            self._agenda.soon(partial(self._interrupt, run, behaviors))

    def advance(self, until: float) -> None:
        self._agenda.advance(until)

    def next_time(self) -> float | None:
        return self._agenda.next_time()

    def take_events(self) -> list[Event]:
        return self._agenda.take_events()

    def play_out(self) -> list[Event]:
        """Run the clock to the end of every script without posing anyone. It warns of blocks that never began."""
        while (time := self.next_time()) is not None:
            self.advance(time)
        for run in (run for performer in self._register.performers.values() for run in performer.runs if run.held):
            message = f"'{run.id}' is preplanned, and begins only once bmla:activate or bmla:onStart names it."
            self._agenda.warn(run, [Problem(NEVER_ACTIVATED, message)])
        return self.take_events()

    def _receive(self, run: Run) -> None:
        performer, ordering = run.performer, run.block.ordering
        if run.block.composition == "REPLACE":
            self._drop_everything(run)
        for name in ordering.interrupts:
            if other := self._register.find(run, name):
                self._interrupt(other)
        del self._sent[run]
        run.state = State.WAITING
        performer.runs.append(run)
        for name, may_overlap in ordering.after:
            other = self._register.find(run, name)
            if other and (other.state is not State.SENT or other.performer is not performer):
                self._queue(run, other, may_overlap, asking=run)
        for name, may_overlap in ordering.before:
            if (other := self._register.find(run, name)) and other.state is not State.ENDED:
                order = list(performer.runs)
                if other.state is State.WAITING and other in order[: order.index(run)]:
                    performer.runs.remove(run)
                    performer.runs.insert(order.index(other), run)
                if not self._queue(other, run, may_overlap, asking=run):
                    performer.runs = order
        self._release(run)

    def _queue(self, later: Run, earlier: Run, may_overlap: bool, asking: Run) -> bool:
        if later.state is State.RUNNING or self._register.hangs_on(earlier, later, by_order=True):
            why = "has begun" if later.state is State.RUNNING else f"is itself awaited by '{earlier.id}'"
            message = f"'{later.id}' {why}, so it does not wait for '{earlier.id}'."
            self._agenda.warn(asking, [Problem(IMPOSSIBLE_TO_SCHEDULE, message)])
            return False
        if earlier.state is not State.ENDED:
            later.awaits.append((earlier, may_overlap))
            earlier.followers.append(later)
        return True

    def _drop_everything(self, replacing: Run) -> None:
        """The block that replaces the others waits until the person is on their feet."""
        performer, stage = replacing.performer, self._stage
        for run in performer.runs[::-1]:
            self._interrupt(run)
        stage.layers.reset(performer.person, stage.now)
        for layer in list(stage.added.values()):
            layer.reset(performer.person, stage.now)
        if (risen := neutral_stance(stage, performer.person, replacing.block)) > stage.now:
            self._rising.add(replacing)
            self._agenda.at(risen, partial(self._risen, replacing))

    def _risen(self, run: Run) -> None:
        self._rising.discard(run)
        self._release(run)

    def _interrupt(self, run: Run, include: Collection[str] = (), exclude: Collection[str] = ()) -> None:
        names = [name for name in include or [each.id for each in run.block.behaviors] if name not in exclude]
        whole = not include and not exclude
        self._playing.carry_on(run)  # What is due at this very moment still happens.
        if run.state is State.RUNNING:
            run.interrupted |= whole
            self._playing.stop(run, names)
        elif run.state is State.WAITING and whole:
            run.interrupted = True
            self._agenda.tell(run, "block_start", interrupted=True)
            self._end(run)
        elif run.state is State.WAITING:
            run.stopped.update(names)

    def _activate(self, run: Run) -> None:
        run.held = False
        self._agenda.soon(partial(self._release, run))

    def _release(self, run: Run) -> None:
        """Begin a block, if nothing keeps it waiting."""
        if run.state is not State.WAITING or run.held or run in self._rising or any(run.obstacles()):
            return
        if self._unbegun(run):
            self._deferred[run] = None
            self._agenda.soon(self._release_deferred)
        else:
            self._begin([run])

    def _unbegun(self, run: Run) -> list[Run]:
        return [other for other in self._register.referred_to(run) if other.state in (State.SENT, State.WAITING)]

    def _release_deferred(self) -> None:
        """A block waits for those that it refers to. Those that refer to each other begin together."""
        group = [run for run in self._deferred if not any(run.obstacles())]
        while waiting := [
            run
            for run in group
            if any(other not in group and not self._register.hangs_on(other, run) for other in self._unbegun(run))
        ]:
            group = [run for run in group if run not in waiting]
        if group:
            self._begin(group)

    def _begin(self, group: list[Run]) -> None:
        for run in group:
            self._deferred.pop(run, None)
            self._stage.mover(run.plan.person).advance(self._stage.now)
            run.plan.began = self._stage.now
        if len(group) == 1:
            group[0].plan.make(group[0].performer.claims())
        else:
            plan_together(group)
        for run in group:
            run.state, run.awaits = State.RUNNING, []
            run.performer.running.append(run)
            self._running += 1
            self._agenda.tell(run, "block_start")
            self._agenda.warn(run, run.plan.problems)
            if run.plan.failed:
                run.plan.times = {}
                message = "the block is dropped: a required part failed."
                self._agenda.warn(run, [Problem(IMPOSSIBLE_TO_SCHEDULE, message)])
            self._playing.line_up(run)
            for name in run.block.ordering.activates:
                _Controls(self, run).activate(name)
        for run in group:
            self._playing.carry_on(run)
        if self._deferred:
            self._agenda.soon(self._release_deferred)

    def _moved_on(self, run: Run) -> None:
        if not run.coming:
            self._end(run)
        elif run.followers and run.subsiding:
            for other in run.followers:
                self._agenda.soon(partial(self._release, other))

    def _end(self, run: Run) -> None:
        performer = run.performer
        if run.state is State.RUNNING:
            performer.running.remove(run)
            self._running -= 1
        run.state = State.ENDED
        performer.runs.remove(run)
        self._deferred.pop(run, None)
        self._register.retire(run)
        self._agenda.tell(run, "block_end", **({"interrupted": True} if run.interrupted else {}))
        for other in (*run.followers, *itertools.islice((each for each in performer.runs if not each.held), 1)):
            self._agenda.soon(partial(self._release, other))
        if self._deferred:
            self._agenda.soon(self._release_deferred)
        run.followers, run.dependents = [], {}


@dataclass(frozen=True, slots=True)
class _Controls:
    """What the acts of one block may do to blocks. To stop or start one that is not there is to do nothing."""

    director: Director
    run: Run

    def _find(self, name: str) -> Run | None:
        return self.run if name == self.run.id else self.director._register.find(self.run, name)

    def interrupt(self, block: str | None, include: Collection[str] = (), exclude: Collection[str] = ()) -> None:
        earlier = [other for other in self.run.performer.runs if other.serial < self.run.serial]
        for other in earlier[::-1] if block is None else filter(None, [self._find(block)]):
            self.director._interrupt(other, include, exclude)

    def activate(self, block: str) -> None:
        if other := self._find(block):
            self.director._activate(other)

    def change(self, block: str | None, behavior: str, attribute: str, value: str, until: float) -> None:
        if not (other := self.run if block is None else self._find(block)):
            raise Attributes.refusal(f"there is no block '{block}' to change.")
        self.director._playing.change(other, behavior, attribute, value, until)
