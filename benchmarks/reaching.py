"""Whole-body IK for the hands, feet and head to within a millimetre, beside mink, on the same hinges and limits."""

from collections.abc import Iterator

import mink
import mujoco
import numpy as np
from timing import Row, side_by_side

import walkon
from walkon.body import hanim
from walkon.geometry import quat
from walkon.rig.whole_body import _angles, goals_for, hinges_of, reach

POSES, TOLERANCE, MOST_STEPS = 40, 1e-3, 90
ENDS = (*hanim.WRIST, *hanim.ANKLE, hanim.SKULL)


def model_of(offsets: np.ndarray, hinges: np.ndarray) -> mujoco.MjModel:
    """Only the joints that lead to an end."""

    def needed(joint: int) -> bool:
        return joint in ENDS or any(map(needed, np.flatnonzero(joint == hanim.PARENTS)))

    def body(joint: int) -> str:
        parts = [f'<joint type="slide" axis="{axis}"/>' for axis in ("1 0 0", "0 1 0", "0 0 1")] * int(joint == 0)
        for at in np.flatnonzero(hinges["joint"] == joint):
            axis, (low, high) = " ".join(map(str, np.eye(3)[hinges["axis"][at]])), hinges[["low", "high"]][at]
            parts.append(f'<joint name="h{at}" axis="{axis}" range="{max(low, -9)} {min(high, 9)}"/>')
        parts += (body(child) for child in np.flatnonzero(joint == hanim.PARENTS) if needed(child))
        mass = '<inertial pos="0 0 0" mass="1" diaginertia="1 1 1"/>'
        return f'<body name="j{joint}" pos="{" ".join(map(str, offsets[joint]))}">{mass}{"".join(parts)}</body>'

    return mujoco.MjModel.from_xml_string(
        f'<mujoco><compiler angle="radian"/><worldbody>{body(0)}</worldbody></mujoco>'
    )


def measure() -> Iterator[Row]:
    scene, random = walkon.Scene(), np.random.default_rng(0)
    scene.add_person("ana")
    skeleton, hinges = scene._stage.bodies[0].skeleton, hinges_of(scene._stage.walkers.abilities.rows[0])
    model, rest = model_of(skeleton.offsets, hinges), quat.identity(hanim.JOINT_COUNT)
    slots = [model.joint(f"h{at}").qposadr[0] for at in range(len(hinges))]
    figure, limits, start = mink.Configuration(model), [mink.ConfigurationLimit(model)], np.zeros(model.nq)
    start[slots] = _angles(hinges, rest)

    def ends() -> np.ndarray:
        return np.array([figure.data.body(f"j{joint}").xpos for joint in ENDS])

    def reachable() -> np.ndarray:
        pose = np.zeros(model.nq)
        pose[slots] = (
            0.6 * random.uniform(hinges["low"].clip(-2), hinges["high"].clip(max=2)) * np.where(hinges["joint"], 1, 0.2)
        )
        figure.update(pose)
        return ends()

    targets = np.array([reachable() for _ in range(POSES)])
    tasks = [mink.FrameTask(f"j{joint}", "body", 1.0, 0.0, lm_damping=1.0) for joint in ENDS]

    def own() -> np.ndarray:
        goals = goals_for(np.array(ENDS), targets)
        return reach(skeleton, hinges, skeleton.offsets[0].astype(float), rest, goals, tolerance=TOLERANCE).misses.max(
            axis=1
        )

    def peer() -> np.ndarray:
        misses = []
        for own_targets in targets:
            figure.update(start)
            for task, at in zip(tasks, own_targets, strict=True):
                task.set_target(mink.SE3.from_translation(at))
            for _ in range(MOST_STEPS):
                figure.integrate_inplace(mink.solve_ik(figure, tasks, 1.0, "daqp", 1e-6, limits=limits), 1.0)
                if (miss := np.linalg.norm(ends() - own_targets, axis=1).max()) < TOLERANCE:
                    break
            misses.append(miss)
        return np.array(misses)

    if (reached := [(solver() < TOLERANCE).mean() for solver in (own, peer)]) != [1.0, 1.0]:
        raise SystemExit(f"walkon and mink reach these shares of the poses: {reached}")
    ours, theirs = side_by_side(own, peer, rounds=5)
    yield Row("Whole-body IK with limits, to 1 mm", ours / POSES, "mink", theirs / POSES, 10, True)
