"""A whole frame of a walking, gazing crowd, beside pinocchio's forward kinematics alone for as many joints.

python benchmarks/crowd.py [PEOPLE]
"""

import statistics
import sys
import time
from collections.abc import Callable

import numpy as np
import pinocchio

import walkon
from walkon.body.hanim import PARENTS
from walkon.scene.frame import Frame

FRAMES, ROUNDS = 30, 9


def crowd(people: int) -> walkon.Scene:
    random = np.random.default_rng(1)
    scene = walkon.Scene(seed=1)
    scene.add_thing("clock", at=(0, 6, 0))
    for number in range(people):
        x, z = random.uniform(-40, 40, 2)
        bearing = random.uniform(0, 2 * np.pi)
        person = scene.add_person(
            f"p{number}", at=(x, z), facing=random.uniform(0, 360), height=random.uniform(1.5, 1.95)
        )
        goal = f"{x + 60 * np.sin(bearing)} {z + 60 * np.cos(bearing)}"
        person.do(
            f'<locomotion target="{goal}" speed="{random.uniform(0.8, 1.6)}"/><gaze target="clock" start="0" end="60"/>'
        )
    scene.step(3.0)
    return scene


def peer_frame(frame: Frame, positions: np.ndarray) -> Callable[[], None]:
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
        for pose in poses:
            pinocchio.forwardKinematics(model, data, pose)

    return forward


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    for _ in range(FRAMES):
        work()
    return (time.process_time() - began) / FRAMES


def main(people: int) -> None:
    scene = crowd(people)
    peer = peer_frame(scene._frame, scene.positions())

    def own() -> None:
        scene.step(1 / 30)
        scene.positions()

    rounds = [(cpu_seconds(own), cpu_seconds(peer)) for _ in range(ROUNDS)]
    ours, theirs = (statistics.median(times) / people * 1e6 for times in zip(*rounds, strict=True))
    print(f"{people} people of {len(PARENTS)} joints, CPU time for each person and frame, median of {ROUNDS} rounds")
    print(f"walkon, step and positions     {ours:6.2f} us")
    print(f"pinocchio, forward kinematics  {theirs:6.2f} us")
    print(f"ratio                          {ours / theirs:6.2f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
