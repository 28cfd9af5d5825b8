import json

import pytest


def findings(walkon, script, flags=""):
    result = walkon(f"check a.bml --json {flags}", {"a.bml": script})
    (report,) = json.loads(result.out)["inputs"]
    return result.status, [(each["severity"], each["type"]) for each in report["findings"]]


@pytest.mark.parametrize(
    "script",
    [
        '<head lexeme="NOD"/>',
        '<gaze target="the door"/><pointing target="gate 2"/>',
        '<required><locomotion target="1 2 door" facing="window"/></required>',
    ],
)
def test_a_script_alone_may_name_any_target(walkon, script):
    assert findings(walkon, script) == (0, [])


def test_targets_are_checked_once_things_are_given(walkon):
    assert findings(walkon, '<gaze target="dor"/>', "--thing door=0,1,2") == (1, [("error", "NO_SUCH_TARGET")])


@pytest.mark.parametrize(
    ("script", "kind"),
    [
        ('<gaze target="door" start="2" end="1"/>', "IMPOSSIBLE_TO_SCHEDULE"),
        ('<head lexeme="NOD" start="nobody:end"/>', "IMPOSSIBLE_TO_SCHEDULE"),
        ('<head lexeme="NOD" start="1,5"/>', "PARSING_FAILURE"),
        ('<head lexeme="NODD"/>', "CANNOT_CREATE_BEHAVIOR"),
        ('<gaze target="1,5 1 2"/>', "NO_SUCH_TARGET"),
        ('<haed lexeme="NOD"/><wait/>', "BEHAVIOR_TYPE_NOT_SUPPORTED"),
        ("<bml><head></bml>", "PARSING_FAILURE"),
    ],
)
def test_a_mistake_is_a_fault(walkon, script, kind):
    assert findings(walkon, script) == (1, [("error", kind)])


@pytest.mark.parametrize(
    "script",
    [
        '<bmlt:noise id="n"/><head lexeme="NOD" start="n:end"/>',
        "<required><bmlt:noise/></required>",
        '<gesture lexeme="FROM_ANOTHER_LEXICON"/>',
    ],
)
def test_what_is_valid_but_not_performed_is_only_a_warning(walkon, script):
    status, found = findings(walkon, script)
    assert (status, {severity for severity, _ in found}) == (0, {"warning"})


def test_every_input_is_reported_and_the_worst_sets_the_status(walkon):
    files = {
        "good.bml": "<wait/>",
        "typo.yaml": "walkon: 1\npeple: []",
        "lost.yaml": 'walkon: 1\npeople:\n- id: a\n  script: <gaze target="door"/>',
    }
    result = walkon("check typo.yaml lost.yaml good.bml", files)
    assert (result.status, result.errors) == (1, [])
    assert [line.split(": ")[:2] for line in result.out.splitlines()] == [
        ["typo.yaml:2", "error PARSING_FAILURE"],
        ["typo.yaml", "1 fault"],
        ["lost.yaml:4", "error NO_SUCH_TARGET"],
        ["lost.yaml", "1 fault"],
        ["good.bml", "no faults"],
    ]
    result = walkon("check absent.bml good.bml --json")
    assert (result.status, result.errors) == (2, ["walkon: absent.bml: there is no such file"])
    assert [report["ok"] for report in json.loads(result.out)["inputs"]] == [False, True]


def test_a_gait_file_is_checked_as_one(walkon):
    gait = "walkon: 1\ndeficits:\n- {deficit: weakness, site: dorsiflexors}"
    result = walkon("check good.yaml bad.yaml", {"good.yaml": gait, "bad.yaml": gait.replace("dorsi", "dors")})
    assert result.status == 1
    assert "good.yaml: no faults" in result.out
    assert "bad.yaml:3" in result.out
