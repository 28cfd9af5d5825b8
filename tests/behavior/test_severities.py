"""Blends of walks that are labelled with a gait and its severity."""

from functools import cache

import pytest

import walkon
from measuring.clips import play
from measuring.measures import knee_flexion, worst_slide
from measuring.performing import warnings
from measuring.signs import signs

WALK = '<locomotion target="0 7"/>'
SCENE = """walkon: 1
blends:
  - name: stroke
    motions: [take.bvh]
    gait: hemiplegic:left
    severities: [0.2]
people: [{id: ana, walks: stroke, impairments: "hemiplegic:left:0.2", script: '<locomotion target="0 3"/>'}]
"""


@cache
def take(impairment):
    recording, played = play(walkon.Scene(), WALK, impairments=impairment)
    return walkon.Motion(recording), signs(played, "l")


def walk(impairments, bml=WALK, labels=(0.4, 0.6), **person):
    """The takes are labelled unlike the gaits that made them, so the person's own gait cannot pass for them."""
    scene, takes = walkon.Scene(), [take(f"hemiplegic:left:{severity}")[0] for severity in (0.2, 0.8)]
    scene.add_blend("stroke", takes, gait="hemiplegic:left", severities=labels)
    recording, played = play(scene, bml, walks="stroke", impairments=impairments, **person)
    return " ".join(event["message"] for event in warnings(recording)), played


@pytest.mark.parametrize(("side", "severity", "share"), [("left", 0.4, 0), ("left", 0.6, 1), ("right", 0.55, 0.75)])
def test_a_person_walks_between_the_takes_on_each_side_of_their_severity(side, severity, share):
    said, played = walk(f"hemiplegic:{side}:{severity}")
    found, mild, severe = signs(played, side[0]), take("hemiplegic:left:0.2")[1], take("hemiplegic:left:0.8")[1]
    for sign, slack in (("speed", 0.03), ("cadence", 3), ("swing_knee", 6), ("elbow", 6)):
        assert found[sign] == pytest.approx(mild[sign] + share * (severe[sign] - mild[sign]), abs=slack), sign
    assert not said
    assert worst_slide(played) < 0.002


def test_the_impairment_does_not_shrink_the_takes_that_show_it():
    scene, (motion, own) = walkon.Scene(), take("parkinsonian:both:0.8")
    scene.add_blend("shuffle", [motion], gait="parkinsonian", severities=[0.8], mirror=True)
    _, played = play(scene, WALK, walks="shuffle", impairments="parkinsonian:both:0.8")
    assert signs(played, "l")["stoop"] == pytest.approx(own["stoop"], abs=1)


@pytest.mark.parametrize(
    ("impairments", "why"),
    [
        (None, "from 0.4 to 0.6, and theirs is 0."),
        ("hemiplegic:left:0.8", "theirs is 0.8"),
        ("hemiplegic:both:0.5", "theirs is both"),
        (["hemiplegic:left:0.5", "antalgic:right"], "an impairment sets how they step"),
    ],
)
def test_whoever_the_takes_do_not_show_keeps_their_own_gait(impairments, why):
    assert why in walk(impairments, '<locomotion target="0 2"/>')[0]


def test_a_change_of_severity_takes_the_feet_back():
    _, played = walk("hemiplegic:left:0.6", WALK + '<walkon:impairment start="4" gait="hemiplegic" severity="0"/>')
    knee = knee_flexion(played, "l")
    assert knee[60:120].max() < 30 < 50 < knee[150:].max()
    assert played.at("humanoid_root")[-1, 2] == pytest.approx(7, abs=0.05)


def test_a_scene_file_labels_its_takes_and_a_fault_has_its_line(tmp_path):
    take("hemiplegic:left:0.2")[0].save(tmp_path / "take.bvh")
    (path := tmp_path / "s.yaml").write_text(SCENE)
    assert not warnings(walkon.load(path).run(fps=2))
    for old, new, message in (
        ("[0.2]", "[0.2, 0.5]", ":6: .*for each motion"),
        ("[0.2]", "[2]", ":6: .*from 0 to 1"),
        ("gait: hemiplegic:left", "gait: hemiplegc", ":5: .*Did you mean 'hemiplegic'"),
        ("gait: hemiplegic:left", "gait: hemiplegic:left:0.3", ":5: .*write NAME or NAME:SIDE"),
        ("gait: hemiplegic:left", "mirror: false", ":6: .*need a gait"),
        ("[0.2]", "[0.2]\n    mirror: true", ":7: .*both sides"),
    ):
        path.write_text(SCENE.replace(old, new))
        with pytest.raises(walkon.InputError, match=message):
            walkon.load(path)
