"""What a scene did."""

import html
import os
import tempfile
from pathlib import Path

import numpy as np

from walkon.arrays import Floats
from walkon.body.hanim import JOINT_COUNT
from walkon.formats import registry
from walkon.motion.kinematics import world_pose
from walkon.motion.take import Event, Take

registry.register_writer(".mot", "walkon.scene.exports:write_mot", one_person=True)
registry.register_writer(
    ".c3d", "walkon.scene.exports:write_c3d", one_person=True, requirement="walkon.formats.c3d:require_ezc3d"
)


class Recording:
    """Made by `Scene.run`. Times count from its first frame."""

    def __init__(self, take: Take) -> None:
        self._take = take

    @property
    def seconds(self) -> float:
        return self._take.seconds

    @property
    def fps(self) -> float:
        return self._take.fps

    @property
    def events(self) -> list[Event]:
        """What happened, in time order, as in a .jsonl file."""
        return list(self._take.events)

    def positions(self) -> Floats:
        """The world position of every joint, (frames, people, joints, 3), in the order of `walkon.JOINTS`."""
        poses = [world_pose(actor.body.skeleton, actor.clip.root, actor.clip.rotations) for actor in self._take.actors]
        return (
            np.stack([each for each, _ in poses], axis=1) if poses else np.zeros((self._take.frames, 0, JOINT_COUNT, 3))
        )

    def save(self, *paths: str | os.PathLike[str]) -> None:
        """Write every file, or none. Its suffix picks each one's format, such as .glb, .bvh, .x3d, .mp4 or .html."""
        registry.write(self._take, paths)

    def __repr__(self) -> str:
        return f"<Recording of {len(self._take.actors)} people, {self.seconds:.2f} s at {self.fps:g} fps>"

    def _repr_html_(self) -> str:
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder) / "recording.html"
            self.save(page)
            document = html.escape(page.read_text(encoding="utf-8"))
        style = "width:100%;height:480px;border:0"
        return f'<iframe title="walkon recording" sandbox="allow-scripts" style="{style}" srcdoc="{document}"></iframe>'
