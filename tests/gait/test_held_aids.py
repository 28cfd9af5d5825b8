"""Canes, crutches, frames, rollators and braces, measured on the written GLB."""

from functools import cache

import numpy as np
import pytest

import walkon
from measuring import holding
from measuring.measures import landings, runs_of, soles, worst_sink, worst_slide
from measuring.performing import perform, warnings
from measuring.playback import played
from walkon.scene.walks import straight_walk

LIMP = ("antalgic:left:0.5",)
CRUTCHES = ("crutches:two-point", "crutches:three-point", "crutches:four-point", "crutches:swing-through")
HELD = ("cane", "cane:step-to", *CRUTCHES, "walker", "rollator", "white-cane")
# A start, a stop, a turn on the spot, a side step and a step back.
TOUR = """<bml id="tour"><locomotion id="a" target="0 0 1"/><locomotion id="b" start="a:end" facing="-90"/>
<locomotion id="c" start="b:end" target="0 0 1.15" facing="-90"/>
<locomotion id="d" start="c:end" target="0.1 0 1.15" facing="-90"/></bml>"""
IN_BML = '<bml id="b" xmlns:walkon="urn:walkon:bml:1">{}</bml>'


@cache
def walk(aid, impairments=LIMP, **traits):
    return played(straight_walk(None, 5, 1, aid=aid, impairments=list(impairments), **traits).run())


def hands_of(aid):
    return "r" if "cane" in aid else "lr"


def check_supports(play, hands):
    assert worst_slide(play) < 0.002
    for side in hands:
        assert holding.grip_gap(play, side).max() < 0.01
    assert holding.worst_jolt(play, [f"{side}_{joint}" for side in hands for joint in ("elbow", "radiocarpal")]) < 45
    for piece in holding.pieces(play):
        assert holding.sink(play, piece) < 0.002
        if piece in ("cane", "l_crutch", "r_crutch", "walker"):
            assert holding.tip_slide(play, piece) < 0.002
        if piece.endswith("wheel"):
            assert holding.wheel_slip(play, piece) < 0.03


def contacts(play, piece):
    """The frames at which it lands, and those at which it lifts."""
    spans = holding.plants(play, piece)
    return [first for first, _ in spans if first > 0], [end for _, end in spans if end < len(play.times)]


def order_of(play, pieces):
    """What lands, in order, as a string of the names."""
    events = [(frame, piece) for piece in pieces for frame in contacts(play, piece)[0]]
    events += [(frame, f"{side}_foot") for side in "lr" for frame in landings(play, side)]
    return " ".join(name for _, name in sorted(events))


def worst_miss(frames, others):
    assert len(frames) >= 2
    return max(abs(np.array(others) - frame).min() for frame in frames[:-1])


@pytest.mark.parametrize("aid", HELD)
def test_in_starts_stops_turns_and_side_steps_supports_hold_and_legs_are_clear(aid):
    recording, play = perform(TOUR, aid=aid, impairments=list(LIMP), height=1.7)
    assert not warnings(recording)
    check_supports(play, hands_of(aid))
    for piece in holding.pieces(play):
        if "caster" not in piece and "front" not in piece:
            assert holding.leg_intrusion(play, piece, every=12).max() < 0.02


@pytest.mark.parametrize(
    ("aid", "gait", "traits"),
    [
        ("cane", "hemiplegic:left:0.9", {"height": 1.95}),
        ("cane", "gluteus-maximus:left:0.9", {"height": 1.55, "weight": 90}),
        ("crutches", "crouch::0.9", {"height": 1.1}),
        ("rollator", "ataxic::0.9", {"height": 1.6}),
        ("walker", "parkinsonian::0.9", {"height": 1.8}),
    ],
)
def test_severe_gaits_and_other_bodies_keep_their_supports(aid, gait, traits):
    check_supports(walk(aid, (gait,), **traits), hands_of(aid))


def test_a_cane_lands_and_lifts_with_the_affected_foot_outside_the_other():
    play = walk("cane")
    lands, lifts = contacts(play, "cane")
    assert worst_miss(lands, landings(play, "l")) <= 1
    assert worst_miss(lifts, [end for _, end in runs_of((soles(play)[0][..., 1] < 0.001).any(axis=1))]) <= 2
    outside = play.at("r_talocrural")[lands, 0] - holding.tips(play, "cane")[lands, 0, 0]
    assert 0.15 < outside.mean() < 0.2


def test_two_point_crutches_land_with_the_opposite_foot():
    play = walk("crutches:two-point")
    for crutch, foot in ("lr", "rl"):
        assert worst_miss(contacts(play, f"{crutch}_crutch")[0], landings(play, foot)) <= 1


def test_three_point_crutches_both_land_with_the_spared_foot():
    play = walk("crutches:three-point")
    for side in "lr":
        assert worst_miss(contacts(play, f"{side}_crutch")[0], landings(play, "l")) <= 1
        assert np.linalg.norm(holding.cuff_offset(play, side), axis=1).max() < 0.015


@pytest.mark.parametrize(
    ("aid", "pieces", "order"),
    [
        ("crutches:four-point", ("l_crutch", "r_crutch"), "l_crutch r_foot r_crutch l_foot"),
        ("cane:step-to", ("cane",), "cane l_foot r_foot"),
        ("walker", ("walker",), "walker l_foot r_foot"),
        ("crutches:swing-through", ("l_crutch", "r_crutch"), "l_crutch r_crutch r_foot"),
    ],
)
def test_supports_move_one_after_another_in_their_order(aid, pieces, order):
    assert order_of(walk(aid), pieces) in f"{order} " * 9
    assert order in order_of(walk(aid), pieces)


def test_a_frame_is_in_the_air_only_while_both_feet_are_down():
    play = walk("walker")
    lifted = holding.tips(play, "walker")[..., 1].min(axis=1) > 0.005
    assert 0.1 < lifted.mean() < 0.4
    assert all((sole[lifted, :, 1].min(axis=1) < 0.003).all() for sole in soles(play))


def test_swinging_through_keeps_one_foot_up_and_passes_the_crutches():
    recording = straight_walk(None, 4, 1, aid="crutches:swing-through", impairments=list(LIMP)).run()
    play = played(recording)
    left, right = (sole[..., 1].min(axis=1) for sole in soles(play))
    tip = holding.tips(play, "l_crutch")[:, 0]
    assert left.min() > 0.03
    assert (np.minimum(right, tip[:, 1]) < 0.003).all()
    landed = landings(play, "r")
    assert (play.at("r_talocrural")[landed, 2] - tip[landed, 2] > 0.2).all()
    assert {event["side"] for event in recording.events if event["event"] == "foot_strike"} == {"right"}


def test_casters_swivel_into_a_turn():
    _, play = perform('<locomotion facing="90"/>', aid="rollator", impairments=list(LIMP))
    swivel = np.einsum("fi,fi->f", play.axes("l_caster")[:, :, 2], play.axes("rollator")[:, :, 0])
    assert abs(swivel[0]) < 0.01
    assert swivel.max() > 0.8


def test_a_white_cane_sweeps_away_from_the_landing_foot_and_rests_upright():
    play = walk("white-cane", ())
    aside = holding.tips(play, "white_cane")[..., 0].mean(axis=1)
    shoulders = np.ptp([play.at(f"{side}_shoulder")[0, 0] for side in "lr"])
    for side, sign in (("l", -1), ("r", 1)):
        assert (shoulders / 2 + 0.05 < sign * aside[landings(play, side)]).all()
    assert abs(aside).max() < shoulders / 2 + 0.18
    _, play = perform('<locomotion target="0 0 2"/>', aid="white-cane", seconds=7)
    upright = play.axes("white_cane")[:, 1, 1]
    assert min(upright[0], upright[-1]) > 0.99
    assert upright.min() < 0.85


def test_a_brace_follows_the_shank_and_the_foot():
    play = walk("ankle-brace", ("foot-drop:right:0.7",))
    assert holding.pieces(play) == ["r_brace", "r_brace_foot"]
    for piece, joint in (("r_brace", "r_knee"), ("r_brace_foot", "r_talocrural")):
        assert abs(play.axes(piece) - play.axes(joint)).max() < 2e-3
        assert abs(play.at(piece) - play.at("r_talocrural")).max() < 1e-3


@pytest.mark.parametrize("aid", ["cane", "crutches:three-point", "rollator"])
def test_hands_stay_on_their_grips_when_a_gaze_turns_the_trunk(aid):
    glances = '<gaze id="a" target="2 1 -1" start="0.3" end="2.5"/><gaze target="-2 2.5 -1" start="a:end" end="5"/>'
    _, play = perform(f'<bml id="b">{glances}</bml>', aid=aid, impairments=list(LIMP))
    check_supports(play, hands_of(aid))


@pytest.mark.parametrize("aid", ["cane", "crutches:three-point", "walker"])
def test_an_aid_stays_planted_while_its_hand_waves(aid):
    _, play = perform('<gesture lexeme="WAVE" mode="RIGHT_HAND"/>', aid=aid, impairments=list(LIMP))
    piece, _ = holding.grip_of(play, "r")
    assert holding.grip_gap(play, "r").max() > 0.3
    assert np.ptp(holding.tips(play, piece), axis=0).max() < 0.001


def test_aids_are_taken_up_exchanged_and_put_away_smoothly_in_mid_walk():
    changes = "".join(
        f'<walkon:aid name="{name}" start="{at}"/>' for name, at in (("cane", 1), ("rollator", 4), ("none", 7))
    )
    _, play = perform(IN_BML.format(f'<locomotion target="0 0 12"/>{changes}'), impairments=list(LIMP), seconds=9)
    cane, rollator = holding.sizes(play, "cane"), holding.sizes(play, "rollator")
    assert [cane[play.frame(t)] for t in (0.5, 3, 6)] == pytest.approx([0, 1, 0], abs=1e-3)
    assert [rollator[play.frame(t)] for t in (3, 6, 9)] == pytest.approx([0, 1, 0], abs=1e-3)
    assert abs(np.diff([cane, rollator])).max() < 0.15
    assert np.linalg.norm(holding.fist(play, "r") - play.at("cane"), axis=1)[cane > 0.01].max() < 0.01
    assert holding.worst_jolt(play, ["l_radiocarpal", "r_radiocarpal", "r_elbow"]) < 45
    assert worst_slide(play) < 0.002
    assert worst_sink(play) < 0.002


@pytest.mark.parametrize("aid", ["crutches:four-point", "rollator", "white-cane"])
def test_motion_does_not_depend_on_the_size_of_the_steps(aid):
    poses = []
    for steps in (1, 150):
        scene = walkon.Scene(3)
        scene.add_person("ana", aid=aid, impairments=list(LIMP)).do(TOUR)
        for _ in range(steps):
            scene.step(5 / steps)
        play = played(scene.run(0.1))
        poses.append([play.axes(name)[0] + play.at(name)[0] for name in ("r_radiocarpal", *holding.pieces(play))])
    assert abs(np.subtract(*poses)).max() < 1e-4


@pytest.mark.parametrize("aid", ["cane", "white-cane", "rollator"])
def test_a_stiff_elbow_keeps_its_range_and_its_grip(aid):
    _, play = perform('<locomotion target="0 0 1.5"/>', aid=aid, impairments=[{"joint": "elbow", "flexion": [30, 90]}])
    check_supports(play, hands_of(aid))
    assert abs(holding.elbow_flexion(play, "r") - 60).max() < 31


def test_a_cane_plants_on_each_tread_and_clears_the_nosings():
    floors = [{"id": "top", "outline": [[-2, 1.87], [2, 1.87], [2, 5], [-2, 5]], "level": 0.51}]
    stairs = [{"id": "stairs", "from": [0, 0, 1], "to": [0, 0.51, 1.87], "width": 1.6, "steps": 3}]
    scene = walkon.Scene(2, place={"floors": floors, "stairs": stairs})
    scene.add_person("ana", aid="cane", impairments=list(LIMP)).do('<locomotion target="0 0.51 2.5"/>')
    play = played(scene.run())
    _, y, z = holding.tips(play, "cane")[:, 0].T
    tread = 0.17 * np.clip(np.ceil((z - 1) / 0.29), 0, 3)
    assert (y - tread).min() > -0.002
    assert set(tread[y - tread < 0.001].round(2)) == {0, 0.17, 0.34, 0.51}
    assert holding.grip_gap(play, "r").max() < 0.01


def test_an_unusable_aid_warns_and_is_replaced():
    recording, play = perform('<locomotion target="0 0 1"/>', aid="crutches", impairments=["hemiplegic:left:0.9"])
    (warning,) = warnings(recording)
    assert warning["type"] == "AID_NOT_USABLE"
    assert holding.pieces(play) == ["cane"]
    check_supports(play, "r")
