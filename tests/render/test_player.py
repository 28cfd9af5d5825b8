"""The web page, played in Chromium. Its software renderer is slow, so the pictures are small."""

import io
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

import walkon
from formats.arms import Arm, data_uri, picture
from formats.outside_tools import chromium, lacking
from formats.puppet import make_take, world_matrices
from render.shapes import GREEN, RED, equipped, paving, showing
from walkon.body.hanim import JOINTS
from walkon.errors import InputError
from walkon.formats.gltf.reader import read_gltf
from walkon.formats.registry import check_outputs
from walkon.motion.showing import take_of
from walkon.motion.take import Take
from walkon.render import player
from walkon.render.director import plan_cameras
from walkon.render.stills import still

QUIET = ["--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update"]
MARKUP = "</script><!--<img src=x> $& @take@"
PEOPLE = ("ana", f"Zoë.佐藤[1] {MARKUP}")
EVENTS = (
    {"t": 0.0, "person": "ana", "event": "block_start", "block": "bml1"},
    {"t": 0.2, "person": "ana", "event": "foot_strike", "side": "left"},
    {"t": 1.0, "person": "ana", "event": "warning", "block": "bml1", "behavior": "b", "type": "X", "message": MARKUP},
)


@pytest.fixture(scope="module")
def built():
    try:
        player.require_bundle()
    except InputError:
        lacking("the web player, which is built when walkon is installed")


@pytest.fixture(scope="module")
def browser(built):
    executable = chromium()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=[*QUIET, "--enable-unsafe-swiftshader"])


@pytest.fixture(scope="module")
def take():
    return make_take(PEOPLE, frames=61, events=EVENTS, thing=MARKUP)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a take's page, and afterwards holds it to making no request and no error."""

    @contextmanager
    def open_page(take, size=(760, 400), motion="reduce"):
        path = tmp_path / "take.html"
        player.write_html(take, path)
        viewport = {"width": size[0], "height": size[1]}
        with browser.new_page(viewport=viewport, reduced_motion=motion, offline=True) as page:
            requests, errors = [], []
            page.on("request", lambda request: requests.append(request.url))
            page.on("pageerror", lambda error: errors.append(error))
            page.on("console", lambda message: message.type == "error" and errors.append(message.text))
            page.goto(path.as_uri())
            page.wait_for_function("() => window.walkonPlayer?.framesDrawn > 0", timeout=120_000)
            yield page
        assert requests == [path.as_uri()]
        assert errors == []

    return open_page


def state(page, name):
    return np.array(page.evaluate(f"() => walkonPlayer.{name}"))


def figure(page):
    """Rows and columns of the view, as shares of it, that show the red puppets."""
    pixels = np.asarray(Image.open(io.BytesIO(page.locator("canvas").screenshot())).convert("RGB"), dtype=int)
    return np.argwhere(pixels[..., 0] - pixels[..., 2] > 90) / pixels.shape[:2]


def test_the_page_plays_by_itself_to_the_end_with_no_request(opened, take):
    with opened(take, motion="no-preference") as page:
        page.wait_for_function("() => walkonPlayer.playback.time > 0")
        page.get_by_role("button", name="Loop").click()
        page.get_by_label("Speed").select_option("4")
        page.wait_for_function("() => !walkonPlayer.playback.playing")
        assert state(page, "playback.time") == take.seconds
        assert state(page, "playback.speed") == 4


def test_scrubbing_puts_joints_and_faces_where_the_take_has_them(opened, take):
    with opened(take) as page:
        for frame in (60, 17, 0):
            page.get_by_label("Time").fill(str(frame))
            for index, actor in enumerate(take.actors):
                expected = world_matrices(actor.body.skeleton, actor.clip.root[frame], actor.clip.rotations[frame])
                found = state(page, f"cast.people[{index}].jointPosition('l_radiocarpal').toArray()")
                np.testing.assert_allclose(found, expected[JOINTS.index("l_radiocarpal"), :3, 3], atol=1e-4)
            jaw = state(page, "cast.object.getObjectByName('ana_skin').morphTargetInfluences")
            np.testing.assert_allclose(jaw, [take.actors[0].clip.face[frame].max()], atol=1e-5)


@pytest.mark.parametrize("size", [(760, 400), (320, 560)], ids=["desk", "phone"])
def test_people_and_controls_fit_the_screen(opened, take, size):
    with opened(take, size) as page:
        for frame in (0, 60):
            page.get_by_label("Time").fill(str(frame))
            shown = figure(page)
            assert 0.02 < shown.min() < shown.max() < 0.98
            assert np.ptp(shown, axis=0).max() > 0.2
        for control in page.locator("#bar button:not(#sound), #bar select, #bar input").all():
            expect(control).to_be_in_viewport(ratio=0.99)


def test_the_camera_goes_along_with_a_followed_person(opened, take):
    with opened(take) as page:
        page.get_by_label("Camera").select_option(label=f"Follow {PEOPLE[1]}")
        page.get_by_label("Time").fill("30")
        np.testing.assert_allclose(
            state(page, "camera.target.toArray()")[::2], take.actors[1].clip.root[30, ::2], atol=0.1
        )


def test_the_keyboard_and_the_mouse_work_it(opened, take):
    with opened(take) as page:
        assert not state(page, "playback.playing"), "the viewer asked for less motion"
        page.keyboard.press("Tab")
        for key in "...,":
            page.keyboard.press(key)
        expect(page.get_by_label("Time")).to_have_attribute("aria-valuetext", "0.07 of 2.00 seconds")
        before = state(page, "camera.azimuth")
        page.keyboard.press("ArrowRight")
        nudged = state(page, "camera.azimuth")
        page.mouse.move(300, 200)
        page.mouse.down()
        page.mouse.move(340, 200)
        page.mouse.up()
        assert state(page, "camera.azimuth") < before < nudged
        page.keyboard.press("Space")
        expect(page.get_by_role("button", name="Pause")).to_be_visible(timeout=30_000)


def test_a_warning_leads_to_its_moment_and_its_text_stays_text(opened, take):
    with opened(take) as page:
        assert page.locator("#marks span").count() == 2
        page.get_by_role("button", name="1 warning").click()
        page.get_by_role("button", name="ana: warning").click()
        assert state(page, "playback.time") == 1
        assert page.get_by_role("status").text_content() == f"ana: warning: {MARKUP}"
        assert page.locator("#labels span").all_text_contents() == [*PEOPLE, MARKUP]
        assert page.locator("img").count() == 0


def test_equipment_moves_and_is_framed_and_a_place_is_shown_but_not_framed(opened):
    actor = equipped(RED)
    with opened(Take((actor,), (paving(-0.5, 200),))) as page:
        for frame in (0, 30):
            page.get_by_label("Time").fill(str(frame))
            wheel = state(page, "cast.object.getObjectByName('doll_wheel').position.toArray()")
            np.testing.assert_allclose(wheel, actor.gear[0].positions[frame], atol=1e-4)
            shown = figure(page)
            assert 0.02 < shown.min() < shown.max() < 0.98
            assert np.ptp(shown[:, 0]) > 0.25
        assert showing(Image.open(io.BytesIO(page.locator("canvas").screenshot())), GREEN).mean() > 0.4


def test_a_single_frame_is_shown(opened):
    with opened(make_take(frames=1), motion="no-preference") as page:
        assert len(figure(page)) > 100
        expect(page.get_by_role("button", name="Play")).to_be_disabled()


def written(take, path):
    player.write_html(take, path)
    return path.read_text(encoding="utf-8")


def test_a_browser_without_webgl_is_told_so(browser, take, tmp_path):
    with browser.new_page() as page:
        page.evaluate("() => { HTMLCanvasElement.prototype.getContext = () => null; }")
        page.set_content(written(take, tmp_path / "a.html"))
        expect(page.get_by_role("alert")).to_contain_text("no WebGL", timeout=30_000)


@pytest.mark.usefixtures("built")
def test_the_page_is_repeatable_and_carries_the_licence_of_three_js(take, tmp_path):
    page = written(take, tmp_path / "a.html")
    assert page == written(take, tmp_path / "b.html")
    assert "three.js authors" in page
    assert "Permission is hereby granted" in page


def test_without_the_player_only_html_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(player, "_BUNDLE", tmp_path / "absent")
    check_outputs([tmp_path / "a.glb"], 1)
    with pytest.raises(InputError, match="npm registry"):
        check_outputs([tmp_path / "a.html"], 1)


def test_a_lone_person_on_a_long_walk_is_followed_from_the_start(opened):
    with opened(make_take(frames=400)) as page:
        expect(page.get_by_label("Camera").locator(":checked")).to_have_text("Follow ana")


def test_a_textured_body_with_any_skeleton_shows(opened, tmp_path):
    arm = Arm()
    arm.paint(data_uri(picture([[(255, 0, 0), (0, 255, 0)]])), doubleSided=True)
    arm.key(1, "translation", [0, 1], [[0, 1, 0], [1, 1, 0]])
    read = read_gltf(arm.saved(tmp_path))
    with opened(take_of("arm", read.skeleton, read.skin, read.clips["bend"], own_names=True)) as page:
        view = Image.open(io.BytesIO(page.locator("canvas").screenshot()))
        assert min(showing(view, RED).sum(), showing(view, GREEN).sum()) > 500
        page.get_by_label("Time").fill("30")
        np.testing.assert_allclose(state(page, "cast.people[0].jointPosition('elbow').toArray()"), (1, 2, 0), atol=1e-5)


def test_effects_show_in_the_page_as_in_a_picture(opened):
    scene = walkon.Scene()
    scene.add_effect("flag", "flag", at=(-1.5, 1.5, 0), spacing=0.1, colors=["#ff0000"])
    scene.add_effect("jet", "water", at=(1, 0), rate=200, colors=["#ff0000"], size=0.03)
    take = scene.run(1, 10)._take
    with opened(take) as page:
        before = figure(page)
        page.get_by_label("Time").fill("10")
        page.evaluate("() => walkonPlayer.draw()")
        assert (before[:, 1] > 0.56).sum() < 50 < (figure(page)[:, 1] > 0.56).sum()
    pixels = np.asarray(still(take, -1, size=(380, 200), view=plan_cameras(take, 1.9)[0]), int)
    red = pixels[..., 0] - pixels[..., 2] > 90
    assert min(red[:, :170].sum(), red[:, 210:].sum()) > 100
