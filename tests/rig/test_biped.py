"""The generated rig, measured on the joints and the skin that it moves."""

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

import walkon
from walkon import InputError, Puppet
from walkon.cli.main import main
from walkon.formats.reading import read_figure
from walkon.motion.mapping.bodies import character_of
from walkon.motion.retargeting.transfer import retarget
from walkon.motion.showing import posed
from walkon.motion.skinning import pack_skin, pose_skin
from walkon.rig.biped.limbs import LIMBS
from walkon.rig.fitting.solid import Solid
from walkon.rig.surface import Surface

TENTH_OF_A_MILLIMETRE = 1e-4


@pytest.fixture
def puppet():
    return Puppet(height=1.7, hair="crop")


def joints(puppet):
    found = puppet._pose.evaluate()
    names = [name for name, node in puppet.rig._nodes.items() if node.kind == "joint"]
    return np.array([found.position(name)[0] for name in names]), np.array([found.rotation(name)[0] for name in names])


def degrees_between(one, other):
    return np.degrees((Rotation.from_quat(one).inv() * Rotation.from_quat(other)).magnitude())


def pose_at_random(puppet, random):
    for control, attributes in puppet.rig.controls.items():
        for name in attributes:
            own = puppet.rig._attribute(f"{control}.{name}")
            wide = {"t": 0.25 if control.endswith(("_ik", "pole")) else 0.05, "r": 60.0}.get(name[0], 100.0)
            low, high = (0.8, 1.2) if name.endswith("length") else np.clip(own.limits, -wide, wide)
            value = random.uniform(low, high)
            puppet.set(control, **{name: round(value) if own.whole or name in ("ik", "pin") else value})
    for limb in LIMBS.values():
        puppet.set(limb.ik, backward=False)  # Only a limb that is nearly straight can bend backward.


def test_controls_are_zero_at_rest_and_the_rig_passes_its_own_lint(puppet):
    assert puppet.lint() == []
    rest = puppet._body.skeleton.rest_positions()
    for mode in ("ik", "fk"):
        for limb in LIMBS:
            puppet.set(limb, ik=float(mode == "ik"))
        assert np.abs([puppet.position(joint) for joint in walkon.JOINTS] - rest).max() < 1e-6


def switch_errors(puppet, poses):
    """The most that any joint moves and turns, as each limb and each space is switched in random poses."""
    random, moved, turned = np.random.default_rng(4), 0.0, 0.0
    spaced = [control for control, own in puppet.rig.controls.items() if "space" in own]
    for _ in range(poses):
        pose_at_random(puppet, random)
        places, turns = joints(puppet)
        changes = [(each, random.choice(puppet.rig._attribute(f"{each}.space").options)) for each in spaced]
        changes += [(limb, mode) for limb in LIMBS for mode in random.permutation(["ik", "fk"])]
        for control, to in changes:
            puppet.switch(control, str(to))
            now = joints(puppet)
            moved = max(moved, np.linalg.norm(now[0] - places, axis=1).max())
            turned = max(turned, degrees_between(now[1], turns).max())
    return moved, turned


def test_switching_ik_fk_or_a_space_moves_no_joint(puppet):
    moved, turned = switch_errors(puppet, 25)
    assert moved < TENTH_OF_A_MILLIMETRE
    assert turned < 0.05


def test_the_switch_blends_and_shows_only_the_controls_in_use(puppet):
    puppet.set("l_upper_arm_fk", rz=80)
    for share, shown in ((0, (1, 0)), (0.5, (1, 1)), (1, (0, 1))):
        puppet.set("l_arm", ik=share)
        assert (puppet.get("l_forearm_fk.visible"), puppet.get("l_hand_ik.visible")) == shown
        x, y, _ = puppet.position("l_elbow") - puppet.position("l_shoulder")
        assert np.degrees(np.arctan2(x, -y)) == pytest.approx(80 * (1 - share), abs=0.01)


def test_a_keyed_switch_happens_between_two_frames(puppet):
    puppet.key(0)
    puppet.set("l_forearm_fk", rx=-90)
    puppet.switch("l_arm", "ik", at=1)
    puppet.set("l_hand_ik", ty=0.4)
    puppet.key(2)
    wrist = puppet.bake().positions()[:, puppet.bake().joints.index("l_radiocarpal")]
    assert np.linalg.norm(np.diff(wrist, axis=0), axis=1)[28:31].max() < 0.005
    assert wrist[-1, 1] > wrist[30, 1] + 0.1


def roll_errors(puppet):
    """How far the heel, the ball and the tip stray from their places while each is the pivot."""
    measures, rig = puppet._body.measures, puppet.rig
    ankle, ball = puppet.position("l_talocrural"), puppet.position("l_metatarsophalangeal_2")
    heel, tip = (np.array([ankle[0], 0, ankle[2] + ahead]) for ahead in (-measures.heel, measures.toe_tip))
    for rolls, joint, rest, pivot in (
        ((-10, 0), "l_talocrural", ankle, heel),
        ((0, 5), "l_metatarsophalangeal_2", ball, ball),
        ((0, 10), "l_metatarsophalangeal_2", ball, tip),
    ):
        found = rig.evaluate({"l_foot_ik.roll": np.linspace(*rolls, 101)})
        carried = found.position(joint) + Rotation.from_quat(found.rotation(joint)).apply(pivot - rest)
        assert np.ptp(found.position("l_talocrural")[:, 1]) > 0.01
        yield np.linalg.norm(carried - pivot, axis=1).max()


def test_the_foot_rolls_about_heel_ball_and_tip_in_turn(puppet):
    assert max(roll_errors(puppet)) < TENTH_OF_A_MILLIMETRE


def test_straight_limbs_and_targets_out_of_reach_do_not_flip(puppet):
    sweep = np.linspace(0.3, -3.0, 2001)
    found = puppet.rig.evaluate({"l_foot_ik.ty": sweep, "l_foot_ik.tx": 0.1 * sweep})
    for joint in ("l_hip", "l_knee"):
        assert degrees_between(found.rotation(joint)[1:], found.rotation(joint)[:-1]).max() < 8
    hip, ankle, pole = (puppet.position(each) for each in ("l_hip", "l_talocrural", "l_knee_pole"))
    puppet.set("l_knee_pole", space="root")
    for foot_at, pole_at in ((hip, pole), (ankle, ankle), (ankle, hip), (hip, hip), (2 * hip - ankle, hip)):
        puppet.move("l_foot_ik", foot_at)
        puppet.move("l_knee_pole", pole_at)
        assert all(np.isfinite(each).all() for each in joints(puppet))


def test_a_limb_stretches_to_its_control_and_an_elbow_stays_pinned(puppet):
    puppet.set("l_arm", ik=1)
    puppet.set("l_hand_ik", ty=-0.2, stretch=1)
    assert puppet.position("l_radiocarpal") == pytest.approx(puppet.position("l_hand_ik"), abs=1e-6)
    puppet.move("l_elbow_pole", table := (0.25, 1.1, 0.1))
    puppet.set("l_elbow_pole", space="root")
    for lean, lift in ((0, 0.3), (20, 0.5)):
        puppet.set("chest", rx=lean)
        puppet.set("l_hand_ik", ty=lift, tz=0.3, pin=1)
        assert puppet.position("l_elbow") == pytest.approx(table, abs=1e-6)
        assert puppet.position("l_radiocarpal") == pytest.approx(puppet.position("l_hand_ik"), abs=1e-6)


@pytest.mark.parametrize(
    ("control", "joint"), [("head", "skullbase"), ("l_collar", "l_sternoclavicular"), ("hips", "sacroiliac")]
)
def test_isolation_ignores_the_trunk_and_follows_the_root(puppet, control, joint):
    values = {
        "body.rx": 40,
        "root.ry": 70,
        f"{control}.space": [0, len(puppet.rig._attribute(f"{control}.space").options) - 1],
    }
    turns = puppet.rig.evaluate(values).rotation(joint)
    assert degrees_between(turns, Rotation.from_euler("y", 70, degrees=True).as_quat()) == pytest.approx(
        [40, 0], abs=1e-3
    )


def test_the_spine_bends_smoothly_and_keeps_its_length(puppet):
    spine = ("vl5", "vl3", "vl1", "vt10", "vt6", "vt1")
    rest = np.linalg.norm(np.diff([puppet.position(each) for each in spine], axis=0), axis=1)
    puppet.set("chest", rx=45, tz=0.06)
    assert np.linalg.norm(np.diff([puppet.position(each) for each in spine], axis=0), axis=1) == pytest.approx(rest)
    found = puppet._pose.evaluate()
    bends = degrees_between([found.rotation(each)[0] for each in spine], [0, 0, 0, 1])
    assert bends[-1] == pytest.approx(45)
    assert np.abs(np.diff(bends)).max() < 25


def test_fist_spread_curl_and_cup(puppet):
    def tip(digit):
        return puppet.position(f"l_carpal_distal_interphalangeal_{digit}") - puppet.position("l_radiocarpal")

    open_hand = {digit: tip(digit) for digit in range(2, 6)}
    puppet.set("l_fingers", fist=100)
    assert all(
        np.linalg.norm(tip(each)) < 0.7 * np.linalg.norm(open_hand[each]) and tip(each)[0] < -0.015
        for each in open_hand
    )
    puppet.set("l_fingers", fist=0, spread=100)
    assert tip(2)[2] - tip(5)[2] > open_hand[2][2] - open_hand[5][2] + 0.02
    puppet.set("l_fingers", spread=0, index_curl=50, cup=100)
    assert [tip(each)[0] < open_hand[each][0] - 0.01 for each in open_hand] == [True, False, True, True]
    with pytest.raises(InputError, match="from 0 to 100"):
        puppet.set("l_fingers", fist=101)


def test_a_fingers_last_joint_follows_the_middle_one_and_stays_free(puppet):
    puppet.set("r_ring_2", rx=30)
    puppet.set("r_ring_3", rx=-10)
    turn = puppet._pose.evaluate().rotation("r_carpal_distal_interphalangeal_4")
    assert degrees_between(turn, [0, 0, 0, 1]) == pytest.approx(50, abs=0.1)


def test_the_eyes_aim_at_their_control(puppet):
    puppet.set("eyes", tx=0.3, ty=0.2)
    sight = Rotation.from_quat(puppet._pose.evaluate().rotation("l_eyeball_joint")[0]).apply((0, 0, 1))
    wanted = puppet.position("l_eye") - puppet.position("l_eyeball_joint")
    assert sight == pytest.approx(wanted / np.linalg.norm(wanted))


def test_mirroring_reflects_every_joint(puppet):
    pose_at_random(puppet, np.random.default_rng(2))
    before = {joint: puppet.position(joint) for joint in walkon.JOINTS}
    puppet.mirror()
    for joint, place in before.items():
        other = {"l_": "r_", "r_": "l_"}.get(joint[:2], joint[:2]) + joint[2:]
        assert puppet.position(other) == pytest.approx(place * (-1, 1, 1), abs=1e-5)
    puppet.reset()
    puppet.set("l_upper_arm_fk", rz=50)
    puppet.set("r_forearm_fk", rx=-50)
    puppet.mirror("left")
    assert (puppet.get("r_upper_arm_fk.rz"), puppet.get("r_forearm_fk.rx"), puppet.get("l_upper_arm_fk.rz")) == (
        -50,
        0,
        50,
    )


def test_the_mechanism_and_locked_channels_cannot_be_set(puppet):
    for control, words in (("l_heel_pivot", "mechanism"), ("l_forearm_fk", "locked"), ("l_hnad_ik", "l_hand_ik")):
        with pytest.raises(InputError, match=words):
            puppet.set(control, ry=1)


def kept_sections(puppet, twisted):
    """The area of the left forearm in slices along it, twisted over at rest."""
    puppet.reset()
    rest = puppet.vertices()
    own = sum(
        puppet.weights(joint) for joint in ("l_elbow", "l_radiocarpal", *(f"l_forearm_twist_{n}" for n in "1234"))
    )
    levels = np.linspace(puppet.position("l_elbow")[1], puppet.position("l_radiocarpal")[1], 11)
    slices = [(own > 0.5) & (np.abs(rest[:, 1] - level) < 0.012) for level in levels]
    return np.array([ConvexHull(twisted[each, ::2]).volume / ConvexHull(rest[each, ::2]).volume for each in slices])


def twisted_in_glb(puppet, path):
    puppet.set("l_hand_fk", ry=150)
    puppet.save(path)
    figure = read_figure(path)
    places, turns = posed(figure.skeleton, figure.clips["scene"], slice(1))
    return pose_skin(pack_skin(figure.skin), places[0], turns[0], np.zeros(52))[0]


def test_a_twisted_forearm_keeps_its_section(puppet, tmp_path):
    assert kept_sections(puppet, twisted_in_glb(puppet, tmp_path / "twist.glb")).min() > 0.75
    puppet.skin("dual-quaternion")
    puppet.set("l_hand_fk", ry=150)
    assert kept_sections(puppet, puppet.vertices()).min() > 0.9


def test_weights_can_be_smoothed_and_mirrored(puppet):
    before = puppet.weights("l_knee")
    puppet.skin(smooth=8)
    after = puppet.weights("l_knee")
    assert ((after > 0.05) & (after < 0.95)).sum() > ((before > 0.05) & (before < 0.95)).sum()
    puppet.skin(mirror="left")
    assert puppet.weights("r_knee").sum() == pytest.approx(before.sum(), rel=0.03)


def test_a_corrective_shape_fades_in_with_its_joint_and_is_saved(puppet, tmp_path):
    rest = puppet.vertices()
    puppet.set("l_forearm_fk", rx=-120)
    sculpt = puppet.vertices() + np.outer(puppet.weights("l_upper_arm_twist_2"), (0, 0, 0.02))
    puppet.correct("biceps", sculpt, "l_forearm_fk.rx")
    puppet.save(tmp_path / "p.yaml", tmp_path / "p.glb")
    assert read_figure(tmp_path / "p.glb").clips["scene"].shapes["biceps"][0] == 1
    loaded = Puppet.load(tmp_path / "p.yaml")
    assert np.abs(loaded.vertices() - sculpt).max() < 2e-5
    loaded.reset()
    assert np.abs(loaded.vertices() - rest).max() < 1e-6


def test_keys_bake_to_a_clip_that_bml_plays(tmp_path):
    (tmp_path / "hail.yaml").write_text(
        "walkon: 1\nposes:\n- {t: 0}\n- {t: 1, set: {r_upper_arm_fk: {rz: -100}, r_forearm_fk: {rx: -60}}}\n- {t: 2}\n"
    )
    (tmp_path / "s.yaml").write_text(
        "walkon: 1\nmotions: [{name: hail, file: hail.yaml}]\npeople: [{id: a, script: '<animation name=\"hail\"/>'}]\n"
    )
    heights = walkon.load(tmp_path / "s.yaml").run().positions()[:, 0, walkon.JOINTS.index("r_radiocarpal"), 1]
    assert heights[0] < 0.95
    assert heights[40] > 1.3
    outputs = [f"--output={tmp_path}/hail{suffix}" for suffix in (".bvh", ".x3d", ".glb")]
    assert main(["convert", str(tmp_path / "hail.yaml"), *outputs]) == main(["check", str(tmp_path / "hail.yaml")]) == 0
    for output in outputs:
        motion = walkon.Motion(output.partition("=")[2])
        assert motion.seconds == pytest.approx(2, abs=0.01)
        assert np.ptp(motion.positions()[:, motion.joints.index("r_radiocarpal"), 1]) > 0.5


def test_a_captured_walk_comes_onto_the_controls_and_can_be_edited(tmp_path):
    scene = walkon.Scene()
    scene.add_person("puppet", impairments=["hemiplegic:left"]).do(
        '<locomotion target="1 0 3"/><gesture lexeme="wave"/>'
    )
    recording, puppet = scene.run(seconds=4), Puppet()
    puppet.capture(walkon.Motion(recording))
    puppet.save(tmp_path / "p.yaml")
    puppet = Puppet.load(tmp_path / "p.yaml")
    baked = puppet.bake()
    source = walkon.Motion(recording)._character
    wanted = retarget(source, *source.figure.clips.values(), character_of(puppet._body, skin=False))
    got = baked.positions()[:, [baked.joints.index(each) for each in walkon.JOINTS]]
    assert np.linalg.norm(got - posed(puppet._body.skeleton, wanted, slice(None))[0], axis=-1).max() < 0.01
    assert sum(map(len, puppet._animation.curves.values())) < 0.4 * 121 * len(puppet._animation.curves)
    puppet.seek(2)
    foot = puppet.position("l_talocrural")
    puppet.set("body", ty=puppet.get("body.ty") - 0.1)
    assert puppet.position("l_talocrural") == pytest.approx(foot, abs=1e-3)


def centre_of_skin(puppet):
    """Of the space inside the skin, which is an estimate of the mass that owes nothing to the solver's."""
    return (
        Solid.of(Surface(puppet.vertices(), Surface.of(puppet._dressing.figure).triangles), 0.01).points().mean(axis=0)
    )


def test_whole_body_ik_reaches_the_floor_on_planted_feet_and_in_balance(puppet):
    feet = [puppet.position(f"{side}_talocrural") for side in "lr"]
    assert puppet.reach({"r_radiocarpal": (-0.1, 0.25, 0.55)})["r_radiocarpal"] < 0.002
    assert np.abs(np.array([puppet.position(f"{side}_talocrural") for side in "lr"]) - feet).max() < 0.001
    assert -puppet._body.measures.heel < centre_of_skin(puppet)[2] < puppet._body.measures.toe_tip


def test_balance_and_limits_hold_when_a_target_is_too_far(puppet):
    far = {"l_radiocarpal": (0.2, 1.2, 1.6)}
    reckless = puppet.reach(far, balance=False)["l_radiocarpal"]
    assert centre_of_skin(puppet)[2] > puppet._body.measures.toe_tip
    puppet.reset()
    assert puppet.reach(far)["l_radiocarpal"] > reckless + 0.1
    assert centre_of_skin(puppet)[2] < puppet._body.measures.toe_tip
    assert puppet.position("l_talocrural") == pytest.approx(puppet.rig._nodes["l_talocrural"].at, abs=0.001)
    puppet.reset()
    puppet.reach({"l_radiocarpal": (0.2, 1.3, 0.7)}, impairments=[{"joint": "l_elbow", "flexion": [70, 100]}])
    assert -100.1 < puppet.get("l_forearm_fk.rx") < -69.9
