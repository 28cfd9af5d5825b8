"""H-Anim's sites as targets."""

import numpy as np
import pytest

import walkon
from measuring.feedback import Told
from measuring.joints import fingertip
from measuring.measures import gaze_error
from measuring.performing import warnings
from measuring.playback import played
from walkon.body.sites import sites_of
from walkon.motion.mapping.bodies import character_of
from walkon.motion.mapping.reposing import blended, placed, rest_matrices
from walkon.scene.bodies import make_body


def together(script, others="", **rui):
    scene = walkon.Scene(2)
    ana, other = scene.add_person("ana"), scene.add_person("rui", (0, 0.7), 180, **rui)
    ana.do(script)
    if others:
        other.do(others)
    recording = scene.run(fps=10)
    assert not warnings(recording)
    return played(recording, "ana"), played(recording, "rui")


def surface(body):
    figure = character_of(body).figure
    return np.concatenate([placed(part, blended(part, rest_matrices(figure))) for part in figure.skin.parts])


@pytest.mark.parametrize("traits", [{}, {"sex": "male", "height": 1.9}, {"age": 7}])
def test_the_default_humans_sites_lie_on_its_surface(traits):
    body = make_body("ana", None, traits)
    points, rest = surface(body), body.skeleton.rest_positions()
    gaps = {
        name: np.linalg.norm(points - rest[joint] - offset, axis=1).min()
        for name, (joint, offset) in sites_of(body).items()
    }
    assert not {name: gap for name, gap in gaps.items() if gap > 0.02}


def test_a_gaze_follows_a_fingertip_and_not_its_joint():
    gaze = '<gaze target="rui:l_index_distal_tip" start="0" end="5"/>'
    ana, rui = together(gaze, '<pointing target="-0.8 1.5 -1" mode="LEFT_HAND" start="0" end="5"/>')
    frame = ana.frame(2.5)
    off_joint = gaze_error(ana, rui.at("l_carpal_distal_interphalangeal_2"))[frame]
    assert gaze_error(ana, fingertip(rui, "l"))[frame] < min(1.5, 0.6 * off_joint)


def test_a_touch_lands_on_a_site_that_a_file_names(corpus):
    file = corpus / "hanim" / "HAnim2SpecificationLOA3Invisible.x3d"
    assert Told('<gaze target="ana:l_acromion"/>').warnings == [("NO_SUCH_TARGET", "gaze1")]
    ana, rui = together('<reach target="rui:l_acromion" mode="RIGHT" start="0" stroke="2" relax="4"/>', body=file)
    # The file has this site at 0.2032 1.476 -0.049, and the shoulder at 0.2029 1.4376 -0.0387.
    frame = ana.frame(3)
    from_shoulder = rui.axes("vt1")[frame].T @ (fingertip(ana, "r") - rui.at("l_shoulder"))[frame]
    assert from_shoulder == pytest.approx((0, 0.038, -0.01), abs=0.015)
