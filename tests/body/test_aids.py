import pytest

from walkon.body.aids import Aid, assistance_of, fit_aid, read_aid
from walkon.body.deficits import abilities_of
from walkon.body.impairments import read_impairments
from walkon.errors import InputError


def able(*impairments):
    return abilities_of(deficit for each in read_impairments(list(impairments)) for deficit in each.deficits)


def fitted(aid, *impairments):
    return fit_aid(read_aid(aid), able(*impairments))


@pytest.mark.parametrize(
    "spec",
    [
        "crutches:right:three-point",
        "Crutches:THREE_POINT:Right",
        {"name": "crutches", "pattern": "three point", "side": "right"},
    ],
)
def test_side_and_pattern_come_in_any_order_and_case(spec):
    assert read_aid(spec) == Aid("crutches", "right", "three-point")


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("rolator", "Did you mean 'rollator'"),
        ("stick", "Did you mean 'cane'"),
        ("cane:both", "left, right"),
        ("cane:left:right", "two sides"),
        ("crutches:swingthrough", "Did you mean 'swing-through'"),
        ("crutches:both:swing-through", "spare one leg"),
        ({"name": "walker", "pattern": "step-to"}, "has no patterns"),
        ({"nme": "cane"}, "Did you mean 'name'"),
        ({"side": "left"}, "needs a name"),
        (3, "write text such as"),
    ],
)
def test_a_bad_aid_is_explained(spec, words):
    with pytest.raises(InputError, match=words):
        read_aid(spec)


@pytest.mark.parametrize("gait", ["antalgic", "arthrogenic", "trendelenburg", "hemiplegic", "foot-drop"])
@pytest.mark.parametrize(("worse", "hand"), [("left", "right"), ("right", "left")])
def test_a_cane_goes_opposite_the_worse_leg(gait, worse, hand):
    aid, warning = fitted("cane", f"{gait}:{worse}:0.3")
    assert (aid.side, warning) == (hand, None)


def test_only_a_cane_in_the_opposite_hand_props_the_hip():
    abilities = able("trendelenburg:right:0.7")
    opposite, same = (assistance_of(fit_aid(read_aid(f"cane:{s}"), abilities)[0], abilities) for s in ("left", "right"))
    assert opposite.propping[1] >= 0.3
    assert opposite.propping[0] == max(same.propping) == 0
    assert opposite.relief[1] > same.relief[1] > 0


@pytest.mark.parametrize("side", ["left", "right", "both"])
def test_a_brace_goes_where_the_foot_drops(side):
    assert fitted("ankle-brace", f"foot-drop:{side}:0.6")[0].side == side


@pytest.mark.parametrize(
    ("gait", "pattern"),
    [("antalgic:right:0.6", "three-point"), ("crouch::0.4", "two-point"), ("ataxic::0.9", "four-point")],
)
def test_crutches_take_the_pattern_that_suits(gait, pattern):
    assert fitted("crutches", gait)[0].pattern == pattern


@pytest.mark.parametrize("severity", [0.2, 0.5, 0.9])
@pytest.mark.parametrize(
    ("aid", "instead"),
    [
        ("crutches", "cane"),
        ("walker", "cane"),
        ("rollator", "cane"),
        ("cane:left", "cane"),
        ("wheelchair", "power-chair"),
    ],
)
def test_a_hemiplegic_person_uses_the_sound_hand_only(aid, instead, severity):
    used, warning = fitted(aid, f"hemiplegic:left:{severity}")
    assert (used.name, used.side) == (instead, "right")
    assert "the left arm is" in warning


@pytest.mark.parametrize("aid", ["cane", "crutches", "walker", "rollator", "wheelchair", "power-chair", "white-cane"])
def test_age_and_parkinsonism_leave_every_aid_usable(aid):
    used, warning = fitted(aid, "parkinsonian::0.9", "ageing::0.65")
    assert (used.name, warning) == (aid, None)


def test_with_no_usable_arm_the_person_walks_unaided():
    used, warning = fitted("crutches", {"joint": "elbow", "flexion": [80, 120]})
    assert used is None
    assert "elbow moves only from 80 to 120 degrees" in warning
    assert "power-chair" in warning
