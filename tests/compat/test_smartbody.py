"""The scripts here make the calls of the thesis's chapters 4 and 5, in the order that it gives them."""

import numpy as np
import pytest

import walkon
from measuring.joints import angle
from measuring.measures import angle_between, gaze_error, knee_flexion, worst_slide
from measuring.performing import perform, warnings
from measuring.playback import played
from walkon.cli.main import main
from walkon.compat import smartbody
from walkon.compat.smartbody import NoCounterpart, SBEventHandler, SBScript, SrQuat, SrVec, bml, record, scene, sim

BEAT = "ChrBrad@Idle01_BeatMidBt01"


@pytest.fixture
def brad(corpus):
    smartbody.reset(corpus)
    scene.addAssetPath("motion", "smartbody")
    scene.addAssetPath("script", "behaviorsets")
    scene.loadAssets()
    scene.setScale(1.0)
    scene.SetBoolAttribute("internalAudio", True)
    scene.run("zebra2-map.py")
    joint_map = scene.getJointMapManager().getJointMap("zebra2")
    joint_map.applySkeleton(scene.getSkeleton("ChrBrad.sk"))
    joint_map.applyMotionRecurse("ChrBrad")
    character = scene.createCharacter("ChrBrad", "")
    character.setSkeleton(scene.createSkeleton("ChrBrad.sk"))
    character.createStandardControllers()
    character.setStringAttribute("displayType", "GPUmesh")
    scene.run("BehaviorSetReaching.py")
    smartbody.setupBehaviorSet()
    smartbody.retargetBehaviorSet("ChrBrad")
    sim.start()
    return character


def pawn(name, *at):
    made = scene.createPawn(name)
    made.setPosition(SrVec(*at))
    return made


def test_a_gaze_follows_a_pawn_that_a_script_moves(brad):
    target = pawn("obj1", 0.7, 0.8, 2)

    class Mover(SBScript):
        def update(self, time):
            target.setPosition(SrVec(0.7 - 0.5 * min(time, 2), 1.5, 2))

    scene.addScript("mover", Mover())
    bml.execBML("ChrBrad", '<body posture="ChrMarine@Idle01"/>')
    bml.execBMLAt(0.5, "*", '<gaze target="obj1"/>')
    recording = record(3, fps=10)
    assert not warnings(recording)
    assert gaze_error(played(recording), np.array([-0.3, 1.5, 2]))[-1] < 2


def test_a_character_is_placed_in_the_scenes_units_and_can_be_moved(brad):
    scene.setScale(0.01)
    brad.setPosition(SrVec(100, 102, 0))
    brad.setHPR(SrVec(90, 0, 0))
    bml.execBML("ChrBrad", '<locomotion target="300 0" proximity="0"/>')
    record(fps=5)
    assert list(brad.getPosition()) == pytest.approx([300, 0, 0], abs=6)
    assert brad.getHeight() == pytest.approx(176, abs=8)
    brad.setPosition(SrVec(0, 0, 500))
    assert played(record(1, fps=5)).at("humanoid_root")[:, 2] == pytest.approx(5, abs=0.1)


def test_a_rotated_motion_plays_rotated(brad):
    def lean():
        bml.execBML("ChrBrad", f'<animation name="{BEAT}"/>')
        play = played(record(fps=10))
        return np.median(angle_between(play.at("vt1") - play.at("vl5"), np.array([0, 1, 0])))

    plain = lean()
    scene.getMotion(BEAT).rotate(25, 0, 0, "spine1")
    assert lean() - plain > 12


def test_a_motion_that_is_absent_gets_a_substitute(brad):
    with pytest.warns(NoCounterpart, match="ArmStretch01' is not among the assets"):
        scene.getMotion("ChrBrad@Idle01_ArmStretch01").rotate(45, 0, -30, "spine1")
    bml.execBML("ChrBrad", '<animation name="ChrBrad@Idle01_ArmStretch01"/>')
    recording = record(fps=10)
    assert [each["type"] for each in warnings(recording)] == ["SUBSTITUTED"]
    assert np.ptp(recording.positions()[:, 0], axis=0).max() > 0.1


def test_walking_while_an_animation_plays_does_not_slide(brad):
    bml.execBML("ChrBrad", f'<locomotion target="0 6"/><animation name="{BEAT}" start="0.5"/>')
    play = played(record())
    assert worst_slide(play) < 0.002
    assert np.ptp((play.at("l_radiocarpal") - play.at("humanoid_root"))[:, 1]) > 0.12


def test_a_knee_that_may_not_turn_stays_straight_in_a_walk(brad):
    brad.getSkeleton().getJointByName("l_knee").setUseRotation(False)
    bml.execBMLAt(2.5, "ChrBrad", '<locomotion target="0 4"/>')
    play = played(record())
    assert knee_flexion(play, "l")[play.frame(2.5) :].max() < 2
    assert knee_flexion(play, "r").max() > 30
    assert worst_slide(play) < 0.002


def test_a_joint_that_is_given_a_rotation_rests_turned(brad):
    skeleton = brad.getSkeleton()
    skeleton.getJointByName("l_shoulder").setPostrotation(SrQuat(1, 0, 0, 0))
    skeleton.getJointByName("JtElbowLf").setPostrotation(SrQuat(1, 0, 0, 0.6))
    with pytest.warns(NoCounterpart, match="setOffset has no counterpart"):
        skeleton.getJointByName("skullbase").setOffset(SrVec(-2, -2, -2))
    with pytest.warns(NoCounterpart, match="no movement"):
        skeleton.getJointByName("l_knee").setPrerotation(SrQuat(0, 0, 0, 0))
    play = played(record(3, fps=2))
    left, right = (
        angle_between(
            play.at(f"{s}_elbow") - play.at(f"{s}_shoulder"), play.at(f"{s}_radiocarpal") - play.at(f"{s}_elbow")
        )
        for s in "lr"
    )
    assert left[-1] - right[-1] > 30


def test_a_constraint_holds_a_wrist_to_a_pawn(brad):
    ball = pawn("pawn0", -0.2, 1.3, 0.35)
    ball.setStringAttribute("collisionShape", "sphere")
    ball.getAttribute("collisionShapeScale").setValue(SrVec(0.05, 0.05, 0.05))
    held = 'effector="r_wrist" sbm:effector-root="r_sternoclavicular" sbm:handle="c" sbm:fade-in="0.5"'
    bml.execBMLAt(1, "ChrBrad", f'<sbm:constraint {held} target="pawn0"/>')
    wrist = played(record(3, fps=10)).at("r_radiocarpal")
    assert np.linalg.norm(wrist[20:] - (-0.2, 1.3, 0.35), axis=1).max() < 0.005


def test_events_reach_handlers_as_text_and_are_never_run(brad, tmp_path):
    heard = []

    class Handler(SBEventHandler):
        def executeAction(self, event):
            heard.append((round(sim.getTime(), 2), event.getParameters()))

    for kind in ("message", "clap"):
        scene.getEventManager().addEventHandler(kind, Handler())
    code = f"python open('{tmp_path / 'ran'}', 'w')"
    scene.getMotion(BEAT).addEvent(0.5, "clap", "loud", False)
    bml.execBML("ChrBrad", f'<animation name="{BEAT}"/><sbm:event stroke="1" message="{code}"/>')
    record(fps=4)
    assert heard == [(0.5, "loud"), (1.0, code)]
    assert not (tmp_path / "ran").exists()


def test_a_blend_and_a_gesture_map_play_the_scripts_motions(brad):
    scene.getMotion("ChrBrad@Idle01_YouLf01").mirror("YouRt", "ChrBrad.sk")
    blend = scene.getBlendManager().createBlend1D("you")
    blend.addMotion("ChrBrad@Idle01_YouLf01", 0)
    blend.addMotion("YouRt", 1)
    scene.getGestureMapManager().createGestureMap("own").addGestureMapping("YouRt", "DEICTIC", "ME", "", "", "")
    brad.setStringAttribute("gestureMap", "own")
    for xml in ('<gesture lexeme="DEICTIC" type="ME"/>', '<blend name="you" x="1"/>'):
        bml.execBML("ChrBrad", xml)
        recording = record(3, fps=10)
        left, right = (np.ptp(played(recording).at(f"{side}_radiocarpal")[:, 1]) for side in "lr")
        assert [each["message"] for each in warnings(recording)] == []
        assert right > left + 0.05


def test_a_recorded_speech_is_found_on_the_audio_path(brad):
    scene.addAssetPath("audio", "bml/smartbody-audio")
    bml.execBML("ChrBrad", '<speech ref="a_better_take_temperature"/>')
    assert played(record(fps=10)).face("jawOpen").max() > 0.1


def test_an_interrupted_block_ends_early(brad):
    block = bml.execBML("ChrBrad", '<locomotion target="0 30"/>')
    record(2, fps=2)
    bml.interruptBML("ChrBrad", block, 0.5)
    assert record(fps=2).seconds < 3


def run(tmp_path, capsys, code):
    (tmp_path / "demo.py").write_text(code)
    status = main(["run", str(tmp_path / "demo.py"), "-o", str(tmp_path / "out.jsonl"), "--fps", "2"])
    return status, *capsys.readouterr()


def test_the_command_runs_python_2_and_says_what_has_no_counterpart(tmp_path, capsys):
    code = """print "Starting %s" % 'demo'  # a comment
getCamera().setUpVector(SrVec(1, 0, 0))
brad = scene.createCharacter('ChrBrad', '')
if True: print 'a', "#b"
brad.setPhysicsEnabled(True)
bml.execBML('ChrBrad', '<head type="NOD"/>')
"""
    status, out, errors = run(tmp_path, capsys, code)
    assert (status, out.splitlines()[:2]) == (0, ["Starting demo", "a #b"])
    assert "demo.py:2: warning NO_COUNTERPART: setUpVector" in errors
    assert "demo.py:5: warning NO_COUNTERPART: SBCharacter.setPhysicsEnabled" in errors
    assert '"stroke"' in (tmp_path / "out.jsonl").read_text()


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("x = (1,\n", "demo.py:1: this is not valid Python"),
        ("\nscene.getCharacter('nobody').getName()", "demo.py:2: AttributeError"),
        (
            "scene.createCharacter('a', '')\nclass S(SBScript):\n def update(self, t): 1 / 0\n"
            "scene.addScript('s', S())",
            "demo.py:3: Zero",
        ),
        ("scene.setScale(-1)", "demo.py:1: the scale is -1"),
    ],
)
def test_a_fault_in_a_script_is_bad_input_at_its_line(tmp_path, capsys, code, words):
    status, _, errors = run(tmp_path, capsys, code)
    assert status == 2
    assert words in errors


def test_check_never_runs_a_python_script(tmp_path):
    (tmp_path / "demo.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert main(["check", str(tmp_path / "demo.py")]) != 0
    assert not (tmp_path / "ran").exists()


def test_a_loaded_script_is_an_ordinary_scene(tmp_path):
    (tmp_path / "demo.py").write_text("scene.createCharacter('a', '').setPosition(SrVec(2, 0, 0))")
    loaded = smartbody.load(tmp_path / "demo.py")
    assert isinstance(loaded, walkon.Scene)
    assert loaded.people["a"].at == pytest.approx((2, 0, 0))


def limited(corpus, folder, joint, channel):
    """SmartBody's common skeleton, with one more channel on a joint."""
    text = (corpus / "smartbody" / "common.sk").read_text()
    at = text.index("channel Quat", text.index(f"joint {joint}\n"))
    (folder / "limited.sk").write_text(f"{text[:at]}channel {channel}\n{text[at:]}")
    return folder / "limited.sk", text[:at].count("\n") + 1


@pytest.mark.parametrize(
    ("joint", "channel", "tag", "axis", "most"),
    [
        ("l_elbow", "YRot 0 lim 0 -40", "left-forearm-flex", "flexion", 40),
        ("r_elbow", "YRot 0 lim 0 40", "right-forearm-flex", "flexion", 40),
        ("l_shoulder", "ZRot 0 lim -120 -50", "left-arm-abduct", "abduction", 40),
    ],
)
def test_a_limit_in_a_skeletons_file_is_a_range(corpus, tmp_path, joint, channel, tag, axis, most):
    path, _ = limited(corpus, tmp_path, joint, channel)
    script = f'<vhml><{tag} duration="2s"/>Look.</vhml>'
    smartbody.reset(tmp_path)
    scene.loadAssetsFromPath(".")
    scene.createCharacter("ana", "").setSkeleton(scene.createSkeleton("limited.sk"))
    bml.execBML("ana", script)
    for play in (played(record(2, fps=10)), perform(script, fps=10, seconds=2, body=path)[1]):
        assert angle(play, joint, axis).max() == pytest.approx(most, abs=4)


def test_a_limit_on_a_position_is_reported_at_the_skeletons_line(corpus, tmp_path):
    _, line = limited(corpus, tmp_path, "l_elbow", "XPos 0 lim 0 -180")
    smartbody.reset(tmp_path)
    scene.loadAssetsFromPath(".")
    with pytest.warns(NoCounterpart, match=f"limited.sk:{line}: the limit on 'l_elbow' is left out"):
        scene.createCharacter("ana", "").setSkeleton(scene.createSkeleton("limited.sk"))
    path, line = limited(corpus, tmp_path, "l_elbow", "YRot 0 lim 0 far")
    with pytest.raises(walkon.InputError, match=f"limited.sk:{line}"):
        walkon.Scene().add_person("ana", body=path)
