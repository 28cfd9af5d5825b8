"""A target is met or a warning is given, and arms at rest look at rest."""

import math

import numpy as np
import pytest

from measuring import joints as j
from measuring import measures as m
from measuring.performing import perform, syncs, warnings

STOOPED = [{"joint": "neck", "flexion": [-6, 3]}, {"joint": "trunk", "flexion": [25, 25], "abduction": [17, 19]}]
BENT_ARM = [
    {"joint": "l_shoulder", "flexion": [-29, 58], "abduction": [1, 68], "rotation": [14, 32]},
    {"joint": "l_elbow", "flexion": [76, 125]},
]
TWISTED = [
    {"joint": "trunk", "abduction": [13, 13], "rotation": [-30, -10]},
    {"joint": "r_shoulder", "flexion": [32, 43], "abduction": [45, 103]},
    {"joint": "l_elbow", "flexion": [64, 105]},
    "parkinsonian:0.6",
]
WEAK = [{"deficit": "weakness", "site": "arm", "severity": 0.6}]


def at_its_height(kind, target, impairments):
    recording, play = perform(f'<{kind} id="it" target="thing"/>', {"thing": target}, impairments=impairments, fps=10)
    times = syncs(recording, "it")
    return warnings(recording), play, math.ceil(10 * times.get("stroke", times["ready"] + 0.1))


@pytest.mark.parametrize("target", [(-0.19, 0.91, 0.17), (0.0, 0.9, 0.2), (-0.1, 1.5, -0.1), (0.3, 1.0, 2.0)])
def test_a_gaze_from_a_bent_trunk_warns_exactly_when_it_misses(target):
    warned, play, frame = at_its_height("gaze", target, STOOPED)
    assert bool(warned) == (m.gaze_error(play, target)[frame] > 1)


def test_a_bent_arm_points_at_a_near_target():
    warned, play, frame = at_its_height("pointing", (0.54, 1.03, 0.17), BENT_ARM)
    assert not warned
    assert m.pointing_error(play, (0.54, 1.03, 0.17))[frame] < 2


def test_a_reach_is_planned_for_the_trunk_that_the_ranges_leave():
    warned, play, frame = at_its_height("reach", (1.24, 0.22, -1.48), TWISTED)
    assert not warned
    assert math.dist(j.fingertip(play, "l")[frame], (1.24, 0.22, -1.48)) < 0.012


@pytest.mark.parametrize("kind", ["pointing", "reach"])
@pytest.mark.parametrize("long", [False, True])
def test_a_weak_arm_warns_when_it_sinks(kind, long):
    hold = 'start="0" relax="9"' if long else ""
    recording, play = perform(f'<{kind} id="it" target="-0.2 1.15 0.55" {hold}/>', impairments=WEAK, fps=10)
    times, height = syncs(recording, "it"), play.at("r_radiocarpal")[:, 1]
    assert (height[play.frame(times["stroke"])] - height[play.frame(times["relax"])] > 0.05) == long
    assert ["tires" in warning["message"] for warning in warnings(recording)] == [True] * long


def test_a_heavy_persons_arms_hang_by_their_sides():
    _, play = perform('<wait duration="0.3"/>', weight=100)
    assert j.angle(play, "l_shoulder", "abduction").max() < 21


def test_a_hemiplegic_elbow_is_drawn_in_against_the_side():
    _, play = perform('<wait duration="0.3"/>', impairments=["hemiplegic:left:0.7"])
    assert j.angle(play, "l_shoulder", "abduction").max() < j.angle(play, "r_shoulder", "abduction").min() - 5


def test_resting_fingers_curl_and_lie_together():
    _, play = perform('<wait duration="0.3"/>')
    knuckles, ends = (
        np.array([play.at(f"l_{joint}_{finger}")[0] for finger in range(2, 6)])
        for joint in ("metacarpophalangeal", "carpal_distal_interphalangeal")
    )
    across = play.axes("l_radiocarpal")[0, :, 2]
    assert np.ptp(ends @ across) < 0.96 * np.ptp(knuckles @ across)
    assert m.angle_between(ends - knuckles, -play.axes("l_radiocarpal")[0, :, 1]).min() > 30
