"""<walkon:impairment> and <walkon:aid>."""

from importlib.resources import files

import numpy as np
import pytest
import xmlschema

import walkon
from measuring import measures as m
from measuring.feedback import Told
from measuring.performing import perform, syncs, warnings
from walkon.body.deficits import SITES
from walkon.body.equipment import KINDS as AIDS
from walkon.body.impairments import FIELDS

WALK = '<locomotion id="go" target="0 11"/><head id="nod" lexeme="NOD" start="go:end"/>'


def speed(play, start, end):
    return np.diff(np.interp([start, end], play.times, play.at("humanoid_root")[:, 2]))[0] / (end - start)


@pytest.mark.parametrize("gait", ["hemiplegic", "crouch", "arthrogenic"])
def test_an_impairment_fades_in_during_a_walk_which_then_ends_later(gait):
    recording, play = perform(f'{WALK}<walkon:impairment gait="{gait}" severity="0.8" start="3"/>')
    assert not warnings(recording)
    assert speed(play, 6, 10) < 0.75 * speed(play, 1.5, 3)
    assert m.worst_slide(play) < 0.002
    assert m.worst_jolt(play) < 1.25 * m.worst_jolt(perform(WALK)[1])
    end = syncs(recording, "go")["end"]
    assert syncs(recording, "nod")["start"] == pytest.approx(end)
    assert play.at("humanoid_root")[play.frame(end), 2] == pytest.approx(11, abs=0.1)
    assert play.at("humanoid_root")[play.frame(end - 2.5), 2] < 10.9


def test_it_lasts_until_it_is_changed():
    script = """<locomotion target="0 14"/>
        <walkon:impairment joint="l_knee" flexion="0 15" start="1"/>
        <walkon:impairment joint="l_knee" flexion="0 144" start="8"/>"""
    _, play = perform(script)
    knee = m.knee_flexion(play, "l")
    assert knee[play.frame(3) : play.frame(8)].max() < 16
    assert knee[play.frame(11) :].max() > 55


def test_a_later_block_changes_the_walk_of_an_earlier_one():
    scene = walkon.Scene()
    ana = scene.add_person("ana")
    ana.do(WALK)
    scene.step(2)
    ana.do('<walkon:impairment gait="antalgic" severity="0.9"/><walkon:aid name="cane"/>')
    recording = scene.run()
    assert not warnings(recording)
    assert syncs(recording, "go")["end"] > 12
    assert ana.at == pytest.approx((0, 0, 11), abs=0.01)


def test_a_walk_with_a_set_end_keeps_it():
    recording, play = perform(
        '<locomotion id="go" target="0 6" end="8"/><walkon:impairment gait="foot-drop" start="2"/>'
    )
    assert syncs(recording, "go")["end"] == pytest.approx(8)
    assert play.at("humanoid_root")[play.frame(6.5), 2] < 5.9 < play.at("humanoid_root")[play.frame(8), 2]


def test_someone_standing_sinks_into_a_crouch_without_a_step():
    _, play = perform('<walkon:impairment gait="crouch" severity="0.9" start="0.5"/><wait duration="4"/>')
    assert m.knee_flexion(play, "l")[0] < 20 < 50 < m.knee_flexion(play, "l")[-1]
    assert m.worst_jolt(play) < 0.005
    assert m.worst_slide(play) < 0.001


@pytest.mark.parametrize(
    ("element", "words"),
    [
        ('<walkon:impairment gait="antalgc"/>', "Did you mean 'antalgic'?"),
        ('<walkon:impairment gait="crouch" severity="2"/>', "from 0 to 1"),
        ('<walkon:impairment gait="crouch" severty="1"/>', "Did you mean 'severity'?"),
        ("<walkon:impairment/>", "needs one of the keys"),
        ('<walkon:aid name="stick"/>', "Did you mean 'cane'?"),
        ('<walkon:impairment gait="hemiplegic" severity="0.9"/><walkon:aid name="crutches"/>', "needs two hands"),
    ],
)
def test_a_fault_is_a_warning_that_names_it(element, words):
    (warning,) = Told(element).of("warning")
    assert words in warning["message"]


def test_the_schema_has_what_the_reader_has():
    schema = xmlschema.XMLSchema(str(files("walkon.behavior") / "walkon-bml-1.xsd"))
    impairment, aid = (schema.elements[name].attributes for name in ("impairment", "aid"))
    assert set(impairment) - {None} == {*FIELDS, "id", "start", "end", "{urn:walkon:bml:1}optional"}
    assert set(impairment["deficit"].type.enumeration) == set(SITES) - {"range", "posture"}
    assert set(aid["name"].type.enumeration) == {*AIDS, "none"}
    element = '<w:impairment xmlns:w="urn:walkon:bml:1" id="i" start="go:start+2" {}/>'
    assert schema.is_valid(element.format('gait="antalgic" side="left" severity="0.4"'))
    assert schema.is_valid(element.format('joint="r_elbow" flexion="30 90"'))
    assert not schema.is_valid(element.format('gait="antalgic" severity="1.4"'))


@pytest.mark.parametrize("start", [1.2, 1.6])
def test_a_spared_foot_lifts_cleanly_when_crutches_are_taken_up(start):
    aid = f'<walkon:aid name="crutches" pattern="swing-through" start="{start}"/>'
    _, play = perform(f'<locomotion target="0 5"/>{aid}', seconds=4)
    assert m.worst_slide(play) < 0.002
    assert m.worst_sink(play) < 0.003
