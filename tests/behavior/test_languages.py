"""FML, VHML, MPML, AML and plain text, by what is performed when."""

import random
import re

import numpy as np
import pytest

import walkon
from measuring.faces import pitch
from measuring.feedback import Told
from measuring.measures import gaze_error
from measuring.performing import perform, warnings
from walkon.behavior.languages.lexicon import ANY, built_in
from walkon.behavior.reader import load_script, read_script
from walkon.behavior.writer import as_bml

APML = """<fml-apml><bml><speech id="s1" start="0.0"><tm id="tm1"/>Hello, <tm id="tm2"/>I am very glad.<tm id="tm3"/>
</speech></bml><fml><performative type="greet" start="s1:tm1" end="s1:tm2"/>
<emotion type="joyStrong" start="s1:tm2" end="s1:tm3" intensity="0.5"/>
<deictic target="box" start="2.5"/></fml></fml-apml>"""
ICT = """<act><participant id="ana"/><fml><turn start="take" end="give"/><affect type="anger" intensity="0.8"/>
<gaze type="focus" target="box"/></fml><bml><speech id="s">We cannot move the clinic.</speech></bml></act>"""
VHML = """<vhml xmlns="http://www.vhml.org/vhml"><p>One <look-down wait="750ms" duration="1s"/>two,
<surprised intensity="50" mark="m">three four</surprised> <agree/>five.</p></vhml>"""
MPML = """<mpml><head><spot id="s" location="600,300"/><agent id="ana"/><agent id="rui"/></head><body><seq>
<Speak agent="ana">One.</Speak><par><Play agent="rui" act="Wave"/><Move agent="ana" spot="s"/></par>
<emotion type="happy-for"><Speak agent="rui">Two.</Speak></emotion></seq></body></mpml>"""
AML = """<AML><FA start_time="00:01:000"><TTS start-time="00:00:500"><Text>Over here.</Text></TTS></FA><BA><ABML>
<BodyAnimationTrack><WalkingAction><ControlPoint><XCoor>1</XCoor><ZCoor>2</ZCoor></ControlPoint></WalkingAction>
<PredefinedAnimation speed="slow"><StartTime>autoafter</StartTime>
<FileName>baps\\wave.bap</FileName></PredefinedAnimation>
</BodyAnimationTrack></ABML></BA></AML>"""
TEXT = "Hello there. The ramp is steep, but it is not long. Would you like to see the platform?"


def shown(script):
    """The id of each behaviour, by its lexeme or else its kind."""
    behaviors = (each for block in read_script(script) for each in block.behaviors)
    return {each.attributes.get("lexeme", each.kind): each for each in reversed(list(behaviors))}


def test_fml_apml_times_its_intentions_by_the_marks():
    told, by = Told(APML), shown(APML)
    marks = told.points("s1")
    assert told.points(by["WAVE"].id)["stroke"] == marks["tm1"] > 0
    joy = told.points(by["joyStrong"].id)
    assert (joy["start"], joy["relax"], by["joyStrong"].attributes["amount"]) == (marks["tm2"], marks["tm3"], "0.4")
    assert told.points(by["pointing"].id)["stroke"] == pytest.approx(marks["start"] + 2.5)
    assert not told.warnings


def test_an_intention_may_be_timed_by_another():
    script = (
        """<fml><emotion id="a" type="joy" start="2" end="1"/><emotion type="anger" start="a:end+1" end="6"/></fml>"""
    )
    told, by = Told(script), shown(script)
    assert [told.points(by[name].id)[point] for name in ("JOY", "ANGER") for point in ("start", "relax")] == [
        2,
        3,
        4,
        6,
    ]


def test_aml_reads_tracks_from_files_beside_it_up_to_a_limit(tmp_path):
    (tmp_path / "a.abml").write_text('<BA input_file="a.abml"><Waiting duration="1"/></BA>')
    (block,) = read_script('<AML>\n<BA input_file="a.abml"/></AML>', str(tmp_path / "a.aml"))
    assert [each.line for each in block.behaviors] == [2] * 8
    assert "may name 8" in block.problems[0].message


def test_icts_fml_lasts_as_long_as_the_speech():
    told, by = Told(ICT), shown(ICT)
    anger, speech = told.points(by["ANGER"].id), told.points("s")
    assert (anger["start"], anger["relax"], told.warnings) == (speech["start"], speech["end"], [])
    assert told.points(by["SHAKE"].id)


def test_a_lexicon_beside_the_script_replaces_entries(tmp_path):
    (tmp_path / "own.yaml").write_text("walkon: 1\nintentions:\n  performative:\n    greet: [{gesture: BOW}]")
    script = '<fml walkon:lexicon="{}"><performative type="greet"/><performative type="agree"/></fml>'
    (tmp_path / "a.fml").write_text(script.format("own.yaml"))
    assert [each.attributes["lexeme"] for each in load_script(tmp_path / "a.fml")[0].behaviors][:2] == ["BOW", "NOD"]
    with pytest.raises(walkon.InputError, match="outside the script's folder"):
        read_script(script.format("../own.yaml"), str(tmp_path / "inner" / "a.fml"))


def test_vhml_takes_its_times_from_where_its_tags_stand():
    told, by = Told(VHML), shown(VHML)
    marks, gaze, face = (told.points(each) for each in ("speech", by["gaze"].id, by["SURPRISE"].id))
    assert gaze["relax"] - gaze["start"] == pytest.approx(1)
    assert gaze["start"] + 0.75 < face["start"] == pytest.approx(marks["m"], abs=0.3)
    assert face["relax"] <= told.points(by["NOD"].id)["stroke"] < marks["end"]
    assert (by["speech"].label, told.warnings) == ("One two, three four five.", [])


def test_mpml_runs_its_agents_in_turn_and_together():
    told = Told(MPML, others={"rui": MPML})
    spans = told.spans
    assert [e["person"] for e in told.of("sync") if (e["behavior"], e["point"]) == ("speech1", "end")] == ["ana", "rui"]
    assert spans["speak1"][1] == spans["play2"][0] == spans["move3"][0]
    assert spans["speak4"][0] == max(spans["play2"][1], spans["move3"][1])
    told.scene.step(1)
    assert (told.ana.at[::2], told.warnings) == (pytest.approx((1, 0), abs=0.05), [])


def test_aml_adds_up_its_start_times():
    told, by = Told(AML), shown(AML)
    assert told.points(by["speech"].id)["start"] == 1.5
    assert told.points(by["WAVE"].id)["start"] == told.points(by["locomotion"].id)["end"]
    assert (by["locomotion"].attributes["target"], told.warnings) == ("1 2", [])


def test_every_entry_of_the_lexicon_is_performed_as_written():
    lexicon, wrong = built_in(), []
    for tag in (each for each in lexicon.tags if each != "personality"):
        entries = {str(lexicon.signals(tag, name)): name for name in (*lexicon.types(tag), ANY)}
        names = [name for signals, name in entries.items() if "$type" not in signals and signals != "None"]
        target = 'target="box"' if tag == "gaze" else ""
        times = (f'start="{1 + 9 * number}" end="{4 + 9 * number}"' for number in range(len(names)))
        listed = "".join(f'<{tag} type="{name}" {target} {time}/>' for name, time in zip(names, times, strict=True))
        wrong += [e["message"] for e in Told(f"<fml>{listed}</fml>").of("warning") if "counterpart" not in e["message"]]
    assert not wrong


def test_plain_text_is_spoken_with_gestures_nods_glances_and_brows_on_its_words():
    told, by = Told(TEXT), shown(TEXT)
    assert {"WAVE", "NOD", "SHAKE", "gaze", "QUESTION", "RAISE_BROWS"} <= by.keys()
    marks = told.points("speech1")
    assert told.points(by["WAVE"].id)["stroke"] == marks["w0"]
    assert told.points(by["SHAKE"].id)["stroke"] == marks[f"w{TEXT.split().index('not')}"]
    assert (by["speech"].label, told.warnings) == (TEXT[:80], [])


def test_plain_text_moves_the_hands_and_keeps_its_words():
    recording, _ = perform("The ramp is steep & <5 m long.", fps=10)
    wrists = recording.positions()[:, 0, [walkon.JOINTS.index(f"{side}_radiocarpal") for side in "lr"], 1]
    assert np.ptp(wrists, axis=0).max() > 0.15
    assert " ".join(word for word, *_ in recording._take.utterances[0].words) == "The ramp is steep & <5 m long."


def test_a_second_text_waits_its_turn():
    told = Told("The ramp is steep.", (0.5, "The lift is broken."))
    assert told.points("speech1", "bml2")["start"] >= told.points("speech1", "bml1")["end"]
    assert (bool(told.points("gesture1", "bml2")), told.warnings) == (True, [])


@pytest.mark.parametrize("order", [1, -1])
def test_what_nobody_asked_for_gives_way_in_silence(order):
    told = Told(*(TEXT, '<pointing id="p" target="box" mode="BOTH_HANDS" start="0" end="20"/>')[::order])
    strokes = [e["behavior"] for e in told.of("sync") if e["point"] == "stroke" and e["t"] > 1.5]
    assert (told.points("p")["end"], told.warnings) == (20, [])
    assert not any(name.startswith("gesture") for name in strokes)


@pytest.mark.parametrize(
    ("text", "language"),
    [(TEXT, None), ("Olá, eu não sei onde está o elevador.", "pt"), ("Je ne sais pas où est la gare.", "fr")],
)
def test_the_language_of_a_text_is_told_from_its_words(text, language):
    assert shown(text)["speech"].attributes.get("xml:lang") == language


def test_a_long_text_is_cut_into_blocks_and_loses_no_word():
    text = "word " * 450 + "\n\n" + f"{TEXT} " * 12
    speeches = [each for block in read_script(text, "a.txt") for each in block.behaviors if each.kind == "speech"]
    assert len(speeches) == 6
    assert [word for each in speeches for word in each.content[0].text.split()] == text.split()


def test_the_name_of_a_file_is_not_spoken():
    with pytest.raises(walkon.InputError, match="name of a file"):
        read_script("my walk.bml")


@pytest.mark.parametrize("script", [APML, ICT, VHML, MPML, AML, TEXT])
def test_the_written_bml_is_performed_as_its_source_is(script):
    assert Told(as_bml(read_script(script))).of("sync") == Told(script).of("sync")


@pytest.mark.parametrize("script", [APML, ICT, VHML, MPML, AML])
def test_any_value_gives_blocks_or_an_input_error(script):
    rng, values = random.Random(1), list(re.finditer(r'(?<==")[^"]*|(?<=>)[^<]+', script))
    for _ in range(150):
        at, value = (
            rng.choice(values),
            rng.choice(["", " ", "-1", "1e999", "1e300", "nan", "1,5", "a:b:c:d", "%", "é", ":", "$type"]),
        )
        try:
            blocks = read_script(script[: at.start()] + value + script[at.end() :])
        except walkon.InputError:
            continue
        assert len(read_script(as_bml(blocks))) == len(blocks)


def presented(agent, action):
    script = f'<mpml><head><agent id="ana" {agent}/></head><body>{action}</body></mpml>'
    recording, play = perform(script, fps=15)
    assert not warnings(recording)
    return recording, play


def test_an_active_agent_gestures_wider_and_speaks_faster():
    plays = [presented(f'activity="{each}"', '<play act="explain"/>')[1] for each in (0, 100)]
    calm, lively = (np.ptp(play.at("l_radiocarpal") - play.at("r_radiocarpal"), axis=0)[0] for play in plays)
    assert lively > calm + 0.1
    said = [presented(f'activity="{each}"', "<speak>The ramp is over there.</speak>")[0] for each in (0, 100)]
    slow, fast = (len(each._take.utterances[0].samples) for each in said)
    assert slow > 1.2 * fast


def test_an_agreeable_agent_smiles_more():
    for action in ('<play act="pleased"/>', "<speak>The ramp is over there.</speak>"):
        plays = (presented(f'agreeableness="{each}"', action)[1] for each in (0, 100))
        cold, warm = (play.face("mouthSmileLeft").max() for play in plays)
        assert warm > cold + 0.15


@pytest.mark.parametrize(
    "script",
    [
        '<mpml><agent id="ana" voice="{}"/><speak>We are all on our way.</speak></mpml>',
        '<fml-apml><bml><speech><tm id="a"/>We are all on our way.</speech></bml>'
        '<fml><personality voice="{}"/></fml></fml-apml>',
    ],
)
def test_a_personality_has_a_voice(script):
    said = (perform(script.format(voice), fps=5)[0]._take.utterances[0] for voice in ("male", "female"))
    low, high = (np.median(pitch(each.samples, each.rate)) for each in said)
    assert high > 1.4 * low


def test_fmls_personality_stance_and_reason_show_in_the_face():
    def most(fml, shape="mouthSmileLeft"):
        recording, play = perform(f"<fml>{fml}</fml>", {"box": (1, 1.5, 2)}, fps=10)
        assert not warnings(recording)
        return play.face(shape).max()

    full = most('<affect type="joy" stance="intended"/>')
    assert most('<affect type="joy" stance="leaked"/>') < 0.7 * full
    assert most('<personality type="unfriendly"/><affect type="joy"/>') < 0.8 * full
    plain, rejecting = (most(f'<gaze target="box" reason="{why}"/>', "browDownLeft") for why in ("x", "a_rejection"))
    assert rejecting > plain + 0.15


@pytest.mark.parametrize(("priority", "target"), [("low", "box"), ("highest", "cup")])
def test_the_gaze_of_higher_priority_has_the_eyes(priority, target):
    things = {"box": (1, 1.5, 2), "cup": (-1, 1.5, 2)}
    script = f"""<fml><gaze target="box" priority="high" start="0" end="5"/>
    <gaze target="cup" priority="{priority}" start="1" end="4"/></fml>"""
    _, play = perform(script, things, fps=10)
    assert gaze_error(play, things[target])[play.frame(3)] < 3


@pytest.mark.parametrize(
    "element",
    [
        '<personality activity="200"/>',
        '<personality type="shy"/>',
        '<affect type="joy" stance="odd"/>',
        '<gaze target="box" priority="odd"/>',
    ],
)
def test_a_bad_trait_is_reported_at_its_line(element):
    (block,) = read_script(f"<fml>\n{element}</fml>")
    assert [each.line for each in block.problems] == [2]
