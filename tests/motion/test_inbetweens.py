import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from walkon.body.hanim import PARENTS
from walkon.body.skeleton import Skeleton
from walkon.formats.numerals import SPARE, plain_table
from walkon.motion.inbetweens import blended_poses, blended_rows, moments
from walkon.motion.kinematics import joint_positions, world_pose


def between(a, b, shares):
    return a * Rotation.from_rotvec((a.inv() * b).as_rotvec() * shares[:, None])


@pytest.mark.parametrize("joints", [1, 8, 13])
@pytest.mark.parametrize("apart", [0.1, 0.55, 3.1])
def test_poses_between_others_turn_evenly_the_short_way(joints, apart):
    random, count = np.random.default_rng(0), 200
    late, shares = random.random((2, count)), np.linspace(0, 1, count)
    starts = [Rotation.from_quat(random.normal(size=(count * joints, 4))) for _ in range(2)]
    axes = random.normal(size=(count * joints, 3))
    turn = Rotation.from_rotvec(apart * axes / np.linalg.norm(axes, axis=1, keepdims=True))
    clips = [np.stack([each.as_quat(), -(each * turn).as_quat()]).reshape(2, count, joints, 4) for each in starts]
    a, b = (clip.swapaxes(0, 1).reshape(-1, joints, 4) for clip in clips)
    at_a, at_b = (moments(2 * count, 2 * np.arange(count) + each) for each in late)
    found = blended_poses(a, at_a, b, at_b, shares).reshape(-1, 4)
    sampled = (between(start, start * turn, own.repeat(joints)) for start, own in zip(starts, late, strict=True))
    assert (between(*sampled, shares.repeat(joints)).inv() * Rotation.from_quat(found)).magnitude().max() < 5e-6
    np.testing.assert_allclose(np.linalg.norm(found, axis=1), 1, atol=3e-6)


def test_rows_are_blended_in_straight_lines_and_held_at_their_ends():
    a, b, places = np.array([0.0, 10, 30]), np.array([100.0, 200]), np.array([-1, 0.5, 1.25, 7])
    found = blended_rows(a, moments(3, places), b, moments(2, places), np.full(4, 0.1))
    assert found == pytest.approx(0.9 * np.interp(places, range(3), a) + 0.1 * np.interp(places, range(2), b))


@pytest.mark.parametrize("people", [0, 1, 8, 19])
def test_joints_are_placed_eight_people_at_a_time_as_one_at_a_time(people):
    random, joints = np.random.default_rng(0), len(PARENTS)
    offsets, roots = random.normal(0, 0.1, (people, joints, 3)), random.normal(0, 1e4, (people, 3))
    turns = random.normal(size=(people, joints, 4))
    turns /= np.linalg.norm(turns, axis=2, keepdims=True)
    found = joint_positions(PARENTS, offsets, roots, turns)
    assert found.shape == (people, joints, 3)
    for person in range(people):
        skeleton = Skeleton(("",) * joints, PARENTS, offsets[person])
        alone = world_pose(skeleton, roots[person, None], turns[person, None])[0][0]
        np.testing.assert_allclose(found[person], alone, rtol=0, atol=5e-6)


def table_of(text, rows, columns):
    return plain_table(np.array(list(text.encode() + b"\n" * SPARE), np.uint8), rows, columns)


def test_numbers_of_every_length_are_read_exactly():
    words = [f"{'987654321'[:whole]}.{'012345678'[:decimals]}" for whole in range(1, 7) for decimals in range(10)]
    assert table_of("\t".join(words) + "\r", 1, len(words)).tolist() == [list(map(float, words))]
    assert [table_of(text, 1, 1) for text in ("1:", "1/", "1é", "1e-", "1\x00", "1234567890")] == [None] * 6


@given(
    st.lists(
        st.text("0123456789.-eE+", min_size=1, max_size=7) | st.floats(-1e3, 1e3).map(repr), min_size=2, max_size=2
    )
)
def test_a_plain_table_is_read_as_python_reads_it_or_not_at_all(words):
    assert table_of("1.5 -2e-3\n\n.25 3.", 2, 2).tolist() == [[1.5, -0.002], [0.25, 3.0]]
    if (table := table_of(" ".join(words), 1, 2)) is not None:
        np.testing.assert_allclose(table[0], [float(word) for word in words], rtol=1e-15)
