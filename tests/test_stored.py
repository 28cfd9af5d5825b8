"""What users have stored goes on opening. The samples in `stored/VERSION` are never changed once released."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML

import make_schemas
import walkon
from walkon.cli.main import main
from walkon.cli.stored import format_of
from walkon.documents import VERSION
from walkon.motion.mapping.overrides import read_overrides
from walkon.scene.rigging import read_hints

STORED = Path(__file__).parent / "stored"
FIRST, PACKAGE = STORED / "1", Path(walkon.__file__).parent
SCHEMAS = make_schemas.schemas()
SHIPPED = [
    path
    for pattern in (
        "examples/*",
        "body/gaits/*",
        "body/moods/*",
        "behavior/lexicon/*",
        "studies/codes/*",
        "world/crowd/mixes/*",
        "mind/**/*",
        "scene/*",
        "behavior/languages/intentions",
    )
    for path in sorted(PACKAGE.glob(f"{pattern}.yaml"))
]


def faults(name, data):
    return [error.message[:200] for error in Draft202012Validator(SCHEMAS[name]).iter_errors(data)]


def contents(path):
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".jsonl":
        return list(map(json.loads, text.splitlines()))
    return [json.loads(text if path.suffix == ".json" else json.dumps(YAML(typ="safe").load(text)))]


def test_the_published_schemas_are_current():
    published = {path.stem: json.loads(path.read_text()) for path in make_schemas.FOLDER.glob("*.json")}
    assert published == SCHEMAS, "run scripts/make_schemas.py"
    for schema in SCHEMAS.values():
        Draft202012Validator.check_schema(schema)


@pytest.mark.parametrize("name", SCHEMAS)
def test_each_format_has_a_sample_that_fits_its_schema(name):
    (sample,) = (STORED / str(VERSION)).glob(f"{name}.*")
    for data in contents(sample):
        assert faults(name, data) == []
    assert faults(name, contents(sample)[0] | {"walkon": 99, "format": 99})


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_shipped_files_fit_their_schemas(path):
    assert faults(format_of(path), contents(path)[0]) == []


@pytest.mark.parametrize("change", [{"peple": []}, {"people": [{"id": "a", "at": [1]}]}, {"place": {"dors": []}}])
def test_a_schema_refuses_what_walkon_does(change):
    assert faults("scene", contents(FIRST / "scene.yaml")[0] | change)


@pytest.mark.parametrize(
    "path", sorted(STORED.glob("*/*.[yb][am][ml]*")), ids=lambda path: f"{path.parent.name}/{path.name}"
)
def test_every_sample_of_every_version_is_sound(path):
    assert main(["check", str(path)]) == 0
    assert path.suffix == ".bml" or format_of(path) == path.stem.replace("rig", "puppet")


def test_the_first_scene_opens_whole():
    scene = walkon.load(FIRST / "scene.yaml")
    recording = scene.run(fps=5)
    assert (list(scene.people)[:3], len(scene.people), list(scene.effects)) == (["joão", "ana", "rui"], 5, ["smoke"])
    assert scene.things["café bell"].semantic == {"kind": "bell"}
    assert recording.seconds == 4
    assert scene.people["joão"].at == pytest.approx((2, 0, 1.5), abs=0.15)
    happened = {(event["person"], event["event"]) for event in recording.events}
    assert {("ana", "block_end"), ("rui", "heard")} <= happened
    assert not [event for event in recording.events if event["event"] == "warning"]


def test_the_first_study_gives_the_verdicts_and_keys_that_it_gave(tmp_path):
    assert main(["study", str(FIRST / "study.yaml"), "-o", str(tmp_path), "--no-replays"]) == 0
    (then,), (now,) = contents(FIRST / "results.json"), contents(tmp_path / "results.json")
    assert faults("results", now) == []
    assert then.keys() <= now.keys()
    for old, new in zip(then["journeys"], now["journeys"], strict=True):
        assert old.keys() <= new.keys()
        assert (old["person"], old["verdict"], old["code_verdict"]) == (
            new["person"],
            new["verdict"],
            new["code_verdict"],
        )


def test_the_first_rig_puppet_and_mind_do_what_they_did():
    posed = walkon.Rig.load(FIRST / "rig.yaml").evaluate({"foot.roll": -10, "foot.ty": 0.2})
    assert posed.position("marker")[0] == pytest.approx((0, 0.5909, 0.2557), abs=1e-3)
    puppet = walkon.Puppet.load(FIRST / "puppet.yaml")
    puppet.seek(2)
    assert (puppet.get("r_fingers.fist"), puppet.get("r_forearm_fk.rx")) == (100, -60)
    shy = walkon.CognitiveMap(FIRST / "mind.yaml")
    near, far = shy.effectors(shy.settle(sensors={"distance": [0.5, 9]}).states)["speed"]
    assert near > 2 > 1 > far


def test_the_first_joint_map_and_hints_say_what_they_said():
    found = read_overrides(map_path=FIRST / "joint-map.yaml")
    assert (found.unit, found.up, found.forward, dict(found.joints)) == (0.01, "+z", "-y", {"skullbase": "Bone.014"})
    assert read_hints(FIRST / "hints.yaml")["l_knee"].tolist() == [9.5, 48, 1]


def test_the_first_recording_plays():
    motion = walkon.Motion(FIRST / "recording.glb")
    assert (motion.seconds, motion.fps, len(motion.joints)) == (1, 5, 61)
    assert np.ptp(motion.positions()[:, 0, 2]) == pytest.approx(1.25, abs=0.1)


def test_files_are_found_as_on_the_computer_that_wrote_them(tmp_path):
    """In another letter case, with the accents stored apart, and with Windows's slashes."""
    folder = shutil.copytree(FIRST, tmp_path / "Os meus ce\u0301narios")
    text = (FIRST / "scene.yaml").read_text(encoding="utf-8")
    for name in ("place.yaml", "gestures.yaml", "puppet.yaml", "gait.yaml", "script.bml", "population.yaml"):
        text = text.replace(name, f"os meus c\u00e9narios\\{name.upper()}")
    (moved := folder.with_name("scene.yaml")).write_text(text, encoding="utf-16")
    there, here = walkon.load(moved), walkon.load(FIRST / "scene.yaml")
    there.step(1), here.step(1)
    assert np.array_equal(there.positions(), here.positions())
