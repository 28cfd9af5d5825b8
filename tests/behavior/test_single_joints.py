"""VHML's tags for single joints, by the angles in the written GLB."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from measuring.feedback import Told
from measuring.joints import against, angle
from measuring.measures import facing, knee_flexion, worst_sink, worst_slide
from measuring.performing import perform, warnings


def held(*tags, **person):
    """The playback, the frame in which the tags are held, and the warnings."""
    script = "".join(f'<{tag} duration="2s"/>' for tag in tags)
    recording, play = perform(f"<vhml>{script}Look.</vhml>", fps=20, **person)
    return play, play.frame(1.8), [each["message"] for each in warnings(recording)]


def leg(play, side):
    outward = 1 if side == "l" else -1
    hip, ankle, toes = (
        Rotation.from_matrix(against(play, joint, base)).as_euler("XZY", degrees=True).T
        for joint, base in (
            (f"{side}_hip", "sacroiliac"),
            (f"{side}_talocrural", f"{side}_knee"),
            (f"{side}_metatarsophalangeal_2", f"{side}_talocrural"),
        )
    )
    return {
        "flexion": -hip[0],
        "abduction": outward * hip[1],
        "leftward": hip[2],
        "knee": knee_flexion(play, side),
        "dorsiflexion": -ankle[0],
        "eversion": outward * ankle[1],
        "toes": -toes[0],
    }


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize(
    ("tag", "joint", "axis", "degrees"),
    [
        ("arm-front", "shoulder", "flexion", 80),
        ("arm-back", "shoulder", "flexion", -40),
        ("arm-abduct", "shoulder", "abduction", 75),
        ("forearm-flex", "elbow", "flexion", 100),
        ('forearm-flex intensity="50"', "elbow", "flexion", 50),
        ("forearm-turn-{}", "elbow", "rotation", -70),
        ("hand-forward", "wrist", "flexion", 55),
        ("hand-back", "wrist", "flexion", -55),
        ("hand-abduct", "wrist", "abduction", 18),
    ],
)
def test_an_arms_tag_turns_its_joint_and_lets_it_go(side, tag, joint, axis, degrees):
    play, frame, told = held(f"{side}-{tag.format(side)}")
    own, other = (angle(play, f"{each}_{joint}", axis) for each in ("lr" if side == "left" else "rl"))
    assert (own[frame], told) == (pytest.approx(degrees, abs=8), [])
    assert max(abs(own[-1] - own[0]), np.ptp(other)) < 6


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize(
    ("tag", "reading", "degrees"),
    [
        ("leg-front", "flexion", 45),
        ("leg-back", "flexion", -20),
        ("leg-abduct", "abduction", 32),
        ("leg-adduct", "abduction", -15),
        ("leg-turn-left", "leftward", 32),
        ("leg-turn-right", "leftward", -32),
        ("calf-flex", "knee", 95),
        ("foot-up", "dorsiflexion", 25),
        ("foot-down", "dorsiflexion", -30),
        ("foot-abduct", "eversion", 14),
        ("foot-adduct", "eversion", -25),
        ("forefoot-up", "toes", 35),
        ("forefoot-down", "toes", -25),
    ],
)
def test_a_legs_tag_turns_its_joint_and_no_foot_slides_or_sinks(side, tag, reading, degrees):
    play, frame, told = held(f"{side}-{tag}")
    assert (leg(play, side[0])[reading][frame], told) == (pytest.approx(degrees, abs=4), [])
    assert worst_slide(play) < 0.005
    assert worst_sink(play) < 0.003
    bearing = play.at("r_talocrural" if side == "left" else "l_talocrural")
    assert abs(play.at("humanoid_root")[frame, 0] - bearing[frame, 0]) < 0.04


def test_the_pelvis_turns_and_sways_over_planted_feet():
    play, frame, told = held("pelvis-turn-left", "pelvis-right")
    assert (facing(play)[frame], facing(play, "vt1")[frame], told) == (
        pytest.approx(20, abs=3),
        pytest.approx(0, abs=5),
        [],
    )
    assert play.at("humanoid_root")[frame, 0] < -0.04
    assert worst_slide(play) < 0.002


def test_tags_of_one_arm_add_up_within_the_persons_ranges():
    limit = {"joint": "l_elbow", "flexion": [0, 45]}
    play, frame, told = held("left-arm-front", "left-forearm-flex", impairments=[limit])
    assert angle(play, "l_shoulder")[frame] == pytest.approx(80, abs=5)
    assert 43 < angle(play, "l_elbow").max() < 45.5
    assert told == ["'left-forearm-flex' stops 55 degrees short: the joint goes no further."]


def test_someone_on_a_frame_spares_one_hand_and_not_both():
    play, frame, told = held("left-arm-front", "right-arm-front", aid="walker")
    assert angle(play, "l_shoulder")[frame] == pytest.approx(80, abs=8)
    assert np.ptp(play.at("r_radiocarpal"), axis=0).max() < 0.01
    assert told == ["the right hand stays on their aid, and is left out of 'right-arm-front'."]


def test_one_foot_is_always_on_the_floor():
    play, _, told = held("left-leg-front", "right-calf-flex")
    rise = np.array([play.at(f"{side}_talocrural")[:, 1] - play.at(f"{side}_talocrural")[0, 1] for side in "lr"])
    assert (rise.max(axis=1).min() > 0.1, rise.min(axis=0).max() < 0.002, told) == (True, True, [])


@pytest.mark.parametrize(
    "person",
    [
        {"aid": "wheelchair"},
        {"impairments": [{"joint": "l_knee", "flexion": [0, 5]}]},
        {"impairments": ["hemiplegic:right:0.8"]},
    ],
)
def test_a_legs_tag_that_cannot_be_done_is_left_out_with_a_warning(person):
    (warning,) = Told("<vhml><left-leg-front/>Look.</vhml>", **person).of("warning")
    assert (warning["type"], "'left-leg-front' is left out" in warning["message"]) == ("BEYOND_ABILITY", True)
