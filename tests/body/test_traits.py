import subprocess
import sys

import pytest

from walkon.body.human.build import build_human
from walkon.body.human.traits import Traits
from walkon.errors import InputError


@pytest.mark.parametrize(
    ("name", "value", "accepted"),
    [
        ("height", 170, "0.7 to 2.3"),
        ("height", float("nan"), "0.7 to 2.3"),
        ("height", True, "0.7 to 2.3"),
        ("height", "1.7", "0.7 to 2.3"),
        ("age", 1, "2 to 110"),
        ("age", float("inf"), "2 to 110"),
        ("weight", -3, "6 to 250"),
        ("skin_tone", 1.5, "0 to 1"),
        ("sex", "tall", "'female', 'male'"),
        ("sex", False, "'female', 'male'"),
        ("sex", None, "'female', 'male'"),
        ("hair", "ponytale", "'ponytail'"),
        ("hair", 3, "crop"),
        ("top_color", "blurple", "#rrggbb"),
        ("shoe_color", [1, 0, 0], "#rrggbb"),
        ("hair_color", "rgb(900, 0, 0)", "#rrggbb"),
        ("variant", 1.5, "whole number"),
        ("variant", True, "whole number"),
    ],
)
def test_a_bad_value_is_named_with_what_is_accepted(name, value, accepted):
    with pytest.raises(InputError) as caught:
        Traits(**{name: value})
    assert f"{name} is {value!r}" in str(caught.value)
    assert accepted in str(caught.value)


def test_spellings_of_one_person_are_one_key():
    assert len({Traits(sex="MALE", hair="Side Part", age=40), Traits(sex="male", hair="side-part", age=40.0)}) == 1


def test_a_childs_height_gives_a_child_unless_an_age_is_given():
    assert 6 <= build_human(Traits(height=1.2)).age <= 8
    assert build_human(Traits(height=1.2, age=40)).age == 40
    assert build_human(Traits(height=1.5)).age == 35


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import walkon.body.human.traits", ["numba", "scipy", "PIL", "walkon.body.human.baked"]),
        (
            "from walkon.body.human.build import *; build_human(Traits())",
            ["numba", "scipy", "walkon.body.human.surface"],
        ),
    ],
)
def test_nothing_heavy_is_imported_before_it_is_needed(code, unwanted):
    listing = subprocess.check_output([sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], text=True)
    assert not set(unwanted) & set(listing.split())
