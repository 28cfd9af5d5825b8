import numpy as np
import pytest
from scipy.spatial import KDTree

import walkon
from walkon.examples.catalogue import FILES
from walkon.motion.showing import posed
from walkon.motion.skinning import pack_skin, pose_skin


def test_the_tablecloth_comes_to_rest_on_its_table_with_little_stretch():
    scene = walkon.load(FILES["tablecloth"])
    scene.step(6.0)
    cloth = scene.effects["cloth"]
    assert cloth.measures["stretch"] < 0.02
    assert cloth.measures["speed"] < 0.01
    x, y, z = cloth.points.T
    np.testing.assert_allclose(y[(abs(x) < 0.5) & (abs(z) < 0.25)], 0.758, atol=0.005)
    assert y.min() < 0.55


def test_a_flag_flies_in_the_wind_and_hangs_without_it():
    scene = walkon.Scene()
    flying = scene.add_effect("flying", "flag", at=(0, 3, 0), spacing=0.08)
    hanging = scene.add_effect("hanging", "flag", at=(0, 3, 0), spacing=0.08, wind=(0, 0, 0.1), turbulence=0, drag=1)
    scene.step(5.0)
    assert flying.points[:, 0].max() > 1.0 > 0.6 > hanging.points[:, 0].max()


def test_a_cloth_that_falls_in_a_heap_does_not_pass_through_itself():
    scene = walkon.Scene()
    scene.add_thing("post", (0, 0), shape="ball", size=0.2)
    cloth = scene.add_effect("cloth", "cloth", at=(0, 0.4, 0), size=0.7, wind=(3, 0, 0), stiffness=0, friction=2)
    scene.step(3.0)
    assert KDTree(cloth.points).query(cloth.points, 2)[0][:, 1].min() > 0.025


def test_a_skirt_stays_outside_the_skin_of_somebody_who_walks():
    scene = walkon.Scene()
    scene.add_person("ana").do('<locomotion target="0 40"/>')
    scene.add_effect("skirt", "skirt", person="ana")
    take = scene.run(20, 5)._take
    (actor,), (skirt,) = take.actors, take.effects
    skin, ever = pack_skin(actor.body.skin()), np.zeros(skirt.states.shape[1], bool)
    for frame, points in enumerate(skirt.states):
        places, turns = posed(actor.body.skeleton, actor.clip, slice(frame, frame + 1))
        vertices, normals = pose_skin(skin, places[0] - skirt.origin, turns[0], actor.clip.face[frame])
        nearest = KDTree(vertices, balanced_tree=False).query(points, 4)[1]
        ever |= np.einsum("vki,vki->vk", vertices[nearest] - points[:, None], normals[nearest]).min(axis=1) > 0.005
    assert ever.mean() < 0.005
    assert np.ptp(points[:, 1]) > 0.45
    assert points[:, 2].mean() > 15


def test_a_biceps_bulges_as_the_elbow_bends_and_flesh_jiggles_only_in_motion():
    def performed(bml):
        scene = walkon.Scene()
        scene.add_person("ana").do(bml)
        flesh = scene.add_effect("flesh", "flesh", person="ana")
        return scene.run(3, 10)._take.actors[0], flesh.measures["jiggle"]

    (waving, still), (_, walking) = performed('<gesture lexeme="WAVE"/>'), performed('<locomotion target="0 9"/>')
    assert waving.clip.shapes["r_biceps"].max() > 0.6 > 0.3 > waving.clip.shapes["l_biceps"].max()
    assert any("r_biceps" in part.morphs for part in waving.body.skin().parts)
    assert np.abs(waving.clip.shapes["belly_y"]).max() < 0.05
    assert 0.002 < walking < 0.02
    assert still < 0.02


def test_pressure_holds_a_curtain_out_against_its_weight_and_fills_a_sail():
    scene, sheet = walkon.Scene(), {"at": (0, 3, 0), "size": 1, "spacing": 0.1, "drag": 2}
    curtains = {
        (pressure, weight): scene.add_effect(
            f"c{weight}", "cloth", pinned="top", pressure=pressure, weight=weight, **sheet
        )
        for pressure, weight in ((5, 1), (-5, 2), (0, 3))
    }
    sail = scene.add_effect("sail", "cloth", pinned="edges", pressure=20, stretch=0.5, **sheet)
    scene.step(8.0)
    for (pressure, weight), curtain in curtains.items():
        way = curtain.points.mean(axis=0) - (0.5, 3, 0)
        assert way[2] / np.linalg.norm(way) == pytest.approx(pressure / (9.81 * weight), abs=0.02)
    assert sail.points[60, 2] > 0.15 > 0.01 > np.abs(sail.points[::11, 2]).max()
    with pytest.raises(walkon.InputError, match=r"pressure.*-25 to 25"):
        scene.add_effect("burst", "cloth", pressure=1000)
