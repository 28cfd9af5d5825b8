"""Does on a spare stage what is slow the first time, so that the live one finds it compiled, solved or synthesised."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from walkon.behavior.reader import read_script
from walkon.behavior.script import Behavior, Block, Ordering
from walkon.body.aids import CHAIRS
from walkon.body.condition import Condition
from walkon.body.model import Body
from walkon.geometry.rigid import Vec
from walkon.scene.scene import Person, Scene
from walkon.server.world import World
from walkon.speech.voices import Voice
from walkon.world.shapes import Shape

# What these need depends on their words or their files, and not only on their kind.
_ALWAYS = frozenset(("speech", "laugh", "bmlt:audiofile", "animation", "blend", "walkon:impairment", "walkon:aid"))
_MODES = ("action", "sbm:action", "stance", "posture")  # attributes that choose other kernels
_MOST_MOMENTS = 40
USUAL = tuple(
    read_script(text)
    for text in (
        '<locomotion target="0.3 0.8"/>',
        '<gaze target="1 1.5 2"/><gazeShift target="1 1.5 2" start="2"/><head lexeme="NOD"/><wait duration="1"/>',
        '<gesture lexeme="WAVE"/><pointing target="1 1 2" start="4"/>',
        '<faceLexeme lexeme="RAISE_BROWS"/><face au="12"/>',
        '<walkon:reach target="0 1.1 0.5"/>',
    )
)


def needs(condition: Condition, blocks: Sequence[Block]) -> set[Hashable] | None:
    """What must have been rehearsed for these blocks to start at once, or None if they themselves must be."""
    behaviors = [behavior for block in blocks for behavior in block.behaviors]
    if any(behavior.kind in _ALWAYS or "name" in behavior.attributes for behavior in behaviors):
        return None
    aid = condition.fitted[0]
    return {(aid and ("chair" if aid.works_as in CHAIRS else "held"), _manner(behavior)) for behavior in behaviors}


def _manner(behavior: Behavior) -> Hashable:
    inside = (value for item in behavior.content if not isinstance(item, str) for value in item.attributes.values())
    modes = (behavior.attributes.get(key, "") for key in _MODES)
    return behavior.kind.removeprefix("walkon:"), *(word.lower() for word in (*modes, *inside))


@dataclass(frozen=True, slots=True)
class Understudy:
    """All that a rehearsal needs of a person. It is taken between frames, and used on another thread."""

    name: str
    at: Vec
    facing: float
    body: Body
    condition: Condition
    voice: Voice
    things: Mapping[str, tuple[Vec, Shape | None]]  # with the other people, as points

    @classmethod
    def of(cls, world: World, name: str) -> "Understudy":
        stage, person, row = world.stage, world.person(name), world.stage.people[name]
        rows, roots = stage.things.table.rows, world.scene._frame.roots.rows
        things = {
            each: (tuple(rows[number]["at"].tolist()), stage.things.shapes.get(each))
            for each, number in stage.things.numbers.items()
            if each not in stage.things.fixed
        }
        things |= {each: (tuple(roots[at].tolist()), None) for each, at in world.people.items() if at != row}
        condition = stage.walkers.conditions[row]
        return cls(name, person.at, person.facing, stage.bodies[row], condition, stage.voices[row], things)

    def enter(self, scene: Scene, at: Vec) -> Person:
        like: dict[str, Any] = {"body": self.body, "impairments": self.condition.impairments, "aid": self.condition.aid}
        person = scene.add_person(self.name, at, self.facing, **like)
        scene._stage.voices[-1] = self.voice
        return person

    def staged(self, world: World) -> Scene:
        """A spare scene with this person in it, among the things."""
        scene = _spare(world)
        for name, (at, shape) in self.things.items():
            scene._stage.things.add(name, at, shape)
        self.enter(scene, self.at)
        return scene

    def rehearse(self, world: World, blocks: Sequence[Block]) -> None:
        scene = self.staged(world)
        person = scene.people[self.name]
        person._perform(replace(block, composition="MERGE", ordering=Ordering()) for block in blocks)
        run_through(scene)


def rehearse_arrival(world: World, name: str, arguments: Mapping[str, Any]) -> Body:
    """It raises whatever adding this person would, but for an id that is taken."""
    scene = _spare(world)
    scene.add_person(name, **arguments)
    run_through(scene)
    return scene._stage.bodies[0]


def run_through(scene: Scene) -> None:
    """Pose the scene in each of the first stretches between its events."""
    for _ in range(_MOST_MOMENTS):
        scene.step(0.0)
        coming = scene._director.next_time()
        scene.step(0.05 if coming is None else (coming - scene.time) / 2)
        scene.positions()
        scene._stage.held.placed(), scene._stage.chairs.placed()
        if coming is None:
            return
        scene.step(max(coming - scene.time, 0.0))


def _spare(world: World) -> Scene:
    place: Any = world.stage.walkers.place
    scene = Scene(place=place)
    if place.site is not None:
        scene._stage.wayfinder = world.stage.wayfinder
    scene._stage.motions, scene._stage.layers.lexicon = world.stage.motions, world.stage.layers.lexicon
    return scene
