"""Commands in, replies and reports out, for one user or one outside agent. It never moves the clock."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any
from weakref import WeakKeyDictionary

from walkon import arguments
from walkon.agents import effectors, phrases
from walkon.agents.help import completions, help_on
from walkon.agents.reports import Execution, Report
from walkon.agents.senses import Sensor, spelt
from walkon.behavior.acts.carrying import aid_warnings
from walkon.behavior.reader import read_script
from walkon.behavior.script import Block
from walkon.errors import InputError
from walkon.motion.take import Event
from walkon.scene.actions import Action, Agent, Impossible, element
from walkon.scene.items import named, people_of
from walkon.scene.scene import Scene
from walkon.text import read_number

LONGEST_LINE = 1000  # characters of a command that is not BML
_LABEL = 60  # characters
_serials: WeakKeyDictionary[Scene, Iterator[int]] = WeakKeyDictionary()  # shared, so that no two actions have one id


class Forbidden(InputError):
    """A command for somebody other than the console's avatar."""


@dataclass(frozen=True, slots=True)
class Reply:
    """What a command says at once: `text` for a person, and the same as `data` for a program."""

    text: str = ""
    data: dict[str, Any] = field(default_factory=dict)


class Console:
    """With an `avatar`, it commands that person alone.

    `read` turns the user's own BML into blocks. `send` is given a person's blocks, which have their ids; it performs
    them now or later, or else calls `abandon`.
    """

    def __init__(
        self,
        scene: Scene,
        avatar: str | None = None,
        *,
        read: Callable[[str], Sequence[Block]] = read_script,
        send: Callable[[str, Sequence[Block]], object] | None = None,
    ) -> None:
        self.avatar = avatar
        self._scene, self._read = scene, read
        self._send = send or scene._director.send
        self._serial = _serials.setdefault(scene, itertools.count(1))
        self._chosen: str | None = None
        self._functions: dict[tuple[str, str, str], str] = {}  # by person, effector and action
        self._executions: list[Execution] = []
        self._due: list[Report] = []

    @property
    def person(self) -> str | None:
        """Who takes a command that names nobody: the avatar, or else the last one named, or else the first."""
        people = people_of(self._scene)
        if self.avatar is not None:
            return self.avatar if self.avatar in people else None
        return self._chosen if self._chosen in people else next(iter(people), None)

    @property
    def busy(self) -> bool:
        """Whether a report is still to come."""
        return bool(self._executions or self._due)

    def command(self, line: str, person: str | None = None) -> Reply:
        """Take one command, for `person` unless it names another. Bad input raises an InputError and does nothing."""
        line = line.lstrip("\ufeff").strip()
        if not line or line.startswith("#"):
            return Reply()
        if line.startswith("<"):
            return self._perform(line, person)
        if len(line) > LONGEST_LINE:
            raise InputError(f"the command is longer than the limit of {LONGEST_LINE:,} characters.")
        if not (line := " ".join(line.split())).isprintable():
            raise InputError("the command holds a character that cannot be printed.")
        verb, *words = (word.strip('"') for word in re.findall(r'"[^"]+"|\S+', re.sub(r"(?<=\d) ?, ?", ",", line)))
        match verb.lower():
            case "help" | "?":
                return Reply(help_on(" ".join(words)))
            case "select":
                return self._select(words, person)
            case "act":
                return self._act(self._agent(person), words)
            case "sense":
                return self._sense(self._agent(person), " ".join(words))
            case "wait":
                if len(words) != 1:
                    raise InputError("write Wait SECONDS, such as Wait 2")
                seconds = arguments.number("Wait", read_number(words[0]), 0, arguments.LONGEST_SECONDS)
                waiting = Action(element("wait", duration=seconds))
                return self._start(self._agent(person), f"wait {seconds:g}", lambda _: waiting)
        sentence = phrases.parse(self._scene, line)
        agent = self._agent(sentence.person or person)
        reply = self._start(agent, sentence.command, sentence.meaning) if sentence.meaning else self._sense(agent, "")
        self._chosen = sentence.person or self._chosen
        return reply

    def observe(self, events: Iterable[Event]) -> list[Report]:
        """Give it the scene's events after every step. It returns what has become of the actions."""
        stage, reports, self._due = self._scene._stage, self._due, []
        for event in events if self._executions else ():
            owner = event["person"], event.get("block")
            execution = next((each for each in self._executions if (each.person, each.block.id) == owner), None)
            if execution is None or execution.person not in stage.people:
                continue
            harmless = aid_warnings(stage, stage.people[execution.person]) if event["event"] == "warning" else ()
            if report := execution.follow(event, harmless):
                reports.append(report)
                if report.status != "started":
                    self._executions.remove(execution)
        for execution in [each for each in self._executions if each.person not in stage.people]:
            self._executions.remove(execution)
            reports.append(execution.report(stage.now, "failed", "they have left."))
        return reports

    def abandon(self, blocks: Iterable[Block], reason: str) -> None:
        """These blocks were given to `send`, and will not be performed."""
        for block in blocks:
            for execution in [each for each in self._executions if each.block is block]:
                self._executions.remove(execution)
                self._due.append(execution.report(self._scene.time, "failed", reason))

    def complete(self, text: str) -> list[str]:
        """What may stand in place of the last word of a line that is being typed."""
        return completions(self._scene, text[:LONGEST_LINE])

    def _agent(self, person: str | None) -> Agent:
        name = self.person if person is None else named(self._scene, person, people_only=True)
        if self.avatar is not None and name != self.avatar:
            own = f"only '{self.avatar}'" if self.avatar else "nobody"
            raise Forbidden(f"'{name}' is not your avatar. You may command {own}." if name else "you have no avatar.")
        if name is None:
            raise InputError("there is nobody to command.")
        return Agent(self._scene, name)

    def _select(self, words: list[str], person: str | None) -> Reply:
        if len(words) > 1 and words[0].lower() in effectors.EFFECTORS and len(words) < 3:
            effectors.chosen(words)
        elif (
            len(words) < 3 and words and (words[0].lower() not in effectors.EFFECTORS or words[0] in self._scene.people)
        ):
            self._chosen = self._agent(" ".join(words)).id
            return Reply(f"Commanding {self._chosen}.", {"person": self._chosen})
        if len(words) < 3:
            raise InputError("write Select PERSON, or Select EFFECTOR ACTION FUNCTION. HELP Act lists them.")
        agent, (effector, action, function) = self._agent(person), effectors.chosen(words)
        self._functions[agent.id, effector, action] = function
        usage = f"Act {effector} {action} {effectors.ARGUMENTS[function]}".strip()
        return Reply(f"Selected {function}. Use: {usage}", {"person": agent.id, "function": function})

    def _act(self, agent: Agent, words: list[str]) -> Reply:
        if len(words) < 2:
            raise InputError("write Act EFFECTOR ACTION ARGUMENTS, such as Act motor move 3,0 true 0.5")
        effector, action = effectors.chosen(words[:2])
        offered = effectors.EFFECTORS[effector][action]
        function = self._functions.get((agent.id, effector, action), offered[0] if len(offered) == 1 else None)
        if function is None:
            raise InputError(f"no function is selected. First write Select {effector} {action} {'|'.join(offered)}")
        command = " ".join((function, *words[2:]))
        return self._start(agent, command, lambda agent: effectors.act(agent, effector, function, words[2:]))

    def _sense(self, agent: Agent, wanted: str) -> Reply:
        name = named(self._scene, wanted) if wanted and wanted.lower() != "sensor" else None
        sensor = Sensor(self._scene, agent.id)
        own, percepts = sensor.oneself(), [each for each in sensor.percepts() if name in (None, each.id)]
        held = "".join(
            f", with {own[hand]['holds']} in the {hand} hand" for hand in ("left", "right") if own[hand]["holds"]
        )
        seen = ":" if percepts else f" nothing of {name}." if name else " nothing."
        heading = f"{agent.id} is at {spelt(own['at'])}, facing {round(own['facing'])}{held}, and sees{seen}"
        data = {"person": own, "percepts": [asdict(each) for each in percepts]}
        return Reply("\n  ".join((heading, *map(str, percepts))), data)

    def _start(self, agent: Agent, command: str, plan: Callable[[Agent], Action]) -> Reply:
        try:
            action = plan(agent)
        except Impossible as why:
            self._due.append(Report(self._scene.time, agent.id, self._new_id(), command, "failed", str(why)))
            return Reply(data={"actions": [self._due[-1].action]})
        # In the lenient dialect a new order takes over the parts of the body that it needs, and leaves the rest be.
        block = replace(read_script(action.bml)[0], id=self._new_id(), dialect="lenient", line=None)
        return self._launch([Execution(agent.id, block, command, action)])

    def _perform(self, bml: str, person: str | None) -> Reply:
        executions, people = [], people_of(self._scene)
        for block in self._read(bml):
            agent = self._agent(block.character if block.character in people else person)
            label = ", ".join(f"{each.kind} {each.label}".strip() for each in block.behaviors) or "bml"
            own = replace(block, id=block.id or self._new_id(), character=None)
            executions.append(Execution(agent.id, own, label[:_LABEL], Action(bml)))
        return self._launch(executions)

    def _launch(self, executions: list[Execution]) -> Reply:
        for person, own in itertools.groupby(executions, key=lambda each: each.person):
            batch = list(own)
            self._executions += batch
            try:
                self._send(person, [each.block for each in batch])
            except BaseException:
                self._executions = [each for each in self._executions if each not in batch]
                raise
        return Reply(data={"actions": [each.block.id for each in executions]})

    def _new_id(self) -> str:
        return f"action{next(self._serial)}"
