from dataclasses import replace

import numpy as np
import pytest

from walkon.body import hanim
from walkon.body.face import FACE_SHAPES
from walkon.body.human.build import build_human
from walkon.body.human.traits import HAIR_STYLES, Traits

PEOPLE = {
    "woman": Traits(),
    "man": Traits(sex="male", variant=1),
    "toddler": Traits(age=2, variant=2),
    "child": Traits(height=1.2, sex="male", variant=5),
    "old": Traits(age=88, variant=3),
    "heavy": Traits(height=1.8, weight=150, sex="male", age=60, variant=4),
    "tallest": Traits(height=2.3, weight=70, sex=0.5, variant=6),
    "shortest": Traits(height=0.7, variant=7),
}


@pytest.fixture(scope="module", params=PEOPLE)
def body(request):
    return build_human(PEOPLE[request.param])


def parts_of(body):
    return {part.name: part for part in body.skin().parts}


def neutral(body, name, *shapes):
    """The corners (triangles, 3, 3) of a part, skinned to the neutral pose."""
    part = parts_of(body)[name]
    positions = part.mesh.positions.astype(float)
    for shape in shapes:
        positions[part.morphs[shape].vertices] += part.morphs[shape].deltas
    matrices = body.skin().inverse_bind.astype(float)
    matrices[:, :3, 3] += body.skeleton.rest_positions()
    blended = np.einsum("vj,vjab->vab", part.weights, matrices[part.joints])
    return (np.einsum("vab,vb->va", blended[:, :3, :3], positions) + blended[:, :3, 3])[part.mesh.triangles]


def first_hits(corners, spots):
    """The greatest z at which triangles cover each (x, y), or -inf."""
    near = (corners[..., :2].max(axis=1) >= spots.min(axis=0)) & (corners[..., :2].min(axis=1) <= spots.max(axis=0))
    corners = corners[near.all(axis=1)]
    a, b = (np.roll(corners[..., :2], -step, axis=1) - spots[:, None, None] for step in (1, 2))
    areas = a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
    depths = np.sum(areas * corners[..., 2], axis=2) / np.maximum(areas.sum(axis=2), 1e-20)
    return np.where((areas >= 0).all(axis=2) & areas.any(axis=2), depths, -np.inf).max(axis=1, initial=-np.inf)


def share_of_eye_seen(body, *shapes):
    eyes, centre = neutral(body, "eyes"), body.skeleton.rest_positions()[hanim.EYE[0]]
    steps = np.linspace(-0.68, 0.68, 23) * (eyes[..., 1].max() - centre[1])
    spots = centre[:2] + np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    return np.mean(first_hits(eyes, spots) > first_hits(neutral(body, "skin", *shapes), spots))


def test_every_part_is_well_formed(body):
    assert set(parts_of(body)) == {"skin", "eyes", "mouth", "brows", "hair", "top", "trousers", "shoes"}
    for part in body.skin().parts:
        mesh = part.mesh
        assert np.isfinite(mesh.positions).all()
        assert np.allclose(np.linalg.norm(mesh.normals, axis=1), 1.0, atol=1e-4)
        assert np.allclose(part.weights.sum(axis=1), 1.0, atol=1e-6)
        assert not part.joints[part.weights == 0].any()
        assert mesh.triangles.max() == len(mesh.positions) - 1
        corners = mesh.positions[mesh.triangles]
        facing = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        assert np.mean(np.sum(facing * mesh.normals[mesh.triangles[:, 0]], axis=1) >= 0) > 0.9, part.name


def test_the_crown_is_at_the_height_asked_for(body):
    assert neutral(body, "skin")[..., 1].max() == pytest.approx(body.measures.height, abs=0.001)


def test_soles_are_flat_and_hinge_on_the_ball_line(body):
    shoes, joints = parts_of(body)["shoes"], body.skeleton.rest_positions()
    x, y, z = shoes.mesh.positions.T
    assert y.min() == 0.0
    for side, on_side in enumerate((x > 0, x < 0)):
        ball = joints[hanim.TOE[side], 2]
        sole = z[on_side & (y == 0)]
        assert (sole.min(), sole.max()) == pytest.approx((-body.measures.heel, body.measures.toe_tip), abs=1e-6)
        assert np.sum(abs(sole - ball) < 1e-6) >= 2
        low = on_side & (y < 0.015)
        assert (shoes.weights[low, 0] == 1.0).all()
        assert np.array_equal(shoes.joints[low, 0], np.where(z[low] > ball + 1e-6, hanim.TOE[side], hanim.ANKLE[side]))


def test_nothing_dips_under_the_floor_as_the_foot_rolls(body):
    _, y, z = np.concatenate([neutral(body, name) for name in ("shoes", "trousers")]).reshape(-1, 3).T
    assert (y + np.tan(np.radians(30)) * (z + body.measures.heel)).min() > -1e-5
    assert (y + np.tan(np.radians(50)) * (body.measures.toe_tip - z)).min() > -1e-5


def test_there_is_no_skin_under_the_clothes(body):
    skin, joints = parts_of(body)["skin"], body.skeleton.rest_positions()
    on_arm = skin.joints[:, 0] >= hanim.CLAVICLE[0]
    assert skin.mesh.positions[~on_arm, 1].min() > joints[hanim.VT6, 1]


def test_the_clothes_leave_no_gap(body):
    joints = body.skeleton.rest_positions()
    heights = np.linspace(0.01, joints[hanim.SHOULDER[0], 1], 400)
    spots = np.column_stack([np.full_like(heights, joints[hanim.HIP[0], 0] + 1e-4), heights])
    cloth = np.concatenate([neutral(body, name) for name in ("shoes", "trousers", "top")])
    assert np.isfinite(first_hits(cloth, spots)).all()


def test_a_blink_hides_the_eye(body):
    assert share_of_eye_seen(body) > 0.15
    assert share_of_eye_seen(body, "eyeBlinkLeft") == 0.0


def test_every_face_shape_moves_something_and_none_moves_the_eyeballs(body):
    assert {name for part in body.skin().parts for name in part.morphs} == set(FACE_SHAPES)
    assert not parts_of(body)["eyes"].morphs
    assert "browInnerUp" in parts_of(body)["brows"].morphs
    assert parts_of(body)["mouth"].morphs["jawOpen"].deltas[:, 1].mean() < 0


@pytest.mark.parametrize("style", HAIR_STYLES)
def test_every_hair_style_keeps_to_the_triangle_budget(style):
    parts = parts_of(build_human(Traits(hair=style, age=9)))
    assert ("hair" in parts) == (style != "bald")
    assert sum(len(part.mesh.triangles) for part in parts.values()) <= 45_000


def test_the_same_traits_give_the_same_bytes():
    def fingerprint(traits):
        return b"".join(p.mesh.positions.tobytes() + p.mesh.colors.tobytes() for p in build_human(traits).skin().parts)

    assert fingerprint(Traits(variant=8)) == fingerprint(Traits(variant=8)) != fingerprint(Traits(variant=9))


def test_colours_are_worn_where_asked_and_hair_greys_unless_asked():
    def color(traits, name):
        return np.median(parts_of(build_human(traits))[name].mesh.colors, axis=0)

    dressed = Traits(top_color="blue", trousers_color="#00ff00", hair_color="red", age=90)
    assert [color(dressed, name).argmax() for name in ("hair", "trousers", "top")] == [0, 1, 2]
    assert color(dressed, "hair")[2] < 0.01
    assert color(replace(dressed, hair_color=None), "hair").min() > 0.3
    assert color(Traits(skin_tone=0), "skin").sum() > 4 * color(Traits(skin_tone=1), "skin").sum()
