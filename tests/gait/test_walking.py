"""Walking, measured on the written GLB."""

import csv
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import walkon
from measuring import measures as m
from measuring.performing import measured_curve, perform, syncs, warnings
from measuring.playback import played
from walkon.scene.walks import straight_walk


def walk(speed, seconds=7, fps=30, **traits):
    return played(straight_walk(speed, seconds, 1, **traits).run(fps=fps))


@pytest.mark.parametrize(
    ("file", "group", "speed", "height"),
    [
        ("bovi2011", "adult_very_slow", 0.85, 1.726),
        ("bovi2011", "adult_free", 1.217, 1.706),
        ("bovi2011", "adult_medium", 1.497, 1.714),
    ],
)
def test_joint_curves_match_a_laboratory_left_out_of_the_fit(corpus, file, group, speed, height):
    play = walk(speed, fps=100, height=height)
    for side in "lr":
        for variable, curve in m.sagittal_angles(play, side).items():
            measured = measured_curve(corpus / "gait/normative" / f"{file}.csv", group, variable)
            assert np.std(m.mean_cycle(play, side, curve) - measured) < 3.0, variable


@pytest.mark.parametrize("speed", [0.7, 1.0, 1.4, 1.8])
def test_cadence_is_that_of_measured_adults(corpus, speed):
    with (corpus / "gait/spatiotemporal.csv").open(newline="") as file:
        groups = {row["group"]: row for row in csv.DictReader(file)}
    rows = [groups[f"adult_{pace}"] for pace in ("very_slow", "free", "medium", "fast")]
    speeds, cadences = (np.log([float(row[key]) for row in rows]) for key in ("speed_m_s", "cadence_steps_min"))
    measured = np.exp(np.polyval(np.polyfit(speeds, cadences, 1), np.log(speed)))
    assert m.cadence(walk(speed, 10, height=1.71)) == pytest.approx(measured, rel=0.08)


@pytest.mark.parametrize("speed", [0.3, 0.7, 1.3, 2.0, 3.0, 5.0])
def test_the_pace_is_the_one_asked_for_from_the_first_frame(speed):
    play = walk(speed)
    z = play.at("humanoid_root")[:, 2]
    assert (z[-1] - z[0]) / 7 == pytest.approx(speed, rel=0.02)
    assert z[30] - z[0] == pytest.approx(speed, rel=0.12)
    assert abs(z[0]) < 0.05


def test_a_runner_flies_and_a_walker_never_does():
    def airborne(play):
        return np.mean(np.all([sole[..., 1].min(axis=1) > m.TOUCHING for sole in m.soles(play)], axis=0))

    assert airborne(walk(1.9, 3)) == 0
    assert 0.15 < airborne(walk(3.2, 3)) < 0.45


def test_the_whole_body_walks():
    play = walk(1.3)
    pelvis, chest, head = (m.facing(play, joint) for joint in ("humanoid_root", "vt1", "skullbase"))
    assert np.corrcoef(pelvis, chest)[0, 1] < -0.5
    assert np.ptp(head) < 1 < 6 < np.ptp(pelvis)
    root = play.at("humanoid_root")
    hand, foot = (play.at(joint)[:, 2] - root[:, 2] for joint in ("l_radiocarpal", "r_talocrural"))
    assert np.corrcoef(hand, foot)[0, 1] > 0.8
    assert 0.025 < np.ptp(root[:, 1]) < 0.055
    toes_up = np.degrees(np.arcsin(play.axes("l_talocrural")[:, 1, 2]))
    assert toes_up[m.landings(play, "l")].min() > 8
    assert toes_up.min() < -50


MANOEUVRES = {
    "start and stop": ('target="0 3"', (0, 3), 0),
    "about turn": ('target="-2 -2" facing="10"', (-2, -2), 10),
    "on the spot": ('facing="175"', (0, 0), 175),
    "sideways": ('target="1 0" manner="STRAFE"', (1, 0), 0),
    "backward": ('target="0 -1.2" manner="STRAFE"', (0, -1.2), 0),
    "slowly": ('target="0.3 1.2" speed="0.3" facing="0"', (0.3, 1.2), 0),
    "round corners": ('target="3 0 3 3 0 3" facing="-90"', (0, 3), -90),
}
LOOKING_ABOUT = """
    <gaze target="-3 1.5 4" start="0" end="2"/><gaze target="4 0.5 1" start="2" end="4" influence="WAIST"/>
    <pointing target="-3 2 3" start="0.3" end="2.4"/><head lexeme="SHAKE" start="1"/>"""


@pytest.mark.parametrize("height", [1.2, 1.65, 1.95])
@pytest.mark.parametrize("name", MANOEUVRES)
def test_feet_hold_and_knees_are_smooth_all_the_way_to_the_goal(name, height):
    attributes, goal, facing = MANOEUVRES[name]
    recording, play = perform(f'<locomotion id="go" {attributes}/>{LOOKING_ABOUT}', height=height, sex="male")
    assert not warnings(recording)
    assert m.worst_slide(play) < 0.002
    assert m.worst_sink(play) < 0.003
    # Measured knees change their rate by about 8 degrees a frame, a frame, at an adult's cadence. A child's is higher.
    assert m.worst_knee_snap(play) < 12 * 1.7 / height
    arrival = math.ceil(syncs(recording, "go")["end"] * 30)
    assert np.linalg.norm(play.at("humanoid_root")[arrival, ::2] - goal) < 0.05
    feet = np.radians([m.facing(play, f"{side}_talocrural")[arrival] - facing for side in "lr"])
    assert abs(np.angle(np.exp(1j * feet).sum(), deg=True)) < 1


@pytest.mark.parametrize("route", ["0 2 1 2", "0 2.6 3 2.6", "2 3 -1 3", "2.3 2.1 0 0.5", "1.9 0.1 0.4 -0.4"])
def test_a_foot_left_behind_at_a_sharp_corner_lifts_in_time(route):
    _, play = perform(f'<locomotion target="{route}"/>', seed=0, height=1.63)
    assert m.worst_knee_snap(play) < 12 * 1.7 / 1.63
    assert min(m.leg_angles(play, side)["ankle", "flexion"].min() for side in "lr") > -38


@pytest.mark.parametrize("height", [1.2, 1.95])
def test_feet_hold_in_a_run(height):
    _, play = perform('<locomotion target="0 8 6 12" manner="RUN"/>', height=height)
    assert m.worst_slide(play) < 0.002
    assert m.worst_sink(play) < 0.003


@pytest.mark.parametrize("traits", [{"sex": "male"}, {"age": 7}, {"weight": 105}])
def test_no_limb_passes_through_the_body(traits):
    script = """
        <locomotion id="go" target="-1.5 -1" facing="0"/><gesture lexeme="WAVE" start="0.5"/>
        <gesture id="beat" lexeme="BEAT" mode="BOTH_HANDS" start="go:end"/>
        <pointing target="-2.2 0 0" mode="LEFT_HAND" start="beat:end"/>"""
    # A sleeve brushing a hip goes a few millimetres in.
    assert m.deepest_intrusion(perform(script, **traits)[1], every=5) < 0.015


def test_someone_standing_breathes_blinks_and_shifts_their_weight():
    _, play = perform("<wait duration='14'/>")
    assert 2 <= len(m.runs_of(play.face("eyeBlinkLeft") > 0.9)) <= 5
    assert 0.02 < np.ptp(play.at("humanoid_root")[:, 0]) < 0.07
    assert np.ptp(play.axes("vt1")[:, 1, 2]) > 0.01
    assert m.worst_slide(play) < 1e-4


@settings(max_examples=150)
@given(
    height=st.floats(0.9, 2.1),
    goals=st.lists(st.tuples(st.floats(-6, 6), st.floats(-6, 6)), min_size=1, max_size=3),
    facing=st.integers(-180, 180),
    manner=st.sampled_from(["WALK", "RUN", "STRAFE"]),
    first=st.floats(0, 3),
)
def test_any_order_ends_at_its_goal_when_the_feedback_says(height, goals, facing, manner, first):
    scene = walkon.Scene()
    person = scene.add_person("a", height=height)
    person.do('<locomotion target="9 20" manner="RUN"/>')
    scene.step(first)
    route = " ".join(f"{x:.3f} {z:.3f}" for x, z in goals)
    person.do(f'<bml composition="REPLACE"><locomotion target="{route}" facing="{facing}" manner="{manner}"/></bml>')
    for _ in range(3000):
        scene.step(0.1)
        assert np.isfinite(scene.positions()).all()
        if any(event["event"] == "arrived" for event in scene.events):
            break
    assert math.dist(person.at[::2], goals[-1]) < 0.01
    assert abs(math.remainder(person.facing - facing, 360)) < 0.01
