"""Aids, seats, stairs and limited joints together, measured on the written GLB."""

import numpy as np
import pytest

import walkon
from measuring import ground as g
from measuring import holding
from measuring import joints as j
from measuring import measures as m
from measuring.performing import perform, syncs, warnings
from measuring.playback import played

IN_BML = '<bml id="b" xmlns:walkon="urn:walkon:bml:1">{}</bml>'
WALK = '<locomotion id="go" target="0 0 1.2"/><locomotion start="go:end" facing="-90"/>'
SIT = '<postureShift id="sit"><stance type="SITTING"/></postureShift>'
RISE = '<postureShift id="rise" start="sit:end+0.5"><stance type="STANDING"/></postureShift>'
LOW_REACH = '<reach id="reach" target="0.2 0.3 0.5"/>'
STIFF_KNEE = '<walkon:impairment start="{}" joint="l_knee" flexion="0 15"/>'
UP, DOWN = g.flight("stairs", 0, 1.02, 1.68, steps=6), g.flight("stairs", 0.51, 0, 0.84, steps=3)
SPLAYED_HIP = {"joint": "l_hip", "abduction": [8, 20], "rotation": [-30, -10]}


def both(joint, **ranges):
    return [{"joint": f"{side}_{joint}", **ranges} for side in "lr"]


def in_place(place, bml, **person):
    scene = walkon.Scene(2, place=place)
    scene.add_person("ana", **person).do(IN_BML.format(bml))
    recording = scene.run()
    return recording, played(recording)


def off_shaft(play, piece, side):
    """From the fist to the line from a stick's grip to its tip."""
    grip, tip = play.at(piece), holding.tips(play, piece)[:, 0]
    along = (tip - grip) / np.linalg.norm(tip - grip, axis=1, keepdims=True)
    return np.linalg.norm(np.cross(holding.fist(play, side) - grip, along), axis=1)


@pytest.mark.parametrize("aid", ["cane", "crutches", "walker", "rollator"])
def test_a_shoulder_that_abducts_little_keeps_its_range_and_its_grip(aid):
    limits = both("shoulder", abduction=[0, 35])
    recording, play = perform(WALK, aid=aid, impairments=limits)
    assert not warnings(recording)
    assert max(j.worst_excess(play, limit) for limit in limits) < 1
    assert holding.grip_gap(play, "r").max() < 0.01


@pytest.mark.parametrize("aid", ["crutches:left:swing-through", "wheelchair"])
def test_a_leg_that_is_off_the_ground_keeps_all_the_ranges_of_its_hip(aid):
    angles = m.leg_angles(perform(WALK, aid=aid, impairments=[SPLAYED_HIP])[1], "l")
    for axis in ("abduction", "rotation"):
        low, high = SPLAYED_HIP[axis]
        assert low - 1 < angles["hip", axis].min() <= angles["hip", axis].max() < high + 1


@pytest.mark.parametrize(("aid", "piece"), [("cane", "cane"), ("crutches", "r_crutch"), ("white-cane", "white_cane")])
@pytest.mark.parametrize("bml", [SIT + RISE, LOW_REACH], ids=["sitting", "reaching"])
def test_someone_who_sits_or_crouches_holds_their_stick_beside_them(aid, piece, bml):
    recording, play = perform(bml, aid=aid)
    assert not warnings(recording)
    assert off_shaft(play, piece, "r").max() < 0.07
    assert (play.at("r_elbow") - play.at("r_shoulder"))[:, 1].max() < 0.03
    assert holding.leg_intrusion(play, piece, every=6).max() < 0.005
    assert j.worst_jolt(play) < 0.03


@pytest.mark.parametrize("aid", ["walker", "rollator"])
def test_hands_stay_on_a_frame_until_the_seat_has_the_weight(aid):
    _, play = perform(SIT + RISE, aid=aid)
    height = play.at("humanoid_root")[:, 1]
    for side in "lr":
        gap = holding.grip_gap(play, side)
        assert gap[height > height.min() + 0.03].max() < 0.01
        assert gap.max() > 0.15


@pytest.mark.parametrize(
    "person", [{"aid": "crutches:swing-through"}, {"aid": "walker", "impairments": both("elbow", flexion=[30, 90])}]
)
def test_nobody_crouches_on_one_leg_or_below_a_grip_that_their_arm_cannot_follow(person):
    recording, play = perform(LOW_REACH, **person)
    assert [warning["type"] for warning in warnings(recording)] == ["BEYOND_ABILITY"]
    assert min(holding.grip_gap(play, side).max() for side in "lr") < 0.01


@pytest.mark.parametrize("aid", ["walker", "rollator"])
def test_a_frame_stops_short_of_a_flight_that_goes_down(aid):
    _, play = in_place(DOWN, '<locomotion target="0 3.6"/>', aid=aid)
    assert holding.in_world(play, aid, holding.vertices(play, aid)[::5])[..., 2].max() < 2.28  # the first nosing
    assert holding.grip_gap(play, "r").max() < 0.01


@pytest.mark.parametrize("aid", ["walker", "wheelchair"])
def test_an_aid_that_cannot_take_stairs_is_refused_on_them(aid):
    recording, play = in_place(UP, f'<locomotion target="0 4.6"/><walkon:aid start="3.5" name="{aid}"/>')
    assert [warning["type"] for warning in warnings(recording)] == ["AID_NOT_USABLE"]
    assert not holding.pieces(play)
    assert play.at("humanoid_root")[-1, 2] > 4.4


def test_a_knee_that_stiffens_on_the_stairs_makes_no_pop():
    _, play = in_place(UP, '<locomotion target="0 4.6"/>' + STIFF_KNEE.format(3.5))
    assert j.worst_jolt(play) < 0.03


def test_a_knee_that_stiffens_on_a_seat_has_its_foot_put_out():
    recording, play = perform(IN_BML.format(SIT + STIFF_KNEE.format("sit:end")))
    assert np.ptp(play.at("humanoid_root")[play.frame(syncs(recording, "sit")["end"]) :], axis=0).max() < 0.01
    assert m.knee_flexion(play, "l")[-1] < 16
    assert m.worst_slide(play) < 0.002


@pytest.mark.parametrize("aid", ["cane", "walker"])
def test_an_aid_that_replaces_a_wheelchair_appears_where_they_stand_up(aid):
    _, play = perform(IN_BML.format(f'<walkon:aid start="0.5" name="{aid}"/><wait duration="4"/>'), aid="wheelchair")
    assert play.at(aid)[-1, 2] > play.at("humanoid_root")[-1, 2]
    assert holding.grip_gap(play, "r")[holding.sizes(play, aid) > 0.99].max() < 0.01


def test_hands_keep_out_of_the_thighs_on_the_way_into_a_wheelchair():
    _, play = perform(IN_BML.format('<walkon:aid name="wheelchair"/><wait duration="2.6"/>'))
    assert m.deepest_intrusion(play, every=4) < 0.015


@pytest.mark.parametrize(("flexion", "refused"), [(50, True), (60, False)])
def test_a_walker_is_refused_to_shoulders_that_cannot_follow_it(flexion, refused):
    recording, play = perform(WALK, aid="walker", impairments=both("shoulder", flexion=[-15, flexion]), fps=15)
    assert [warning["type"] for warning in warnings(recording)] == ["AID_NOT_USABLE"] * refused
    assert refused or holding.grip_gap(play, "r").max() < 0.01


@pytest.mark.parametrize(
    "person", [{"aid": "rollator"}, {"aid": "wheelchair"}, {"aid": "cane", "impairments": "hemiplegic:right:0.9"}]
)
def test_someone_who_turns_to_look_points_once_their_hand_is_free(person):
    recording, play = perform('<gaze target="-2 1.8 -1"/><pointing id="p" target="-2 1.8 -1"/>', **person)
    assert not warnings(recording)
    assert m.pointing_error(play, (-2, 1.8, -1))[play.frame(syncs(recording, "p")["stroke"])] < 8
