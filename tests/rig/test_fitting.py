"""Rigging plain meshes. The joints that are compared with are an artist's, or the default human's own."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import walkon
from measuring.meshes import human_mesh, joint_errors, write_obj, write_ply, write_stl
from walkon import InputError
from walkon.cli.main import main
from walkon.formats.reading import read_figure
from walkon.geometry.solids import rounded_box
from walkon.motion.mapping.overrides import Overrides
from walkon.motion.mapping.recognition import recognise
from walkon.motion.showing import posed
from walkon.motion.skinning import pack_skin, pose_skin
from walkon.rig.fitting.rigging import rig_figure
from walkon.rig.lint import lint_character
from walkon.rig.surface import Surface

SKINNED = ["CesiumMan.glb", "human_male_unreal_names.glb", "Xbot.glb", "brunette_arkit.glb", "cryptovoxels.vrm"]
PLAIN = ["human_a_pose.glb", "human_t_pose.glb", "lowpoly_male_standing.glb", "makehuman_base.obj"]


def rigged(path, points, triangles, write=write_ply, **given):
    write(path, points, triangles)
    return rig_figure(read_figure(path), Overrides(), **given)


@pytest.mark.parametrize("name", SKINNED)
def test_joints_are_near_the_artists(corpus, tmp_path, name):
    character = recognise(read_figure(corpus / "gltf" / name))
    surface, places = Surface.of(character.figure), character.figure.skeleton.rest_positions()
    found = rigged(tmp_path / "bare.ply", surface.points, surface.triangles)
    assert joint_errors(found.figure, surface.points, {n: places[j] for n, j in character.joints.items()}).mean() < 0.03


@pytest.mark.parametrize(
    ("arms", "traits"),
    [(90, {"sex": "male"}), (45, {"hair": "long"}), (9, {"sex": "male", "weight": 100}), (12, {"age": 7})],
)
def test_people_of_many_builds_in_t_a_and_arms_down_poses(tmp_path, arms, traits):
    points, triangles, joints = human_mesh(arms, **traits)
    found = rigged(tmp_path / "a.ply", points, triangles)
    assert joint_errors(found.figure, points, joints).mean() < 0.03
    assert found.digits == (5, 5) or "no two arms stand clear of the trunk" in found.doubts
    assert lint_character(recognise(found.figure)) == []


@pytest.mark.parametrize(
    ("write", "suffix", "turn", "scale"),
    [
        (write_stl, "stl", (90, 0, 0), 1000),
        (write_obj, "obj", (0, 140, 180), 0.013),
        (write_ply, "ply", (0, 0, 90), 39.37),
    ],
)
def test_any_scale_and_up_axis(tmp_path, write, suffix, turn, scale):
    points, triangles, joints = human_mesh(45)
    elsewhere = Rotation.from_euler("xyz", turn, degrees=True).apply(points + np.array([3, 1, -2])) * scale
    found = rigged(tmp_path / f"a.{suffix}", elsewhere, triangles, write)
    assert joint_errors(found.figure, points, joints).mean() < 0.03
    assert 1.4 < found.height < 1.9


def test_a_mesh_with_holes_that_is_inside_out(tmp_path):
    points, triangles, joints = human_mesh(45)
    holes = np.array([(0, 1.2, 0.12), (0.1, 0.6, -0.07), (0, 1.0, -0.12)])
    kept = (np.linalg.norm(points[triangles[:, 0], None] - holes, axis=-1) > 0.05).all(axis=1)
    assert joint_errors(rigged(tmp_path / "a.ply", points, triangles[kept, ::-1]).figure, points, joints).mean() < 0.03


@pytest.mark.parametrize("name", PLAIN)
def test_a_rigged_mesh_walks_and_waves_with_its_skin_whole(corpus, tmp_path, name):
    assert main(["rig", str(corpus / "meshes" / name), "-o", str(tmp_path / "a.glb")]) == 0
    assert not [note for note in lint_character(recognise(read_figure(tmp_path / "a.glb"))) if "follow" in note]
    scene = walkon.Scene()
    scene.add_person("a", body=tmp_path / "a.glb").do(
        '<locomotion target="0 0 4"/><gesture lexeme="wave" start="0.5"/>'
    )
    (actor,) = scene.run(seconds=2.5)._take.actors
    skin, bound = pack_skin(actor.body.skin()), Surface.of(read_figure(tmp_path / "a.glb"))
    a, b = bound.edges().T
    for places, turns in zip(*posed(actor.body.skeleton, actor.clip, slice(0, None, 8)), strict=True):
        points = pose_skin(skin, places, turns, np.zeros(52))[0]
        grown = np.linalg.norm(points[a] - points[b], axis=1) - 1.5 * np.linalg.norm(
            bound.points[a] - bound.points[b], axis=1
        )
        assert grown.max() < 0.05


def test_what_is_no_biped_is_refused(corpus, tmp_path, capsys):
    box = rounded_box((0.5, 1.7, 0.3), 0.05, (1, 1, 1))
    write_obj(tmp_path / "box.obj", box.positions, box.triangles)
    for path in (corpus / "gltf/Fox/Fox.gltf", corpus / "gltf/RiggedSimple.gltf", tmp_path / "box.obj"):
        assert main(["rig", str(path), "-o", str(tmp_path / "a.glb")]) == 2
        assert "does not look like a standing biped" in capsys.readouterr().err
    assert not (tmp_path / "a.glb").exists()


def test_hints_win_and_a_puppet_is_written_beside_the_body(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    points, triangles, joints = human_mesh(45)
    write_stl(tmp_path / "scan.stl", 100 * points, triangles)
    knee = joints["l_knee"] + (0, 0.04, 0)
    (tmp_path / "h.yaml").write_text(f"walkon: 1\njoints: {{l_knee: {(100 * knee).tolist()}}}\n")
    assert main(["rig", "scan.stl", "--hints", "h.yaml", "-o", "a.glb", "-o", "rigs/a.yaml", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["joints"]["l_knee"] == pytest.approx(knee, abs=0.003)
    assert found["confidence"] > 0.8
    assert walkon.Puppet.load("rigs/a.yaml").lint() == []
    assert main(["rig", "--lint", "a.glb"]) == 0
    with pytest.raises(InputError, match="far from the mesh"):
        rig_figure(read_figure("scan.stl"), Overrides(), {"l_knee": np.array([0, 5000.0, 0])})


def test_lint_finds_a_spine_along_the_back_a_high_collarbone_and_stray_weights(tmp_path):
    figure = rigged(tmp_path / "a.ply", *human_mesh(45)[:2]).figure
    names, places = figure.skeleton.names, figure.skeleton.rest_positions()
    moved, (part,) = places.copy(), figure.skin.parts
    moved[names.index("vl3"), 2] -= 0.07
    moved[names.index("l_sternoclavicular"), 1] += 0.04
    offsets = moved - np.vstack([np.zeros(3), moved[figure.skeleton.parents[1:]]])
    bind = figure.skin.inverse_bind.copy()
    bind[:, :3, 3] = -moved
    joints = np.where(part.joints == names.index("r_elbow"), names.index("r_hip"), part.joints)
    skin = replace(figure.skin, parts=(replace(part, joints=joints),), inverse_bind=bind)
    notes = "\n".join(
        lint_character(recognise(replace(figure, skeleton=replace(figure.skeleton, offsets=offsets), skin=skin)))
    )
    assert all(
        words in notes for words in ("vl3: it lies", "from the back", "starts above the shoulder", "follow a leg")
    )
