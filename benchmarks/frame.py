"""A whole frame of a crowd, beside pinocchio's forward kinematics alone for as many joints."""

from collections.abc import Callable, Iterator

import numpy as np
import pinocchio
from timing import Row, side_by_side

import walkon
from walkon.body.hanim import PARENTS
from walkon.scene.frame import Frame

PEOPLE, FRAMES, SECONDS = 1000, 30, 14
GAITS = ("antalgic:left:0.5", "hemiplegic:right:0.5", "foot-drop:left:0.5", "parkinsonian:both:0.5")


def crowd(people: int) -> walkon.Scene:
    """They cross a square as a crowd, gazing. One in five has a named gait, and each gestures a quarter of the time."""
    random, side = np.random.default_rng(1), 2.0 * people**0.5
    mix = [{"id": "usual", "share": 16}, *({"id": gait[:6], "share": 1, "impairments": [gait]} for gait in GAITS)]
    ends = {"from": -side - 10, "to": 10}
    place = {"spaces": [{"id": name, "at": [0, z + side / 2], "size": side} for name, z in ends.items()]}
    scene = walkon.Scene(seed=1, place=place)
    scene.add_thing("clock", at=(0, 6, 3 * side))
    for person in scene.add_crowd(people, {"space": "from"}, {"space": "to"}, population={"kinds": mix}):
        starts = np.arange(random.uniform(0, 8), SECONDS, 8.0)
        beats = "".join(f'<gesture lexeme="WAVE" start="{at:.2f}" end="{at + 2:.2f}"/>' for at in starts)
        person.do(f'<gaze target="clock" start="0" end="60"/>{beats}')
    scene.step(3.0)
    return scene


def second_of(scene: walkon.Scene) -> Callable[[], None]:
    def work() -> None:
        for _ in range(FRAMES):
            scene.step(1 / FRAMES)
            scene.positions()

    return work


def peer_second(frame: Frame, positions: np.ndarray) -> Callable[[], None]:
    """The same joint tree and the same poses in pinocchio, checked to give the same positions."""
    model = pinocchio.Model()
    for joint, parent in enumerate(PARENTS):
        kind = pinocchio.JointModelSpherical() if joint else pinocchio.JointModelFreeFlyer()
        offset = frame.offsets.rows[0, joint].astype(float) * (joint > 0)
        model.addJoint(int(parent) + 1, kind, pinocchio.SE3(np.eye(3), offset), walkon.JOINTS[joint])
    data = model.createData()
    poses = list(np.hstack([frame.roots.rows, frame.rotations.rows.reshape(len(positions), -1)]))
    pinocchio.forwardKinematics(model, data, poses[0])
    np.testing.assert_allclose([place.translation for place in data.oMi][1:], positions[0], atol=1e-4)

    def forward() -> None:
        for pose in FRAMES * poses:
            pinocchio.forwardKinematics(model, data, pose)

    return forward


def measure() -> Iterator[Row]:
    scene = crowd(PEOPLE)
    ours, theirs = np.divide(
        side_by_side(second_of(scene), peer_second(scene._frame, scene.positions())), PEOPLE * FRAMES
    )
    yield Row("A person's whole frame, among 1,000", ours, "pinocchio's forward kinematics", theirs, 1)
