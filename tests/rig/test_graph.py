"""The rig graph, against scipy's rotations and sums done by hand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from walkon import InputError, Rig
from walkon.geometry.euler import ORDERS
from walkon.rig import curves
from walkon.rig.curves import Key
from walkon.rig.lint import gimbal_warnings

QUARTER = Rotation.from_euler("y", 90, degrees=True).as_quat()


def degrees_between(one, other):
    return np.degrees((Rotation.from_quat(one).inv() * Rotation.from_quat(other)).magnitude())


def test_a_child_moves_in_its_parents_space():
    rig = Rig()
    rig.add("car", kind="control")
    rig.add("rider", "car", at=(0, 0, 1))
    posed = rig.evaluate({"car.tx": 5, "car.ry": 90, "car.scale": 2, "rider.tz": 1})
    assert posed.position("rider")[0] == pytest.approx((9, 0, 0))


def test_an_offset_takes_the_automation_and_leaves_the_control_free():
    rig = Rig()
    rig.add("hand", kind="control")
    rig.attribute("hand.fist", limits=(0, 100))
    rig.add("finger", rig.add("offset", "hand", at=(1, 2, 3)), kind="control")
    rig.express("offset.rx", "0.8 * hand.fist")
    posed = rig.evaluate({"hand.fist": 50, "finger.rx": 5})
    assert posed.position("finger")[0] == pytest.approx((1, 2, 3))
    assert degrees_between(posed.rotation("finger"), [0, 0, 0, 1]) == pytest.approx(45)


@pytest.mark.parametrize("order", ORDERS)
def test_joint_orient_and_rotation_order(order):
    rig, angles = Rig(), np.random.default_rng(1).uniform(-170, 170, (20, 3))
    rig.add("joint", kind="joint", orient=QUARTER, order=order)
    posed = rig.evaluate({f"joint.r{axis}": column for axis, column in zip(order, angles.T, strict=True)})
    expected = Rotation.from_quat(QUARTER) * Rotation.from_euler(order, angles, degrees=True)
    assert degrees_between(posed.rotation("joint"), expected.as_quat()).max() < 1e-6


def test_gimbal_lock_is_warned_of_with_a_better_order():
    rig = Rig()
    rig.add("plane", kind="control", order="YZX")
    (warning,) = gimbal_warnings(rig, {"plane.rz": np.array([0.0, 88.0])}, np.array([0.0, 1.5]))
    assert "2° from gimbal lock at 1.50 s" in warning
    assert warning.split("the order ")[-1][1] != "Z"
    assert not gimbal_warnings(rig, {"plane.rz": np.array([40.0]), "plane.ry": np.array([90.0])}, None)


@pytest.fixture
def pair():
    rig = Rig()
    rig.add("a", at=(1, 0, 0))
    rig.add("b", at=(-1, 0, 0))
    rig.add("node", at=(0, 0, -2))
    return rig


@pytest.mark.parametrize(("keep", "expected"), [(True, (0, 3, -2)), (False, (0.5, 3, 0))])
def test_position_constraint_weighs_its_targets(pair, keep, expected):
    pair.constrain("node", "position", {"a": 3, "b": 1}, keep_offset=keep)
    posed = pair.evaluate({"a.ty": 4, "a.ry": 90})
    assert posed.position("node")[0] == pytest.approx(expected)
    assert posed.rotation("node")[0] == pytest.approx((0, 0, 0, 1))


def test_orientation_constraint_turns_and_does_not_move(pair):
    pair.constrain("node", "orientation", {"a": 1, "b": 1})
    posed = pair.evaluate({"a.ty": 4, "a.ry": 180 - 1e-6})
    assert posed.position("node")[0] == pytest.approx((0, 0, -2))
    assert degrees_between(posed.rotation("node"), QUARTER) < 1e-4


def test_parent_constraint_carries_its_offset_and_lets_go_with_no_weight(pair):
    pair.attribute("a.holds", "bool", default=True)
    pair.constrain("node", "parent", {"a": "a.holds"})
    places = pair.evaluate({"a.ry": 90, "a.holds": [1, 0]}).position("node")
    assert places == pytest.approx(np.array([(-1, 0, 1), (0, 0, -2)]))


def test_aim_constraint_looks_at_the_mean_of_its_targets(pair):
    pair.constrain("node", "aim", {"a": 1, "b": 1})
    turns = pair.evaluate({"a.ty": [0, 4]}).rotation("node")
    assert Rotation.from_quat(turns).apply((0, 0, 1)) == pytest.approx(np.array([(0, 0, 1), (0, 0.5**0.5, 0.5**0.5)]))


def leg(pole):
    rig = Rig()
    rig.add("hip", kind="joint", at=(0, 1, 0), orient=QUARTER)
    rig.add("knee", "hip", kind="joint", at=(0, 0.5, 0.1))
    rig.add("ankle", "knee", kind="joint", at=(0, 0, 0))
    rig.ik("ankle", rig.add("foot", kind="control"), rig.add("pole", kind="control", at=pole))
    return rig


def test_ik_reaches_its_handle_with_the_knee_toward_the_pole():
    posed = leg((0, 0.5, 1)).evaluate({"foot.ty": 0.4, "pole.tx": 1, "pole.tz": -1})
    assert posed.position("ankle")[0] == pytest.approx((0, 0.4, 0), abs=1e-8)
    assert posed.position("knee")[0] == pytest.approx(((0.26 - 0.09) ** 0.5, 0.7, 0), abs=1e-8)


def test_lint_finds_a_pole_out_of_the_limbs_plane():
    assert leg((0, 0.5, 1)).lint() == []
    assert "pole: the pole is 11.3° out of its limb's plane" in "\n".join(leg((0.2, 0.5, 1)).lint())


def test_lint_finds_driven_controls_missing_limits_and_misplaced_pivots(pair):
    pair.add("dial", kind="control")
    pair.attribute("dial.amount")
    pair.connect("dial.rx", "a.rx")
    pair.constrain(pair.add("bone", kind="joint", at=(0, 0.1, 0)), "orientation", "dial")
    notes = "\n".join(pair.lint())
    assert all(words in notes for words in ("drive an offset", "has no limits", "pivot is 100 mm"))


def test_attributes_have_types_and_limits(pair):
    pair.attribute("a.count", "int", limits=(0, 3))
    pair.attribute("a.mode", "enum", options=["fk", "ik"], default="ik")
    pair.attribute("a.wind", "vector", default=(1, 2, 3))
    pair.attribute("a.note", "string", default="left: 1")
    pair.connect("b.tx", "a.count")
    posed = pair.evaluate({"a.count": [-2, 1.6, 9]})
    assert posed.value("b.tx").tolist() == [0, 2, 3]
    assert (posed.value("a.mode")[0], posed.value("a.wind_z")[0]) == (1, 3)
    with pytest.raises(InputError, match="no option 'kf'"):
        pair.evaluate({"a.mode": "kf"})
    with pytest.raises(InputError, match="is driven by"):
        pair.evaluate({"b.tx": 1})


def test_driven_keys_follow_an_attribute_and_not_time(pair):
    pair.drive("b.rx", "a.tx", [(-10, -30, "linear"), (0, 0, "linear"), (10, 60, "linear")])
    assert pair.evaluate({"a.tx": [-20, -5, 5, 20]}).value("b.rx") == pytest.approx([-30, -15, 30, 60])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2 * a.tx ** 2 - 7 % 4", 16),
        ("-a.tx if a.tx >= 3 and not a.ty else 1", -3),
        ("clamp(lerp(0, 10, a.tx), 0, 20) + min(1, 2) + max(1, 2) + abs(-1) + floor(1.5)", 25),
        ("sin(30) + cos(60) + tan(45) + asin(1) + acos(1) + atan2(1, 1) + sqrt(4) + smoothstep(2, 4, A.TX)", 139.5),
        ("distance(a, b) + twist(b, a)", 45),
        ("1 / a.ty + (a.tx != 3 or a.tx < 2) + (-1) ** 0.5", 0),
    ],
)
def test_expressions(pair, text, expected):
    pair.express("node.tx", text)
    assert pair.evaluate({"a.tx": 3, "a.ry": 40}).value("node.tx")[0] == pytest.approx(expected)


@pytest.mark.parametrize(
    "text", ["open('x')", "a.tx.real", "[1]", "lambda: 1", "a", "1 < 2 < 3", "-" * 99 + "1", "1,5"]
)
def test_expressions_are_not_python(pair, text):
    with pytest.raises(InputError):
        pair.express("node.tx", text)


@given(st.lists(st.sampled_from([*"1(),+-*/<. ", "a.tx", "min", " if ", " else ", "distance", "a", "1e999", "**"])))
def test_any_expression_gives_a_finite_number_or_a_message(words):
    rig = Rig()
    rig.add("a")
    try:
        rig.express("a.ty", "".join(words))
    except InputError:
        return
    assert np.isfinite(rig.evaluate().value("a.ty")).all()


def test_a_cycle_is_named(pair):
    pair.constrain("a", "position", "node")
    pair.express("node.tx", "distance(a, b)")
    with pytest.raises(InputError, match="cycle") as raised:
        pair.evaluate()
    assert set(str(raised.value).split(": ")[1].split(" -> ")) == {"a", "node", "node.tx"}


def test_tangents():
    def through(tangent):
        return curves.sample([Key(0, 0, tangent), Key(1, 1, tangent), Key(4, 1, tangent)], np.arange(17) / 4)

    assert through("auto").max() == 1 < through("spline").max()
    assert (through("linear")[1], through("flat")[1], through("step")[3]) == pytest.approx((0.25, 0.15625, 0))
    assert through(0.5)[1] == pytest.approx(0.15625 + 0.5 * (0.140625 - 0.046875))


def test_a_saved_rig_is_the_same_rig(pair, tmp_path):
    pair.attribute("a.note", "string", default='Zoë: "\x85 # 🙂')
    pair.attribute("a.mode", "enum", options=["on", "null"])
    pair.limit("a.ty", -1, 1)
    pair.constrain("node", "aim", {"a": "1 - a.mode", "b": 1}, keep_offset=False, axis=(1, 0, 0), up="b")
    pair.drive("b.rx", "a.ty", [(0, 0), (1, 50, 2.5)])
    pair.save(tmp_path / "a.yaml")
    loaded = Rig.load(tmp_path / "a.yaml")
    loaded.save(tmp_path / "b.yaml")
    assert (tmp_path / "a.yaml").read_bytes() == (tmp_path / "b.yaml").read_bytes()
    values = {"a.ty": [0.3, 7]}
    assert np.array_equal(loaded.evaluate(values).rotation("node"), pair.evaluate(values).rotation("node"))


def reloaded(rig, folder):
    rig.save(folder / "rig.yaml")
    return Rig.load(folder / "rig.yaml")


def bent_leg():
    rig = Rig()
    rig.add("ankle", rig.add("knee", rig.add("hip", at=(0, 1, 0)), at=(0, 0.6, 0.3)), at=(0, 0.2, 0))
    rig.add("foot", kind="control", at=(0, 0.2, 0))
    rig.add("pole", at=(0, 0.6, 2))
    return rig


def test_a_scale_constraint_mixes_its_targets_sizes_in_the_world(tmp_path):
    rig = Rig()
    rig.add("a", rig.add("above"))
    rig.attribute(rig.add("b") + ".pull")
    rig.add("tip", rig.add("node", rig.add("parent")), at=(1, 0, 0))
    rig.constrain("node", "scale", {"a": "min(b.pull, 1)", "b": "b.pull"})
    values = {"above.scale": 2, "a.scale": 3, "a.ty": 5, "b.scale": 2, "parent.scale": 10, "b.pull": [0, 1, 3]}
    for each in (rig, reloaded(rig, tmp_path)):
        assert each.evaluate(values).position("tip") == pytest.approx(np.outer([10, 4, 3], (1, 0, 0)))


def test_a_limb_that_a_constraint_scales_still_reaches_its_handle():
    rig = bent_leg()
    rig.ik("ankle", "foot", "pole")
    rig.constrain("hip", "scale", "foot")
    posed = rig.evaluate({"foot.scale": 2})
    assert posed.position("ankle")[0] == pytest.approx((0, 0.2, 0), abs=1e-6)
    assert np.linalg.norm(posed.position("knee") - posed.position("hip")) == pytest.approx(1.0)


def test_a_twist_swings_the_knee_round_the_line_to_the_handle(tmp_path):
    rig, angles = bent_leg(), np.array([0, 30, -90, 180])
    rig.attribute("foot.twist")
    rig.ik("ankle", "foot", "pole", twist="foot.twist")
    knees = Rotation.from_rotvec(np.outer(angles, (0, -1, 0)), degrees=True).apply((0, 0.6, 0.3))
    for each in (rig, reloaded(rig, tmp_path)):
        posed = each.evaluate({"foot.twist": angles})
        assert posed.position("knee") == pytest.approx(knees, abs=1e-6)
        assert posed.position("ankle") == pytest.approx(posed.position("foot"), abs=1e-6)
    path = tmp_path / "rig.yaml"
    path.write_text(path.read_text().replace('"twist": "foot.twist"', '"twist": "foot.twits"'))
    with pytest.raises(InputError, match=r"rig.yaml:\d+: rig.ik.*Did you mean 'twist'"):
        Rig.load(path)


def test_a_fault_in_a_rig_file_has_its_line(tmp_path):
    (path := tmp_path / "r.yaml").write_text("walkon: 1\nrig:\n  nodes:\n  - {name: hip}\n  - {name: b, parent: hop}\n")
    with pytest.raises(InputError, match=r"r.yaml:5: .*no node 'hop'. Did you mean 'hip'"):
        Rig.load(path)
