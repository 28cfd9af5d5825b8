import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from walkon.body import hanim
from walkon.body.human.build import build_human
from walkon.body.human.shape import DENSITY, solve_shape
from walkon.body.human.traits import Traits

ANYONE = st.builds(
    Traits,
    height=st.none() | st.floats(0.7, 2.3),
    age=st.none() | st.floats(2, 110),
    sex=st.floats(0, 1),
    weight=st.none() | st.floats(6, 250),
    variant=st.integers(),
)


@given(ANYONE)
def test_everyone_stands_in_the_neutral_pose(traits):
    body = build_human(traits)
    offsets, joints = body.skeleton.offsets, body.skeleton.rest_positions()
    twins = [hanim.JOINTS.index({"l_": "r_", "r_": "l_"}.get(name[:2], name[:2]) + name[2:]) for name in hanim.JOINTS]
    assert np.array_equal(joints[twins] * [-1, 1, 1], joints)
    hanging = offsets[[*hanim.KNEE, *hanim.ANKLE, *hanim.ELBOW, *hanim.WRIST, hanim.THUMB[0] + 4]]
    assert not hanging[:, ::2].any()
    assert (hanging[:, 1] < 0).all()
    assert np.array_equal(joints[list(hanim.HIP)].mean(axis=0), joints[hanim.SACROILIAC])
    assert not offsets[hanim.SACROILIAC].any()
    assert not joints[hanim.ROOT, ::2].any()
    toe = joints[hanim.TOE[0]]
    assert toe[:2] == pytest.approx([joints[hanim.ANKLE[0], 0], 0.0], abs=1e-6)
    assert 0 < toe[2] < body.measures.toe_tip
    levels, half_widths, fronts, backs = body.measures.trunk.T
    assert joints[hanim.KNEE[0], 1] < levels[0] < levels[-1] < joints[hanim.SHOULDER[0], 1]
    assert (half_widths > 0).all()
    assert (fronts > backs).all()


@pytest.mark.parametrize("sex", ["female", "male"])
def test_an_adults_hips_are_where_anatomy_puts_them(sex):
    body = build_human(Traits(sex=sex))
    half_apart, height, _ = body.skeleton.rest_positions()[hanim.HIP[0]]
    assert 0.515 < height / body.measures.height < 0.535
    assert 0.165 < 2 * half_apart < 0.195


def test_a_child_is_not_a_small_adult():
    def head_share(age):
        return 1.0 - build_human(Traits(height=1.1, age=age)).skeleton.rest_positions()[hanim.SKULL, 1] / 1.1

    assert head_share(5) > 1.2 * head_share(35)


@pytest.mark.parametrize("weight", [50, 70, 100, 130])
def test_the_body_has_the_volume_of_its_weight(weight):
    assert solve_shape(Traits(height=1.7, weight=weight)).volume * DENSITY == pytest.approx(weight, rel=0.03)


def test_a_heavier_person_is_wider():
    light, heavy = (build_human(Traits(weight=weight)).measures for weight in (55, 100))
    assert (heavy.trunk[:, 1] > light.trunk[:, 1] + 0.01).all()
    assert heavy.thigh_radius > light.thigh_radius
