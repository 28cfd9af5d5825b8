"""Impaired walking, measured on the written GLB.

The presets were tuned to the signs below, so these tests hold them there and do not validate them.
"""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from measuring import measures as m
from measuring.performing import perform, syncs, warnings
from measuring.playback import played
from measuring.signs import TARGETS, signs
from walkon.scene.walks import straight_walk

SEVERITIES = (0.2, 0.5, 0.9)
# A main sign is within 30 % of its change from normal, or within this much. For an angle that is 2 degrees.
LEAST_ERRORS = {"stance_ratio": 0.03, "width": 0.01, "circumduction": 0.01, "step_variation": 0, "walk_ratio": 0}
GAITS = tuple(TARGETS)


def walk(impairments, seconds=8, aid=None, speed=None):
    return played(straight_walk(speed, seconds, 1, impairments=impairments, aid=aid, height=1.72).run(fps=60))


@cache
def signs_of(gait, severity, side=None):
    # Variation takes many steps to measure.
    seconds = 50 if gait == "ataxic" else 14 if gait in ("hemiplegic", "parkinsonian") else 8
    found = signs(walk([f"{gait}:{side or ''}:{severity}"], seconds), (side or "left")[0])
    return found | {
        "extra_swing_hip": found["swing_hip"] - (signs_of(gait, 0, side) if severity else found)["swing_hip"]
    }


@pytest.mark.parametrize("gait", GAITS)
def test_the_main_signs_meet_their_targets(gait):
    for sign, (normal, *targets) in TARGETS[gait][0].items():
        for severity, target in zip(SEVERITIES, targets, strict=True):
            allowed = max(0.3 * abs(target - normal), LEAST_ERRORS.get(sign, 2))
            assert signs_of(gait, severity)[sign] == pytest.approx(target, abs=allowed), (sign, severity)


@pytest.mark.parametrize("gait", GAITS)
def test_every_sign_grows_with_severity(gait):
    for sign, targets in (TARGETS[gait][0] | TARGETS[gait][1]).items():
        values = [signs_of(gait, severity)[sign] for severity in (0, *SEVERITIES)]
        assert (np.sign(np.diff(values)) == np.sign(np.diff(targets))).all(), (sign, values)


@pytest.mark.parametrize(
    "gait", ["antalgic", "arthrogenic", "gluteus-maximus", "trendelenburg", "hemiplegic", "foot-drop"]
)
def test_the_other_side_is_the_mirror_image(gait):
    left, right = signs_of(gait, 0.9), signs_of(gait, 0.9, "right")
    for sign in TARGETS[gait][0]:
        assert right[sign] == pytest.approx(left[sign], rel=0.04)


def test_severity_zero_is_normal_walking():
    normal = walk([], 2).at("l_talocrural")
    assert np.array_equal(walk([f"{gait}:left:0" for gait in GAITS], 2).at("l_talocrural"), normal)
    barely = signs(walk(["hemiplegic:left:0.005", "trendelenburg:left:0.005"]), "l")
    for sign in ("swing_knee", "hiking", "side_lean", "hip_range"):
        assert barely[sign] == pytest.approx(signs_of("antalgic", 0)[sign], abs=1)


def test_a_bare_knee_limit_hikes_the_hip_and_swings_the_leg_wide():
    found, normal = signs(walk([{"joint": "l_knee", "flexion": [0, 15]}]), "l"), signs_of("antalgic", 0)
    assert found["swing_knee"] <= 15
    assert found["hiking"] > normal["hiking"] + 3
    assert found["circumduction"] > normal["circumduction"] + 0.01


def test_weak_dorsiflexors_give_steppage_and_a_brace_removes_it():
    weak = [{"deficit": "weakness", "site": "dorsiflexors", "side": "left", "severity": 0.8}]
    normal, bare, braced = (
        signs(walk(*condition, speed=1.0), "l")["swing_hip"] for condition in ([[]], [weak], [weak, 8, "ankle-brace"])
    )
    assert bare > normal + 12
    assert abs(braced - normal) < 2


def test_a_cane_lessens_a_lean_when_it_is_in_the_other_hand():
    bare, other, same = (
        signs(walk(["trendelenburg:left:0.8"], aid=aid), "l")["side_lean"] for aid in (None, "cane:right", "cane:left")
    )
    assert other < 0.55 * bare
    assert same > other + 4


def test_strategies_and_forms_differ():
    def of(gait, **option):
        return signs(walk([{"gait": gait, "severity": 0.8, **option}], 11), "l")

    dropped = of("trendelenburg", strategy="pelvic-drop")
    assert dropped["pelvic_drop"] > 8 > 3 > dropped["side_lean"]
    assert of("hemiplegic")["least_knee"] < -5
    assert of("hemiplegic", strategy="knee-stays-bent")["least_knee"] > 17
    assert of("antalgic", form="heel")["landing_pitch"] < -5
    assert of("antalgic", form="knee")["swing_knee"] < 42
    assert of("arthrogenic", form="hip")["hip_range"] < 15


def test_a_sensory_ataxic_walker_watches_their_feet_and_lifts_them_high():
    sensory, cerebellar = (walk([{"gait": "ataxic", "form": form}]) for form in ("sensory", "cerebellar"))
    assert sensory.axes("skullbase")[:, 1, 2].mean() < cerebellar.axes("skullbase")[:, 1, 2].mean() - 0.2
    assert signs(sensory, "l")["swing_hip"] > signs(cerebellar, "l")["swing_hip"] + 5


def strikes(recording):
    return np.array([event["t"] for event in recording.events if event["event"] == "foot_strike"])


def test_a_parkinsonian_turn_takes_many_steps():
    steps = [
        len(strikes(perform('<locomotion facing="180"/>', impairments=each)[0])) for each in ([], "parkinsonian:0.9")
    ]
    assert steps[0] <= 6 < 12 < steps[1]


def test_freezing_holds_the_feet_and_shakes_the_knees():
    frozen = 0
    for seed in range(4):
        recording, play = perform(
            '<locomotion target="0 1.5"/>', seed=seed, impairments={"deficit": "freezing", "severity": 1}
        )
        times = strikes(recording)
        pause = np.diff(times).argmax()
        if times[pause + 1] - times[pause] > 2:
            frozen += 1
            knee = m.knee_flexion(play, "l")[play.frame(times[pause] + 0.5) :][:30]
            assert 3 <= np.abs(np.fft.rfft(np.diff(knee), 30)).argmax() <= 8
        assert m.worst_slide(play) < 0.002
    assert frozen


def test_festination_quickens_runs_of_steps():
    steps = np.diff(
        strikes(straight_walk(None, 30, 1, impairments={"deficit": "festination", "severity": 1}).run(fps=1))
    )
    assert steps.min() < 0.72 * steps.max()


def test_fatigue_slows_a_long_walk_and_a_rest_restores_it():
    script = '<locomotion id="out" target="0 150"/><locomotion id="on" target="0 170" start="out:end+240"/>'
    z = perform(script, fps=1, impairments={"deficit": "fatigue", "severity": 0.8})[1].at("humanoid_root")[:, 2]
    fresh, tired, rested = (np.diff(np.interp([start, start + 10], z, np.arange(len(z))))[0] for start in (2, 135, 152))
    assert tired > 1.4 * fresh
    assert rested < 1.08 * fresh


def test_age_shortens_the_step_and_a_pace_beyond_reach_is_warned_of():
    young, old = (signs(played(straight_walk(None, 8, 1, age=age, height=1.7).run(fps=60)), "l") for age in (30, 85))
    assert old["speed"] == pytest.approx(0.72 * young["speed"], rel=0.03)
    assert old["walk_ratio"] < 0.88 * young["walk_ratio"]
    assert old["stoop"] > young["stoop"] + 2
    recording, _ = perform('<locomotion target="0 2" manner="RUN"/>', impairments="hemiplegic:0.9")
    assert [warning["type"] for warning in warnings(recording)] == ["TOO_FAST"]


TOUR = """
    <locomotion id="out" target="0 1.6"/>
    <locomotion id="round" start="out:end" target="-1 1.2" facing="170"/>
    <locomotion id="back" start="round:end" target="-1.1 1.5" facing="170"/>"""
A_GAIT = st.builds(
    "{}:{}:{:.2f}".format, st.sampled_from(GAITS), st.sampled_from(["left", "right", "both"]), st.floats(0.1, 1)
)


@settings(max_examples=10)
@given(
    gaits=st.lists(A_GAIT, min_size=1, max_size=2),
    aid=st.sampled_from([None, None, "cane", "crutches", "walker", "rollator", "ankle-brace"]),
    height=st.floats(1.2, 1.95),
)
def test_any_mix_walks_turns_and_steps_back_without_a_slide_or_a_pop(gaits, aid, height):
    recording, play = perform(TOUR, impairments=gaits, aid=aid, height=height)
    assert np.isfinite(recording.positions()).all()
    assert m.worst_slide(play) < 0.002
    assert m.worst_sink(play) < 0.003
    assert m.worst_jolt(play) < 0.085  # Half as much again as a normal walk's, at any height.
    arrival = play.frame(syncs(recording, "back")["end"])
    assert np.linalg.norm(play.at("humanoid_root")[arrival, ::2] - (-1.1, 1.5)) < 0.15


@pytest.mark.parametrize(
    ("joint", "axis", "ends"),
    [
        ("knee", "flexion", (0, 15)),
        ("knee", "flexion", (30, 45)),
        ("hip", "flexion", (5, 20)),
        ("hip", "abduction", (-2, 4)),
        ("hip", "rotation", (-10, 5)),
        ("ankle", "flexion", (-20, -10)),
        ("ankle", "flexion", (0, 0)),
    ],
)
def test_a_leg_keeps_to_its_range(joint, axis, ends):
    script = TOUR + '<gaze target="3 0.2 -1" influence="WHOLE" start="back:end"/>'
    _, play = perform(script, impairments={"joint": f"r_{joint}", axis: ends})
    angles = m.leg_angles(play, "r")[joint, axis]
    assert ends[0] - 1 < angles.min() <= angles.max() < ends[1] + 1
    assert m.worst_slide(play) < 0.002
