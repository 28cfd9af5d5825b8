"""Things that are picked up, carried, put down and handed over."""

from pathlib import Path

import numpy as np
import pytest

import walkon
from measuring import joints as j
from measuring import measures as m
from measuring import things as t
from measuring.performing import syncs, warnings
from measuring.playback import played

TABLE = {"at": (0, 0.8), "shape": "table"}
CUP = {"at": (-0.15, 0.58), "shape": "cup"}
TAKE = '<reach id="take" action="pick-up" target="it"/>'
SIT = '<postureShift><stance type="SITTING"/></postureShift>'


def outside(half, points, round_=False):
    beyond = abs(points - (0, half[1], 0)) - half
    if round_:
        beyond = np.c_[np.hypot(points[:, 0], points[:, 2]) - half[0], beyond[:, 1]]
    return np.linalg.norm(np.maximum(beyond, 0), axis=1) + np.minimum(beyond.max(axis=1), 0)


SURFACES = {
    "cup": lambda points: outside(np.array([0.034, 0.055, 0.034]), points, True),
    "box": lambda points: outside(np.array([0.0275, 0.08, 0.055]), points),
    "ball": lambda points: np.linalg.norm(points - (0, 0.04, 0), axis=1) - 0.04,
}


def test_a_cup_is_carried_upright_to_another_table_and_stays_there():
    things = {"table": TABLE, "it": CUP, "far": {"at": (-2.5, -0.5), "shape": "table", "size": (0.6, 0.9, 0.6)}}
    script = TAKE + '<reach id="put" action="put-down" target="far" start="take:end"/>'
    scene, recording, play = t.staged(things, {"ana": {"script": script}}, fps=30)
    assert not warnings(recording)
    (taken,), (left,) = t.happened(recording, "picked_up"), t.happened(recording, "put_down")
    first, last, path = play.frame(taken["t"]) + 1, play.frame(left["t"]) - 1, t.thing(play, "it")[:, :3, 3]
    assert abs(path[: first - 1] - (-0.15, 0.75, 0.58)).max() < 1e-5
    assert np.ptp(t.in_hand(play, "it", "r")[first:last], axis=0).max() < 1e-3
    assert t.tilt(play, "it").max() < 8
    assert t.jolt(path) < 0.012
    assert j.worst_jolt(play) < 0.02
    assert m.worst_slide(play) < 0.002
    assert np.ptp(path[last + 10 :], axis=0).max() < 1e-6
    assert path[-1] == pytest.approx(scene.things["it"].at, abs=1e-5)
    assert path[-1, 1] == pytest.approx(0.9)
    assert abs(path[-1, ::2] - (-2.5, -0.5)).max() < 0.26
    for middle, half in (((0, 0.8), (0.6, 0.35)), ((-2.5, -0.5), (0.3, 0.3))):
        assert (abs(play.at("humanoid_root")[:, ::2] - middle) - half).max(axis=1).min() > 0.15


@pytest.mark.parametrize("traits", [{}, {"sex": "male", "height": 1.9}])
@pytest.mark.parametrize("shape", SURFACES)
def test_the_fingers_close_on_the_shape_without_sinking_in(shape, traits):
    things = {"table": TABLE, "it": {"at": (-0.15, 0.58), "shape": shape}}
    _, recording, play = t.staged(things, {"ana": {"script": TAKE, **traits}}, fps=4)
    assert not warnings(recording)
    gaps = t.digit_gaps(play, "it", "r", -1, SURFACES[shape])
    assert gaps.min() > -0.006
    assert gaps[:4].max() < 0.006


@pytest.mark.parametrize(
    ("giver", "taker"),
    [
        ({}, {"at": (1.5, 0.5), "facing": 60}),
        ({}, {"at": (1.5, 0), "facing": 90, "script": SIT}),
        ({}, {"at": (-1.5, 1), "facing": 150, "aid": "wheelchair"}),
        ({}, {"at": (0, 2), "facing": 180, "impairments": ["hemiplegic:right:0.6"]}),
        ({"script": SIT}, {"at": (1, 2), "facing": 180}),
    ],
)
def test_a_thing_changes_hands_without_a_jump(giver, taker):
    script = (
        '<reach id="take" action="pick-up" target="it" start="3"/><reach action="give" target="ben" start="take:end"/>'
    )
    people = {"ana": {"script": giver.get("script", "") + script}, "ben": taker}
    scene, recording, play = t.staged({"it": {"at": (-0.2, 0.85, 0.3), "shape": "cup"}}, people)
    assert not warnings(recording)
    (event,) = t.happened(recording, "handed_over")
    assert (event["person"], event["to"], scene.things["it"].holder) == ("ana", "ben", "ben")
    ben, after = played(recording, "ben"), slice(play.frame(event["t"]) + 1, None)
    assert min(np.ptp(t.in_hand(ben, "it", side)[after], axis=0).max() for side in "lr") < 1e-3
    assert t.jolt(t.thing(play, "it")[:, :3, 3]) < 0.048  # as above, at half the frame rate
    assert t.tilt(play, "it").max() < 20
    assert np.linalg.norm((play.at("humanoid_root") - ben.at("humanoid_root"))[:, ::2], axis=1).min() > 0.5


def test_a_thing_rides_on_the_lap_while_both_hands_push_a_wheelchair():
    things = {"table": TABLE, "it": CUP, "far": {"at": (-3, -0.5), "shape": "table"}}
    script = TAKE + '<reach id="put" action="put-down" target="far" start="take:end"/>'
    scene, recording, play = t.staged(things, {"ana": {"at": (0, -1), "script": script, "aid": "wheelchair"}})
    times, path = syncs(recording, "put"), t.thing(play, "it")[:, :3, 3]
    pushing = slice(play.frame(times["start"] + 0.6), play.frame(times["ready"] - 0.1))
    lap = sum(play.at(f"{side}_{joint}") for side in "lr" for joint in ("hip", "knee")) / 4
    assert not warnings(recording)
    assert np.linalg.norm(path - lap, axis=1)[pushing].max() < 0.08
    assert t.jolt(path) < 0.048
    assert scene.things["it"].at[:2] == pytest.approx((-2.7, 0.75), abs=0.25)


def test_eyes_and_a_pointing_arm_follow_what_somebody_carries():
    walks = TAKE + '<locomotion target="1.2 1.2" start="take:end"/>'
    looks = '<gaze target="it" start="0" relax="5"/><pointing target="it" mode="RIGHT" start="0" relax="5"/>'
    people = {"ben": {"at": (1, 3.5), "facing": 190, "script": looks}, "ana": {"script": walks}}
    _, _, play = t.staged({"it": {"at": (-0.2, 1.0, 0.4), "shape": "ball"}}, people, fps=5)
    middle, held = (t.thing(play, "it") @ (0, 0.04, 0, 1))[:, :3], slice(play.frame(1.5), play.frame(5))
    assert np.ptp(middle[held, 0]) > 1
    assert m.gaze_error(play, middle)[held].max() < 1
    assert m.pointing_error(play, middle)[held].max() < 8


def test_a_program_moves_a_thing_and_the_recording_and_the_eyes_follow():
    scene = walkon.Scene()
    ball = scene.add_thing("ball", (1, 1.5, 2))
    scene.add_person("ana").do('<gazeShift target="ball"/>')
    scene.step(1)
    ball.at = (-1, 1.2, 2)
    play = played(scene.run(0.2))
    assert ball.at == (-1, 1.2, 2)
    assert t.thing(play, "ball")[:, :3, 3] == pytest.approx(np.tile(ball.at, (7, 1)))
    assert m.gaze_error(play, ball.at).max() < 1


def test_where_a_thing_ends_up_does_not_depend_on_the_steps_of_the_clock():
    def ending(step):
        scene = walkon.Scene(3)
        ball = scene.add_thing("it", (-0.2, 1.0, 0.4), shape="ball")
        scene.add_person("ana").do(TAKE + '<locomotion target="1 2" start="take:end"/>')
        for _ in range(round(4 / step)):
            scene.step(step)
            scene.positions()
        return ball.at

    assert ending(4) == pytest.approx(ending(0.25), abs=1e-6)
    assert ending(4)[0] > 0.1


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ('<reach action="pick-up" target="table"/>', "too large"),
        ('<reach action="put-down" target="table"/>', "nothing is in the hand"),
        ('<reach action="give" target="table"/>', "another person"),
        ('<reach action="pick-up" target="high"/>', "cannot be reached"),
    ],
)
def test_what_cannot_be_done_is_said_and_nothing_moves(script, words):
    scene, recording, _ = t.staged({"table": TABLE, "high": {"at": (0, 2.6, 0)}}, {"ana": {"script": script}}, fps=1)
    (warning,) = warnings(recording)
    assert words in warning["message"]
    assert [thing.holder for thing in scene.things.values()] == [None, None]


def test_a_limited_arm_picks_up_within_its_ranges():
    limits = [{"joint": "r_elbow", "flexion": [50, 100]}, {"joint": "r_wrist", "flexion": [-10, 10]}]
    person = {"script": TAKE.replace("/>", ' hand="right"/>'), "impairments": limits}
    scene, _, play = t.staged({"table": TABLE, "it": CUP}, {"ana": person})
    assert scene.things["it"].holder == "ana"
    assert max(j.worst_excess(play, limit) for limit in limits) < 1


def test_smartbodys_reach_holds_until_it_is_finished():
    script = '<sbm:reach id="r" target="it" sbm:handle="h"/><sbm:reach id="f" sbm:reach-finish="true" start="4"/>'
    _, recording, play = t.staged({"it": {"at": (-0.2, 1.2, 0.5)}}, {"ana": {"script": script}})
    miss = np.linalg.norm(j.fingertip(play, "r") - (-0.2, 1.2, 0.5), axis=1)
    assert not warnings(recording)
    assert syncs(recording, "r")["end"] < 2
    assert miss[play.frame(1.2) : play.frame(4)].max() < 0.01
    assert miss[-1] > 0.4


def test_a_reachs_velocity_is_in_the_scripts_units():
    def rising(scale, velocity):
        scene = walkon.Scene()
        scene._stage.scale = scale
        point = " ".join(str(metres / scale) for metres in (-0.2, 1.2, 0.5))
        scene.add_person("ana").do(f'<sbm:reach id="r" sbm:target-pos="{point}" sbm:reach-velocity="{velocity}"/>')
        times = syncs(scene.run(fps=1), "r")
        return times["stroke"] - times["strokeStart"]

    assert rising(0.01, 30) == pytest.approx(rising(1, 0.3))
    assert rising(1, 0.3) == pytest.approx(2 * rising(1, 0.6), abs=1e-3)


def test_a_grab_shapes_the_fingers_and_attaches_and_releases():
    script = """<sbm:grab sbm:wrist="l_wrist" sbm:grab-state="point"/>
        <sbm:grab sbm:wrist="r_wrist" sbm:attach-pawn="it" start="1"/><locomotion id="go" target="0 2" start="1.5"/>
        <sbm:grab sbm:wrist="r_wrist" sbm:release-pawn="true" start="go:end"/><wait start="go:end" duration="1"/>"""
    _, recording, play = t.staged({"it": {"at": (-0.2, 0.7, 0.05), "shape": "ball"}}, {"ana": {"script": script}})
    assert not warnings(recording)
    held = slice(play.frame(1) + 1, play.frame(syncs(recording, "go")["end"]) - 1)
    assert np.ptp(t.in_hand(play, "it", "r")[held], axis=0).max() < 1e-3
    assert t.thing(play, "it")[-1, 1:3, 3] == pytest.approx((0, 2.05), abs=0.1)
    index, middle = (
        m.angle_between(
            play.axes("l_radiocarpal")[-1, :, 1], play.axes(f"l_carpal_proximal_interphalangeal_{n}")[-1, :, 1]
        )
        for n in (2, 3)
    )
    assert index < 20 < 120 < middle


@pytest.mark.parametrize(
    ("given", "words"),
    [({"shape": "mug"}, "no shape"), ({"size": 1}, "needs a shape"), ({"shape": "box", "size": [1, 0]}, "size is")],
)
def test_a_bad_shape_is_refused(given, words):
    with pytest.raises(walkon.InputError, match=words):
        walkon.Scene().add_thing("it", (0, 0), **given)


def test_the_built_in_handover_is_performed_with_no_warning():
    scene = walkon.load(Path(walkon.__file__).parent / "examples" / "handover.yaml")
    recording = scene.run(fps=5)
    (event,) = t.happened(recording, "handed_over")
    rui = played(recording, "rui")
    assert not warnings(recording)
    assert scene.things["cup"].holder == "rui"
    assert rui.at("humanoid_root")[rui.frame(event["t"]), 1] < 0.65
    assert t.tilt(rui, "cup").max() < 10


def test_random_attributes_give_warnings_and_never_a_broken_pose():
    names = {
        "sbm:reach": "target sbm:action sbm:reach-duration sbm:reach-velocity sbm:reach-finish thing walk hand",
        "sbm:grab": "target sbm:grab-state sbm:wrist sbm:attach-pawn sbm:release-pawn",
        "sbm:constraint": "target effector sbm:effector-root sbm:constraint-type pos-x rot-y sbm:fade-out sbm:handle",
        "gaze": "target direction angle sbm:joint-range sbm:joint-speed sbm:roll sbm:fade-in sbm:handle",
        "locomotion": "target manner facing sbm:follow sbm:numsteps sbm:accel proximity",
        "sbm:noise": "sbm:joint-range sbm:scale sbm:frequency",
    }
    likely = {
        "target": "it table ben ben:l_wrist ana:r_toe 0,1,0.5",
        "sbm:action": "pick-up put-down give point-at",
        "manner": "sbm:step sbm:jump run",
        "sbm:grab-state": "reach finish return",
        "sbm:constraint-type": "pos rot",
        **dict.fromkeys(("effector", "sbm:wrist", "sbm:effector-root"), "r_wrist l_elbow l_toe spine1"),
        **dict.fromkeys(("thing", "sbm:attach-pawn", "sbm:follow", "facing"), "it ben table"),
        **dict.fromkeys(("sbm:reach-finish", "sbm:release-pawn", "walk"), "true false"),
        "sbm:joint-range": "NECK CHEST",
        "direction": "UP",
        "hand": "left",
    }
    random = np.random.default_rng(0)
    for _ in range(2):
        scene = walkon.Scene()
        scene.add_thing("table", **TABLE), scene.add_thing("it", **CUP), scene.add_person("ben", (1, 0))
        ana = scene.add_person("ana")
        for _ in range(30):
            kind = str(random.choice(list(names)))
            chosen = [name for name in names[kind].split() if random.random() < (0.9 if name == "target" else 0.4)]
            pools = [likely.get(name, "0 0.5 1 2") if random.random() < 0.93 else "-1 nan 1e9 ? :" for name in chosen]
            written = " ".join(
                f'{name}="{random.choice(pool.split())}"' for name, pool in zip(chosen, pools, strict=True)
            )
            ana.do(f'<bml composition="{random.choice(["MERGE"] * 5 + ["REPLACE"])}"><{kind} {written}/></bml>')
            scene.step(random.uniform(0, 2))
            assert np.isfinite(scene.positions()).all(), written
            assert np.isfinite(scene.things["it"].at).all(), written
