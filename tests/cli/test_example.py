import json
from pathlib import Path

import numpy as np

from formats.outside_tools import validator_complaints
from measuring.playback import Playback
from walkon.formats.sailing_log import COLUMNS
from walkon.mind.sailing.teacher import logged
from walkon.render.looping import Loop, read_video


def test_each_example_that_is_listed_can_be_copied(walkon):
    listed = json.loads(walkon("example --json").out)["examples"]
    assert "handover" in [each["name"] for each in listed]
    for each in listed:
        assert each["about"] in walkon("example").out
    assert walkon("example HANDOVER -o mine.yaml").status == 0
    assert "walkon: 1" in Path("mine.yaml").read_text().splitlines()


def test_an_unknown_name_gets_a_suggestion_and_writes_nothing(walkon):
    result = walkon("example handovr -o take.glb")
    assert (result.status, list(Path().iterdir())) == (2, [])
    assert "Did you mean 'handover'?" in result.errors[0]


def test_two_people_talk_and_one_hands_a_cup_to_the_other_who_sits(walkon):
    result = walkon("example handover --json --fps 10 -o take.glb -o take.jsonl")
    assert (result.status, "warning" in json.loads(result.out)["events"]) == (0, False)
    events = [json.loads(line) for line in Path("take.jsonl").read_text().splitlines()]
    (handed,) = (event for event in events if event["event"] == "handed_over")
    assert (handed["person"], handed["thing"], handed["to"]) == ("ana", "cup", "rui")

    ana, rui = (Playback("take.glb", name) for name in ("ana", "rui"))
    frame = ana.frame(handed["t"])
    assert rui.at("humanoid_root")[frame, 1] < 0.65 < ana.at("humanoid_root")[frame, 1]
    assert np.linalg.norm(ana.at("r_metacarpophalangeal_3") - rui.at("r_metacarpophalangeal_3"), axis=1)[frame] < 0.14
    for one, other in ((ana, rui), (rui, ana)):
        assert one.face("jawOpen").max() > 0.2
        eye, head = (one.axes(joint)[:, :, 2] for joint in ("l_eyeball_joint", "skullbase"))
        toward = (other.at("l_eyeball_joint") - one.at("l_eyeball_joint"))[-1]
        assert head[-1] @ toward / np.linalg.norm(toward) > np.cos(np.radians(12))
        # Looking up from the cup, the eyes do not roll up under the lids.
        assert np.degrees(np.arcsin(eye[frame:, 1]) - np.arcsin(head[frame:, 1])).max() < 27


def test_a_worm_alone_is_written_in_every_format_that_can_hold_it(walkon):
    result = walkon("example worm --json --fps 5 -o w.glb -o w.png -o w.jsonl -o w.wav")
    assert (result.status, json.loads(result.out)["body_lengths"] > 2) == (0, True)
    assert validator_complaints(Path("w.glb")) == []
    assert all("nobody" in walkon(f"example worm -o w.{suffix}").errors[0] for suffix in ("bvh", "x3d"))


def test_a_video_texture_has_no_seam_where_a_plain_loop_has_one(walkon):
    x = np.arange(64)
    frames = [np.tile(128 + 100 * np.sin(x / 5 + frame / 3.5), (48, 1)) for frame in range(99)]
    Loop([np.repeat(each[..., None], 3, 2).astype(np.uint8) for each in frames], 30, list(range(10, 88))).write(
        Path("a.mp4")
    )
    found = json.loads(walkon("example video-texture --input a.mp4 -o loop.mp4 --json").out)
    assert found["seconds"] >= 20 > 3 > found["source_seconds"]
    assert found["worst_seam"] < 1.3 * found["usual_change"]
    played = np.array(read_video(Path("loop.mp4"))[0], float)
    assert np.abs(played[0] - played[-1]).mean() < 1.3 * np.abs(played[1] - played[2]).mean()
    assert "cannot be read as a video" in walkon("example video-texture --input b.mp4", {"b.mp4": "no"}).errors[0]


def test_the_helmsman_reports_intervals_and_takes_a_log(walkon):
    found = json.loads(walkon("example helmsman --json --seeds 2").out)
    assert found["measures"]["distance_ratio"]["mean"] > 1
    assert found["claims"]["the_active_helm_oscillates_less"]["verdict"] in ("holds", "failed")
    np.savetxt("log.csv", logged(5, 90), delimiter=",", header=",".join(COLUMNS), comments="")
    assert len(json.loads(walkon("example helmsman --json --seeds 2 --input log.csv").out)["coefficients"]) == 6
