"""Deficits shape how the head and arms rest, and how behaviours are planned."""

import numpy as np
import pytest

from measuring import joints as j
from measuring import measures as m
from measuring.performing import perform, syncs, warnings

STIFF_NECK, STIFF_TRUNK = {"joint": "neck", "rotation": [-10, 10]}, {"joint": "trunk", "rotation": [-5, 5]}


def deficit(name, site, severity, side="both"):
    return {"deficit": name, "site": site, "severity": severity, "side": side}


def spectrum(curve, fps):
    """The strongest frequency above 2 Hz, and its amplitude."""
    window = np.hanning(len(curve))
    sizes, hertz = (
        abs(np.fft.rfft((curve - curve.mean()) * window)) * 2 / window.sum(),
        np.fft.rfftfreq(len(curve), 1 / fps),
    )
    strongest = (sizes * (hertz > 2)).argmax()
    return hertz[strongest], sizes[strongest]


@pytest.mark.parametrize(("severity", "elbow", "swing"), [(0.2, 35, 0.6), (0.5, 60, 0.3), (0.9, 90, 0.1)])
def test_a_hemiplegic_arm_is_carried_bent_and_swings_less(severity, elbow, swing):
    _, play = perform('<locomotion target="0 20"/>', seconds=7, fps=15, impairments=[f"hemiplegic:right:{severity}"])
    paretic, sound = (np.ptp(j.angle(play, f"{side}_shoulder")[45:]) for side in "rl")
    assert j.angle(play, "r_elbow")[45:].mean() == pytest.approx(elbow, abs=4)
    assert paretic / sound == pytest.approx(swing, abs=0.12)


@pytest.mark.parametrize("traits", [{"sex": "male"}, {"age": 7}, {"weight": 105}])
def test_an_arm_that_is_turned_in_lies_on_the_belly_and_not_in_it(traits):
    held = [{"posture": "l_elbow", "flexion": 70}, {"posture": "l_shoulder", "rotation": 60, "abduction": -15}]
    _, play = perform('<locomotion target="1 1"/>', fps=5, impairments=held, **traits)
    assert play.at("l_radiocarpal")[0, 0] < play.at("l_shoulder")[0, 0]
    assert m.deepest_intrusion(play, every=2) < 0.015


def test_a_rest_tremor_beats_at_4_to_6_hertz_and_fades_in_action():
    script = '<pointing target="0 1.4 3" mode="RIGHT_HAND" start="4" end="11"/>'
    _, play = perform(script, impairments=[deficit("rest-tremor", "hand", 0.7, "right")])
    turning = j.angle(play, "r_elbow", "rotation")
    hertz, size = spectrum(turning[:120], 30)
    assert 4 < hertz < 6
    assert size > 4
    assert spectrum(turning[180:290], 30)[1] < 0.1 * size
    assert spectrum(j.angle(play, "l_elbow", "rotation")[:120], 30)[1] < 0.1 * size


def test_an_action_tremor_is_absent_at_rest():
    script = '<pointing target="0 1.4 3" mode="RIGHT_HAND" start="4" end="11"/>'
    _, play = perform(script, impairments=[deficit("action-tremor", "arm", 0.7)])
    sideways = play.at("r_radiocarpal")[:, 0]
    assert spectrum(sideways[180:290], 30)[1] > 0.005 > 10 * spectrum(sideways[:120], 30)[1]


def test_a_masked_face_blinks_less():
    def blinks(*impairments):
        _, play = perform('<wait duration="60"/>', fps=15, impairments=impairments)
        return len(m.runs_of(play.face("eyeBlinkLeft") > 0.5))

    assert blinks(deficit("smallness", "neck", 0.8)) < 0.6 * blinks()


@pytest.mark.parametrize(
    ("degrees", "limits", "chest", "steps"),
    [
        (45, [], False, False),
        (45, [STIFF_NECK], True, False),
        (45, [STIFF_NECK, STIFF_TRUNK], True, True),
        (-90, [STIFF_NECK], True, True),
    ],
)
@pytest.mark.parametrize("kind", ["gaze", "gazeShift"])
def test_a_stiff_neck_turns_the_trunk_and_then_the_feet(kind, degrees, limits, chest, steps):
    target = (3 * np.sin(np.radians(degrees)), 1.4, 3 * np.cos(np.radians(degrees)))
    recording, play = perform(f'<{kind} id="g" target="it"/>', {"it": target}, seconds=5, impairments=limits)
    times = syncs(recording, "g")
    held = slice(play.frame(times.get("ready", times["end"])) + 1, play.frame(times.get("relax", 5)))
    assert m.gaze_error(play, target)[held].max() < 1
    assert (abs(m.facing(play, "vt1")[held]).min() > 15) == chest
    assert any(event["event"] == "foot_strike" for event in recording.events) == steps
    assert all(j.worst_excess(play, limit) < 1 for limit in limits)
    assert not warnings(recording)


def test_what_the_eyes_cannot_get_to_is_a_warning():
    limits = [{"joint": joint, "flexion": [-5, 10]} for joint in ("neck", "trunk")]
    recording, play = perform('<gaze id="g" target="0 5 1"/>', impairments=limits)
    (warning,) = warnings(recording)
    missed = m.gaze_error(play, (0, 5, 1))[play.frame(syncs(recording, "g")["relax"]) - 1]
    assert float(warning["message"].split("stop ")[1].split()[0]) == pytest.approx(missed, abs=4)


@pytest.mark.parametrize(
    "limit",
    [
        {"joint": "r_elbow", "flexion": [30, 90]},
        {"joint": "r_elbow", "flexion": [90, 90]},
        {"joint": "r_shoulder", "flexion": [-20, 70]},
        {"joint": "r_shoulder", "abduction": [0, 25], "rotation": [-10, 30]},
    ],
)
@pytest.mark.parametrize("target", [(0.5, 1.9, 3), (-3, 1.2, 0.3), (-1, 0, 1.5)])
def test_a_stiff_arm_still_points(limit, target):
    script = '<pointing id="p" target="it" mode="RIGHT_HAND"/>'
    recording, play = perform(script, {"it": target}, impairments=[limit])
    stroke = play.frame(syncs(recording, "p")["stroke"])
    shoulder = play.at("r_shoulder")[stroke]
    assert m.angle_between(play.at("r_radiocarpal")[stroke] - shoulder, target - shoulder) < 8
    assert j.worst_excess(play, limit) < 1
    assert not warnings(recording)
    if "flexion" in limit and limit["joint"] == "r_shoulder":
        assert j.elevation(play, "r").max() < 71


def test_the_other_hand_points_where_one_cannot_and_a_named_one_warns():
    limit, target = [{"joint": "r_shoulder", "flexion": [0, 20]}, {"joint": "r_elbow", "flexion": [0, 20]}], (-1, 3, 2)
    recording, play = perform('<pointing id="p" target="it"/>', {"it": target}, impairments=limit)
    assert m.pointing_error(play, target)[play.frame(syncs(recording, "p")["stroke"])] < 8
    assert not warnings(recording)
    recording, _ = perform('<pointing target="it" mode="RIGHT_HAND"/>', {"it": target}, impairments=limit)
    assert [warning["type"] for warning in warnings(recording)] == ["BEYOND_ABILITY"]


@pytest.mark.parametrize(
    ("person", "side"), [({}, "r"), ({"aid": "cane:right"}, "l"), ({"impairments": ["hemiplegic:right"]}, "l")]
)
def test_the_abler_free_hand_waves(person, side):
    _, play = perform('<gesture lexeme="WAVE"/>', **person)
    raised = [own for own in "lr" if (play.at(f"{own}_radiocarpal") - play.at(f"{own}_shoulder"))[:, 1].max() > 0]
    assert raised == [side]


def test_hands_that_push_a_rollator_wave_only_at_a_stop():
    script = """<locomotion id="go" target="0 2"/><gesture id="a" lexeme="WAVE" start="1"/>
        <gesture id="b" lexeme="WAVE" start="go:end"/>"""
    recording, _ = perform(script, aid="rollator", fps=2)
    assert [(warning["behavior"], warning["type"]) for warning in warnings(recording)] == [("a", "BEYOND_ABILITY")]
    assert syncs(recording, "b")


def test_a_weak_arm_lifts_less_high_and_then_sinks():
    def heights(severity):
        script = '<pointing target="0 4 2" mode="RIGHT_HAND" start="0" end="10"/>'
        return j.elevation(perform(script, fps=5, impairments=[deficit("weakness", "arm", severity)])[1], "r")[[8, 40]]

    (sound, sound_later), (weak, weak_later) = heights(0), heights(0.7)
    assert sound_later == pytest.approx(sound, abs=3)
    assert weak < 0.75 * sound
    assert weak_later < 0.5 * weak


@pytest.mark.parametrize("behavior", ['gesture lexeme="BEAT"', 'head lexeme="NOD"', 'reach target="0 1.2 0.5"'])
def test_slowness_lengthens_a_behaviour(behavior):
    def seconds(severity):
        impairments = [deficit("slowness", site, severity) for site in ("arm", "neck")]
        return syncs(perform(f'<{behavior} id="b"/>', fps=1, impairments=impairments)[0], "b")["end"]

    assert seconds(0) < 0.85 * seconds(0.4) < 0.72 * seconds(0.8)


def test_smallness_shrinks_a_wave_and_a_nod():
    def sizes(severity):
        impairments = [deficit("smallness", site, severity) for site in ("arm", "neck")]
        _, play = perform('<gesture lexeme="WAVE"/><head lexeme="NOD"/>', impairments=impairments)
        return np.array([np.ptp(play.at("r_radiocarpal")[25:50, 0]), np.ptp(j.angle(play, "neck"))])

    assert (sizes(0.8) < 0.55 * sizes(0)).all()


def test_a_fixed_neck_nods_from_the_trunk_and_a_fixed_spine_warns():
    neck, trunk = ({"joint": joint, "flexion": [0, 0]} for joint in ("neck", "trunk"))
    recording, play = perform('<head lexeme="NOD"/>', impairments=[neck])
    assert np.ptp(j.angle(play, "trunk")) > 6
    assert not warnings(recording)
    recording, _ = perform('<head lexeme="NOD"/>', impairments=[neck, trunk])
    assert [warning["type"] for warning in warnings(recording)] == ["BEYOND_ABILITY"]


def test_a_limit_that_comes_in_mid_gesture_fades_in_and_then_holds():
    script = (
        '<pointing target="-1 3 2" end="7" start="0"/><walkon:impairment joint="r_shoulder" flexion="0 50" start="2"/>'
    )
    _, play = perform(script)
    assert j.elevation(play, "r")[55] > 90
    assert j.elevation(play, "r")[150:].max() < 51
    assert j.worst_jolt(play) < 0.05
