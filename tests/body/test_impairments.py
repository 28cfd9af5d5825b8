import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import walkon
from walkon.body import abilities as a
from walkon.body.deficits import abilities_of
from walkon.body.impairments import FIELDS, read_impairment
from walkon.body.presets import GAITS

PRESET = """\
walkon: 1
about: A weak calf, and a knee that stiffens with it.
side: right
severity: 0.6
deficits:
  - {deficit: weakness, site: plantarflexors, severity: 0.3}
  - {joint: knee, flexion: {0.2: [0, 100], 0.8: [10, 40]}}
  - {deficit: stiffness, site: hip, side: other, severity: 0.2}
forms:
  plain: []
  Sore heel:
    - {deficit: pain, site: heel}
"""


def abilities(*specs):
    return abilities_of(deficit for spec in specs for deficit in read_impairment(spec).deficits)


def test_a_users_gait_scales_with_severity_and_follows_its_side(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(PRESET)
    own = abilities(path)
    assert own["strength"][list(a.ANKLE), a.FLEXION, a.NEGATIVE] == pytest.approx([1, 0.7])
    assert own["stiffness"][list(a.HIP)] == pytest.approx([0.2, 0])
    milder = abilities(f"{path}:left:0.5")
    assert milder["strength"][list(a.ANKLE), a.FLEXION, a.NEGATIVE] == pytest.approx([0.75, 1])
    assert np.degrees(milder["ranges"][a.KNEE[0], a.FLEXION]) == pytest.approx([5, 70])
    assert abilities({"gait": path, "form": "sore-heel"})["pain"][1].max() == pytest.approx(0.6)


def test_a_scene_finds_a_gait_beside_itself_however_it_was_saved(tmp_path):
    (tmp_path / "mine.yaml").write_bytes(PRESET.replace("\n", "\r\n").encode("utf-16"))
    (tmp_path / "scene.yaml").write_text("walkon: 1\npeople:\n  - id: a\n    impairments: [mine.yaml]\n    aid: Cane\n")
    condition = walkon.load(tmp_path / "scene.yaml").people["a"]._walker.condition
    assert condition.abilities["stiffness"][a.HIP[0]] == pytest.approx(0.2)
    assert condition.aid.name == "cane"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("plantarflexors", "plantarflexor", "mine.yaml:6: deficits[0].site: site is 'plantarflexor'"),
        ("[10, 40]", "[40, 10]", "mine.yaml:7: deficits[1].flexion"),
        ("site: heel", "site: heel, severty: 1", "mine.yaml:12"),
        ("forms:", "form:", "Did you mean 'forms'?"),
        ("walkon: 1", "walkon: 2", "upgrade walkon"),
    ],
)
def test_a_fault_in_a_gait_file_is_named_with_its_line(tmp_path, old, new, words):
    (tmp_path / "mine.yaml").write_text(PRESET.replace(old, new))
    with pytest.raises(walkon.InputError) as error:
        read_impairment("mine.yaml", tmp_path)
    assert words in str(error.value)


def test_a_fault_in_a_scenes_impairment_is_named_with_its_line(tmp_path):
    text = "walkon: 1\npeople:\n  - id: a\n    impairments:\n      - crouch\n      - {gait: crouch, side: lft}\n"
    (tmp_path / "scene.yaml").write_text(text)
    with pytest.raises(walkon.InputError, match=r"scene.yaml:6: .*Did you mean 'left'"):
        walkon.load(tmp_path / "scene.yaml")


def test_spellings_agree_and_order_does_not_matter():
    assert abilities("Foot_Drop:LEFT:0.5") == abilities({"gait": "foot-drop"}) == abilities("foot drop:0.5")
    assert abilities({"gait": "antalgic:right:0.8"}) == abilities("antalgic:right:0.8")
    assert abilities("crouch", "hemiplegic:right") == abilities("hemiplegic:right", "crouch")


@pytest.mark.parametrize("gait", GAITS)
def test_every_gait_is_nothing_at_zero_and_something_at_any_other_severity(gait):
    assert abilities(f"{gait}:0") == a.healthy()
    rows = [abilities(f"{gait}:{severity}").tobytes() for severity in (0, 0.1, 0.5, 0.9, 1)]
    assert len(set(rows)) == 5


WORDS = st.sampled_from([*GAITS, "left", "both", "weakness", "pain", "hip", "l_knee", "neck", "0.5", "0 15", "nan", ""])
VALUES = st.one_of(
    WORDS, st.text(max_size=8), st.floats(), st.none(), st.lists(st.one_of(st.floats(), WORDS), max_size=3)
)


@given(st.one_of(st.dictionaries(st.sampled_from(FIELDS), VALUES, max_size=4), st.lists(WORDS).map(":".join), VALUES))
def test_anything_is_read_or_refused_in_words(spec):
    try:
        row = abilities(spec)
    except walkon.InputError:
        return
    assert np.isfinite(np.frombuffer(row.tobytes())).all()
