import dataclasses

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from formats.puppet import make_take, world_matrices
from walkon.body.hanim import JOINT_COUNT, JOINTS
from walkon.formats.bvh import write_bvh
from walkon.geometry import quat
from walkon.motion.take import Take


@dataclasses.dataclass
class Joint:
    name: str | None  # None for an End Site
    parent: "Joint | None"
    offset: np.ndarray = None
    channels: tuple = ()


def written(take, tmp_path):
    """The joints, the frame time and the table of a take's BVH file."""
    write_bvh(take, tmp_path / "take.bvh")
    hierarchy, motion = (tmp_path / "take.bvh").read_text().split("MOTION\n")
    joints, current = [], None
    for keyword, *words in map(str.split, hierarchy.splitlines()):
        if keyword in ("ROOT", "JOINT", "End"):
            current = Joint(None if keyword == "End" else words[0], current)
            joints.append(current)
        elif keyword == "OFFSET":
            current.offset = np.array(words, dtype=float)
        elif keyword == "CHANNELS":
            current.channels = words[1:]
        elif keyword == "}":
            current = current.parent
    frames, frame_time, *rows = motion.splitlines()
    assert frames == f"Frames: {len(rows)}"
    return joints, float(frame_time.removeprefix("Frame Time:")), np.loadtxt(rows, ndmin=2)


def played(joints, row):
    values, world = iter(row), {}
    for joint in (joint for joint in joints if joint.name):
        local = np.eye(4)
        local[:3, 3] = joint.offset
        for channel in joint.channels:
            if channel.endswith("position"):
                local[:3, 3]["XYZ".index(channel[0])] = next(values)
            else:
                local[:3, :3] = local[:3, :3] @ Rotation.from_euler(channel[0], next(values), degrees=True).as_matrix()
        world[joint.name] = world[joint.parent.name] @ local if joint.parent else local
    return np.array([world[name] for name in JOINTS])


def moving(rotations):
    """A take in which every joint has these rotations (frames, 4)."""
    (actor,) = make_take(frames=len(rotations)).actors
    clip = dataclasses.replace(actor.clip, rotations=np.repeat(np.float32(rotations)[:, None], JOINT_COUNT, axis=1))
    return Take((dataclasses.replace(actor, clip=clip),))


def right_angles():
    """All 24 of them, so that every order of axes locks."""
    return moving(Rotation.create_group("O").as_quat())


@pytest.mark.parametrize("build", [lambda: make_take(frames=1), lambda: make_take(frames=60), right_angles])
def test_the_file_plays_back_to_the_same_joints_in_centimetres(build, tmp_path):
    take = build()
    joints, frame_time, table = written(take, tmp_path)
    (actor,) = take.actors
    assert frame_time == pytest.approx(1 / 30)
    for row, root, rotations in zip(table, actor.clip.root, actor.clip.rotations, strict=True):
        found, expected = played(joints, row), world_matrices(actor.body.skeleton, root, rotations)
        np.testing.assert_allclose(found[:, :3, 3], expected[:, :3, 3] * 100, atol=0.01)
        np.testing.assert_allclose(found[:, :3, :3], expected[:, :3, :3], atol=1e-4)


@pytest.mark.parametrize("axis", [(1, 0, 0), (0, 1, 0), (0, 0, 1), (0.02, 0.01, 1), (1, 1, 1)])
def test_angles_stay_smooth_through_two_full_turns(axis, tmp_path):
    *_, table = written(moving(quat.from_axis_angle(axis, np.radians(np.arange(0, 720, 2)))), tmp_path)
    assert np.abs(np.diff(table[:, 3:], axis=0)).max() < 15


def test_the_root_has_no_offset_and_every_chain_has_a_tip(tmp_path):
    joints, *_ = written(make_take(), tmp_path)
    assert not joints[0].offset.any()
    assert {joint.parent.name for joint in joints[1:]} == set(JOINTS)
    assert all(joint.offset.any() for joint in joints if joint.name is None)
