import dataclasses

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from formats.outside_tools import validator_complaints
from measuring.playback import Playback
from render.shapes import BLUE, FRAMES, GREEN, equipped, showing
from walkon.body import hanim
from walkon.formats.glb import write_glb
from walkon.formats.resting import rest_poses
from walkon.geometry import quat
from walkon.motion.kinematics import world_pose
from walkon.motion.take import Gear, Take
from walkon.render.stills import still


def test_gear_is_animated_in_a_valid_glb(tmp_path):
    actor = equipped()
    write_glb(Take((actor,)), tmp_path / "a.glb")
    play, wheel = Playback(tmp_path / "a.glb"), actor.gear[0]
    assert play.at("wheel") == pytest.approx(wheel.positions, abs=1e-6)
    assert play.axes("wheel") == pytest.approx(Rotation.from_quat(wheel.rotations).as_matrix(), abs=1e-6)
    keys = {(play.nodes[node]["name"], path): values for (node, path), (_, values) in play.tracks.items()}
    turns = keys["doll_wheel", "rotation"]
    assert np.sum(turns[1:] * turns[:-1], axis=1).min() > 0.9
    assert keys["doll_stick", "scale"][[19, 20]].tolist() == [[0, 0, 0], [1, 1, 1]]
    assert validator_complaints(tmp_path / "a.glb") == []


def test_at_rest_gear_stands_on_the_floor_by_its_owner():
    (position, rotation), _ = rest_poses(equipped())
    assert position == pytest.approx((0, 0.3, 1.5), abs=0.002)
    assert abs(rotation[3]) == pytest.approx(1)


def test_at_rest_a_brace_stays_on_its_leg():
    actor = equipped()
    actor.clip.rotations[:, hanim.HIP[0]] = quat.from_axis_angle((1, 0, 0), np.linspace(0.5, -0.5, FRAMES))
    places, turns = world_pose(actor.body.skeleton, actor.clip.root, actor.clip.rotations)
    ankle = hanim.ANKLE[0]
    brace = Gear("brace", actor.gear[1].mesh, places[:, ankle], turns[:, ankle], np.ones(FRAMES))
    ((position, _),) = rest_poses(dataclasses.replace(actor, gear=(brace,)))
    assert position == pytest.approx(actor.body.skeleton.rest_positions()[ankle], abs=1e-4)


def test_pictures_frame_gear_and_show_it_only_while_it_is_there():
    take = Take((equipped(),))
    before, after = (still(take, frame, size=(200, 200), view="side") for frame in (19, 20))
    wheel = showing(before, GREEN)[120:]
    assert wheel.sum() > 200
    assert not wheel[:, [0, -1]].any()
    assert showing(after, BLUE).sum() > showing(before, BLUE).sum() + 100
