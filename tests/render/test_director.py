import numpy as np
import pytest

from render.shapes import ball, doll, glider
from walkon.body import hanim
from walkon.geometry import quat
from walkon.motion.take import Prop, Take
from walkon.render.director import plan_cameras

SIZE = (1280, 720)
HEIGHT = 1.7


def plan(*actors, props=()):
    return plan_cameras(Take(actors, props), SIZE[0] / SIZE[1])


def in_frame(camera, points):
    column, row, depth = np.moveaxis(camera.project(np.array(points, float), SIZE), -1, 0)
    return bool(((column > 0) & (column < SIZE[0]) & (row > 0) & (row < SIZE[1]) & (depth > 0)).all())


def head_and_feet(actor, frame):
    x, _, z = actor.clip.root[frame]
    return np.array([(x, HEIGHT, z), (x, 0.0, z)])


def share(camera, actor, frame):
    return np.ptp(camera.project(head_and_feet(actor, frame), SIZE)[:, 1]) / SIZE[1]


def bearing(camera):
    x, _, z = np.subtract(camera.eye, camera.target)
    return np.degrees(np.arctan2(x, z))


def swaying_walk(seconds, start=(0.0, 0.0)):
    time = np.arange(seconds * 30) / 30
    return np.column_stack([0.04 * np.sin(5 * time), 1.3 * time + 0.03 * np.sin(10 * time)]) + start


@pytest.mark.parametrize("facing", [0, 90, -135])
@pytest.mark.parametrize("frames", [1, 2, 60])
def test_someone_standing_fills_a_still_picture_and_shows_their_face(facing, frames):
    actor = glider([(3, -2)] * frames, facing)
    (camera,) = set(plan(actor))
    assert in_frame(camera, head_and_feet(actor, 0))
    assert share(camera, actor, 0) > 0.8
    assert 15 < abs((bearing(camera) - facing + 180) % 360 - 180) < 50


def test_a_short_walk_needs_no_move():
    assert len(set(plan(glider(swaying_walk(3))))) == 1


@pytest.mark.parametrize("start", [(0, 0), (5e5, -4e6)])
def test_a_long_walk_is_followed_from_the_side_without_its_sway(start):
    actor = glider(swaying_walk(20, start))
    cameras = plan(actor)
    assert all(in_frame(camera, head_and_feet(actor, frame)) for frame, camera in enumerate(cameras))
    assert min(share(camera, actor, frame) for frame, camera in enumerate(cameras)) > 0.7
    assert 50 < abs(bearing(cameras[0])) < 90
    velocity = np.diff([camera.eye for camera in cameras], axis=0) * 30
    assert np.abs(velocity - [0, 0, 1.3]).max() < 0.03


def test_a_sudden_stop_does_not_jerk_the_camera():
    actor = glider(np.column_stack([np.zeros(600), np.minimum(np.arange(600) * 0.1, 30)]))
    cameras = plan(actor)
    assert all(in_frame(camera, head_and_feet(actor, frame)) for frame, camera in enumerate(cameras))
    assert np.abs(np.diff([camera.eye for camera in cameras], 2, axis=0)).max() * 30**2 < 2.0


def test_a_raised_hand_stays_in_frame():
    actor = glider([(0, 0)] * 60)
    actor.clip.rotations[25:35, hanim.SHOULDER[hanim.LEFT]] = quat.from_axis_angle([0, 0, 1], np.pi)
    assert in_frame(plan(actor)[30], (0.13 * HEIGHT, 1.3 * HEIGHT, 0))


def test_a_near_thing_is_shown_and_a_far_one_does_not_shrink_the_person():
    actor = glider([(0, 0)] * 5)
    near, far = Prop("near", (2.5, 1, 2), ball((0, 0, 0), 0.1)), Prop("far", (40, 1, 2), ball((0, 0, 0), 0.1))
    camera = plan(actor, props=(near, far))[0]
    assert in_frame(camera, near.at)
    assert share(camera, actor, 0) > 0.4


def test_the_camera_avoids_a_thing_that_would_hide_the_person():
    actor = glider([(0, 0)] * 5)
    usual = bearing(plan(actor)[0])
    pillar = Prop("pillar", (np.sin(np.radians(usual)), 1, np.cos(np.radians(usual))), ball((0, 0, 0), (0.2, 1, 0.2)))
    assert abs(bearing(plan(actor, props=(pillar,))[0]) - usual) > 25


def test_people_who_meet_are_both_shown_and_the_camera_closes_in():
    along = np.column_stack([np.zeros(600), np.maximum(9 - np.arange(600) * 0.04, 0.6)])
    pair = glider(along, 180), glider(-along, 0)
    cameras = plan(*pair)
    assert all(in_frame(camera, head_and_feet(one, frame)) for frame, camera in enumerate(cameras) for one in pair)
    assert share(cameras[-1], pair[0], -1) > 0.7


def test_of_two_people_far_apart_the_first_is_shown():
    first, second = glider([(0, 0)] * 5), glider([(300, 0)] * 5)
    camera = plan(first, second)[0]
    assert in_frame(camera, head_and_feet(first, 0))
    assert share(camera, first, 0) > 0.7


def test_a_wide_crowd_is_shown_in_part_at_a_size_that_can_be_seen():
    body = doll()
    crowd = [glider([(3 * (n % 32), 3 * (n // 32))] * 3, body=body) for n in range(1000)]
    camera = plan(*crowd)[0]
    shares = [share(camera, one, 0) for one in crowd if in_frame(camera, head_and_feet(one, 0))]
    assert 50 < len(shares) < 1000
    assert np.median(shares) > 0.06


def test_a_following_camera_makes_room_for_a_thing_where_the_walk_ends_and_ignores_one_on_the_way():
    actor = glider(np.column_stack([np.zeros(750), np.minimum(np.arange(750) * 0.045, 22)]))
    passed, reached = (Prop("balloon", (0, 2.8, z), ball((0, 0, 0), 0.1)) for z in (8, 23))
    cameras = plan(actor, props=(passed, reached))
    assert all(in_frame(camera, head_and_feet(actor, frame)) for frame, camera in enumerate(cameras))
    assert in_frame(cameras[-1], reached.at)
    assert np.ptp([camera.eye[1] for camera in cameras[:270]]) < 0.01
