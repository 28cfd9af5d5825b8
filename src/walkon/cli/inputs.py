"""A command's input, which is a scene file or a script alone, as a scene."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from walkon.behavior.reader import load_script
from walkon.behavior.script import Block
from walkon.documents import is_yaml
from walkon.scene.bodies import BodyFile
from walkon.scene.file import SceneFile
from walkon.scene.scene import Scene

_METRES_APART = 1.2


def read_input(path: Path) -> "SceneFile | ScriptFile":
    """The suffix tells a scene from a script."""
    return SceneFile(path) if is_yaml(path) else ScriptFile(path)


class ScriptFile:
    """A script with no scene: one person at the origin, or a row of them along X if its blocks name several."""

    def __init__(self, path: Path) -> None:
        self.paths = (path,)
        self.written: dict[str, Any] = {}
        self.scripts: dict[str, list[Block]] = {}
        blocks = load_script(path)
        first = next((block.character for block in blocks if block.character), "person")
        for block in blocks:
            self.scripts.setdefault(block.character or first, []).append(block)

    def build(
        self,
        seed: int | None = None,
        things: Mapping[str, Sequence[float]] | None = None,
        body: BodyFile | None = None,
        voice: str | None = None,
    ) -> Scene:
        scene = Scene(seed=seed or 0)
        scene._look_beside(self.paths[0])
        for name, at in (things or {}).items():
            scene.add_thing(name, at)
        people = [
            scene.add_person(name, at=(number * _METRES_APART, 0.0), body=body, voice=voice)
            for number, name in enumerate(self.scripts)
        ]
        for person, blocks in zip(people, self.scripts.values(), strict=True):
            person._perform(blocks)
        return scene
