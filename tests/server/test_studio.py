"""The studio in Chromium. Its software renderer is slow, so the picture is small, and paused but for a frame at a time.

The tests share one world and one page, and each leaves them fit for any other.
"""

import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect as patiently
from playwright.sync_api import sync_playwright
from pygltflib import GLTF2

from formats.outside_tools import WEB, chromium, lacking
from measuring.served import PATIENCE, served, until
from walkon import Puppet
from walkon.body.hanim import JOINTS
from walkon.server.studio.page import BUNDLE

FLAGS = [
    *("--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update"),
    *("--enable-unsafe-swiftshader", "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"),
]
DESK, PHONE = {"width": 840, "height": 500}, {"width": 320, "height": 560}
TOKEN = "a-long-secret"
MARKUP = '<img src=x> & "Zoë"'
SCENE = """
walkon: 1
people: [{id: ana, body: {top_color: "#e01010", hair: crop}}]
effects:
  - {id: rope, kind: chain, from: [3, 1, 3], to: [4, 1, 3], links: 4}
  - {id: drops, kind: water, at: [4, 4], rate: 5}
"""
A_FRAME = """() => new Promise((resolve) => {
  const { view } = walkonStudio;
  view.addEventListener("drawn", () => resolve((view.paused = true)), { once: true });
  view.paused = false;
})"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    if not BUNDLE.is_file():
        lacking("the studio, which is built when walkon is installed")
    with served(tmp_path_factory.mktemp("studio"), SCENE, TOKEN) as made:
        yield made


@pytest.fixture(scope="module")
def browser(server):
    executable = chromium()
    with sync_playwright() as playwright:
        patiently.set_options(timeout=1000 * PATIENCE)
        yield playwright.chromium.launch(executable_path=executable, args=FLAGS)
        patiently.set_options(timeout=None)


def opened(browser, address, size, faults):
    page = browser.new_page(viewport=size, reduced_motion="reduce")
    page.set_default_timeout(1000 * PATIENCE)
    page.on("pageerror", lambda error: faults.append(error.stack))
    # Chromium reports a refused request by itself.
    ours = re.compile("(?!Failed to load resource|WebSocket connection)")
    page.on("console", lambda said: said.type == "error" and ours.match(said.text) and faults.append(said.text))
    page.goto(address)
    return page


def wait_for(page, condition):
    page.wait_for_function(f"() => {{ const {{ session, view }} = walkonStudio; return {condition}; }}", polling=100)


def value(page, expression):
    return page.evaluate(f"() => {{ const {{ session, view, marks, sayings }} = walkonStudio; return {expression}; }}")


@pytest.fixture(scope="module")
def faults():
    return []


@pytest.fixture(scope="module")
def host(browser, server, faults):
    """It gets in by typing the token."""
    page = opened(browser, server.url, DESK, faults)
    page.get_by_label("Token").fill(TOKEN)
    page.keyboard.press("Enter")
    wait_for(page, "view.framesDrawn > 0 && !view.troupe.loading && session.options")
    return page


@pytest.fixture
def page(host, server, faults):
    host.get_by_label("Person", exact=True).select_option("ana")
    host.get_by_role("tab", name="People").click()
    yield host
    with server.client(TOKEN) as client:
        client.request("interrupt", person="ana")
    until(lambda: not ana(server)["blocks"])
    assert faults == []


def ana(server):
    return server.get("/api/people/ana", Authorization=f"Bearer {TOKEN}")


def red_column(page):
    """The mean place of ana's top across the picture, from 0 to 1."""
    page.evaluate(A_FRAME)
    pixels = np.asarray(Image.open(io.BytesIO(page.screenshot(clip=page.locator("canvas").bounding_box()))), int)
    columns = np.nonzero((pixels[..., 0] > 120) & (pixels[..., 0] > 3 * pixels[..., 1]))[1]
    assert len(columns) > 30
    return columns.mean() / pixels.shape[1]


def test_typed_bml_is_checked_and_timed_and_moves_the_person(page, server):
    page.get_by_role("tab", name="Script").click()
    editor, (x, _, z) = page.get_by_label("BML script"), ana(server)["at"]
    editor.fill('<bml>\n<gaze target="anna"/>\n</bml>')
    patiently(page.locator("#findings")).to_contain_text("Error, line 2: nothing is called 'anna'.")
    assert page.locator("#mirror .error").inner_text() == '<gaze target="anna"/>'
    assert editor.get_attribute("aria-invalid") == "true"

    page.evaluate(A_FRAME)
    page.get_by_label("Camera").select_option("scene")
    before = red_column(page)
    editor.fill(f'<locomotion id="go" target="{x + 0.9} {z}"/>\n')
    editor.press_sequentially('<head id="nod" lexeme="NOD" stroke="1.25"/>')
    patiently(page.locator("#tracks li", has_text="nod").get_by_role("img")).to_have_accessible_name(
        re.compile(r"stroke 1\.25 s")
    )
    assert page.locator("#verdict").inner_text() == "No errors"
    assert ana(server)["at"][0] == x

    editor.press("Control+Enter")
    patiently(page.locator("#timeline-note")).to_have_text("as ana performed")
    assert red_column(page) > before + 0.05
    assert value(page, "view.chosen.root.x") == pytest.approx(x + 0.9, abs=0.1)

    # The page's skeleton is the engine's.
    page.evaluate(A_FRAME)
    shown = value(page, "view.chosen.joint('l_radiocarpal').toArray()")
    assert shown == pytest.approx(
        server.live.world.scene._frame.positions()[0, JOINTS.index("l_radiocarpal")], abs=0.08
    )


def knee_peaks(page):
    """Left and right, as a screen reader is told them."""
    said = page.get_by_role("img", name="Knee flexion").get_attribute("aria-label")
    return [int(angle) for angle in re.findall(r"to (-?\d+) degrees", said)]


def streamed_knee_peaks(client):
    """The same from the rotations of the stream, over more strides than a turn takes."""
    frames = [client.poses(PATIENCE)]
    while frames[-1].time < frames[0].time + 6.0 or len(frames) < 150:
        frames.append(client.poses(PATIENCE))
    knees = np.array([each.rotations[0, [JOINTS.index("l_knee"), JOINTS.index("r_knee")]] for each in frames])
    return np.degrees(2 * np.arccos(abs(knees[..., 3]))).max(axis=0)


def test_dragging_a_slider_changes_the_gait_in_mid_stride(page, server):
    page.get_by_role("tab", name="Abilities").click()
    page.get_by_role("button", name="Overlays").click()
    for name in ("Skeleton", "Centre of mass", "Footprints"):
        page.get_by_label(name).check()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Walk to and fro").click()
    until(lambda: min(knee_peaks(page), default=0) > 50)
    walk, slider = ana(server)["blocks"], page.get_by_role("slider", name="Arthrogenic")

    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    page.mouse.move(box["x"] + 8, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + 8 + 0.9 * (box["width"] - 16), box["y"] + box["height"] / 2, steps=4)
    page.mouse.up()
    assert slider.get_attribute("aria-valuetext") == "0.9, severe"
    until(lambda: knee_peaks(page)[0] < 25)
    assert knee_peaks(page)[1] > 35
    with server.client(TOKEN, poses=True) as client:
        left, right = streamed_knee_peaks(client)
        assert left < 30 < 40 < right
        assert walk[0] in ana(server)["blocks"]

        page.evaluate(A_FRAME)
        assert value(page, "marks.prints.count") >= 6
        assert value(page, "marks.rods.count") > len(JOINTS) - 2
        mass = value(page, "marks.dots.instanceMatrix.array[16 * (marks.dots.count - 2) + 13]")
        assert 0.52 < mass / ana(server)["height"] < 0.6

        # A change from elsewhere shows on the slider.
        client.request("condition", person="ana", impairments=["arthrogenic:left:0"], seconds=0)
        patiently(slider).to_have_value("0")
    page.get_by_role("button", name="Overlays").click()
    for name in ("Skeleton", "Centre of mass", "Footprints"):
        page.get_by_label(name).uncheck()
    page.keyboard.press("Escape")


def test_two_browsers_see_each_other_and_their_focus(page, browser, server, faults):
    def join(page, name):
        page.get_by_label("Your name").fill(name)
        page.keyboard.press("Enter")
        wait_for(page, "session.chosen === session.you.avatar")

    def row(page, name):
        return page.locator("#people li").filter(has=page.locator("b").get_by_text(name, exact=True))

    join(page, "Hal")
    with opened(browser, f"{server.url}/#key={server.live.users.invitation}", PHONE, faults) as guest:
        wait_for(guest, "session.options")
        assert "key" not in guest.url
        join(guest, MARKUP)
        guest.get_by_label("Your status").fill(f"{MARKUP}!")
        guest.keyboard.press("Enter")
        for own, target in ((guest, "Hal"), (page, "ana")):
            own.get_by_label("Target").fill(target)
            own.locator("#direct").get_by_role("button", name="Look").click()

        patiently(row(page, MARKUP)).to_contain_text(re.compile(r"guest \d\.\d m \w+.* Looking at you “<img src=x>"))
        patiently(row(guest, "Hal")).to_contain_text(re.compile(r"host \d\.\d m \w+.* Looking at ana"))
        for own, other, tag in ((page, MARKUP, f"{MARKUP} · {MARKUP}!"), (guest, "Hal", "Hal")):
            wait_for(own, "!view.troupe.loading")
            own.get_by_label("Camera").select_option("scene")
            own.evaluate(A_FRAME)
            assert own.locator("#labels").get_by_text(tag, exact=True).is_visible()
            assert own.evaluate("(id) => walkonStudio.view.troupe.figures.get(id).object.visible", other)
            assert value(own, "marks.rings.count") == 2
            eyes = own.evaluate("(id) => walkonStudio.view.troupe.figures.get(id).eyes.toArray()", other)
            dashes = np.reshape(value(own, "[...marks.sight.instanceMatrix.array]"), (-1, 16))[:, 12:15]
            assert np.linalg.norm(dashes[: value(own, "marks.sight.count")] - eyes, axis=1).min() < 0.2
            assert own.locator("main img").count() == 0

        guest.get_by_label("Person", exact=True).select_option("Hal")
        guest.get_by_role("tab", name="Abilities").click()
        assert guest.get_by_role("slider", name="Ataxic").is_disabled()
        assert guest.get_by_role("button", name="Record").is_hidden()

        # A lost connection comes back as the same user.
        guest.evaluate("""() => {
          const send = WebSocket.prototype.send;
          WebSocket.prototype.send = function () { WebSocket.prototype.send = send; this.close(); };
          walkonStudio.session.link.on("status", (status) => (window.states = [...(window.states ?? []), status]));
        }""")
        wait_for(guest, "window.states?.join() === 'lost,live'")
        assert value(guest, "session.you.avatar") == MARKUP
    with server.client(TOKEN) as client:
        for name in (MARKUP, "Hal"):
            client.request("remove_person", person=name)
    patiently(page.locator("#people li")).to_have_count(1)


def test_a_click_and_the_keys_direct_a_person_and_the_view_is_at_wheelchair_height(page, server):
    page.get_by_label("Camera").select_option("chair")
    page.evaluate(A_FRAME)
    assert value(page, "view.rig.lens.position.y") == pytest.approx(1.2, abs=0.03)
    assert not value(page, "view.chosen.object.visible")

    page.get_by_label("Camera").select_option("follow")
    page.evaluate(A_FRAME)
    goal = np.add(ana(server)["at"], (-0.6, 0, 0.2))
    x, y, _ = value(page, f"view.chosen.root.clone().fromArray({goal.tolist()}).project(view.rig.lens).toArray()")
    box = page.locator("canvas").bounding_box()
    page.get_by_role("radio", name="Walk").check()
    page.mouse.click(box["x"] + box["width"] * (1 + x) / 2, box["y"] + box["height"] * (1 - y) / 2)
    until(lambda: np.linalg.norm(ana(server)["at"] - goal) < 0.1)

    page.get_by_role("radio", name="Look").check()
    page.locator("canvas").focus()
    for key in ("s", "s", "s", "Enter"):
        page.keyboard.press(key)
    looked = until(lambda: ana(server)["looks_at"])
    assert float(looked.split()[1]) == 0


def test_speech_is_heard_with_moving_lips_and_commands_are_typed_and_spoken(page, server):
    page.evaluate("""() => {
      const { session } = walkonStudio, start = AudioBufferSourceNode.prototype.start;
      window.jaw = 0;
      AudioBufferSourceNode.prototype.start = function (when, offset) {
        const began = session.poses.time + when - this.context.currentTime - offset;
        window.played = { began, seconds: this.buffer.duration };
        start.call(this, when, offset);
      };
      session.link.on("sound", (sound) => (window.told = sound));
      const shape = session.faceShapes.indexOf("jawOpen");
      session.link.on("poses", () => (jaw = Math.max(jaw, session.poses.at(Infinity).face(0, shape))));
    }""")
    box = page.get_by_label("Command", exact=True)
    box.fill(
        "<speech><text>How are all of you, out there in the far and open world, on a day like this?</text></speech>"
    )
    box.press("Enter")
    patiently(page.locator("#subtitles")).to_contain_text("ana: ")
    wait_for(page, "window.played && jaw > 0.1")
    played, told = value(page, "[played, told]")
    assert played["began"] == pytest.approx(told["start"], abs=0.25)  # The sound card's delay is allowed for.
    assert played["seconds"] == pytest.approx(told["end"] - told["start"], abs=0.1)
    box.press("ArrowUp")
    assert box.input_value().startswith("<speech>")
    box.fill("dance the tango")
    box.press("Enter")
    patiently(page.locator("#log .trouble").last).to_contain_text("dance")

    # Chromium's stand-in for a microphone only beeps.
    microphone = page.get_by_role("button", name="Speak a command")
    microphone.click()
    patiently(microphone).to_have_attribute("aria-pressed", "true")
    page.wait_for_timeout(1000)
    microphone.click()
    patiently(page.locator("#log")).to_contain_text("No command was heard.")


def test_files_go_in_and_come_out(page):
    def downloaded(button):
        with page.expect_download() as download:
            button.click()
        return download.value.path().read_bytes()

    page.get_by_role("button", name="Record").click()
    page.get_by_role("button", name="Stop recording").click()
    page.get_by_role("button", name="Download").click()
    assert GLTF2.load_from_bytes(downloaded(page.get_by_role("button", name=".glb"))).animations
    assert b"id: ana" in downloaded(page.get_by_role("button", name="Save scene"))

    def drop(name, data):
        files = """([name, bytes]) => {
          const all = new DataTransfer();
          all.items.add(new File([new Uint8Array(bytes)], name));
          return all;
        }"""
        page.dispatch_event("canvas", "drop", {"dataTransfer": page.evaluate_handle(files, [name, list(data)])})

    drop("broken.bvh", b"HIERARCHY\nROOT")
    patiently(page.locator("#log .trouble").last).to_contain_text("broken.bvh")
    drop("NOD.BML", '<head id="é" lexeme="NOD"/>'.encode("utf-16"))
    patiently(page.get_by_label("BML script")).to_have_value('<head id="é" lexeme="NOD"/>')


def test_axe_finds_nothing_serious_and_the_page_fits(page):
    if not (axe := WEB / "node_modules" / "axe-core" / "axe.min.js").is_file():
        lacking("axe-core: npm ci --prefix web")
    page.evaluate(axe.read_text(encoding="utf-8"))
    for size in (PHONE, DESK):
        page.set_viewport_size(size)
        page.get_by_role("tab", name="People").click()
        for panel in ("Script", "Abilities", "People"):
            page.keyboard.press("ArrowRight")
            assert page.get_by_role("tabpanel", name=panel).locator(".side").is_visible()
            assert page.evaluate("() => document.documentElement.scrollWidth") == size["width"]
            found = page.evaluate("async () => (await axe.run({ resultTypes: ['violations'] })).violations")
            assert [(each["id"], each["impact"], each["nodes"][0]["html"]) for each in found] == []


def test_an_animator_drags_a_control_sets_keys_and_sees_weights(browser, server, faults, tmp_path):
    page = opened(browser, f"{server.url}/animate?person=ana#key={TOKEN}", DESK, faults)

    def control(name):
        return page.evaluate(f"walkonPuppetry.puppet.state.controls.{name}.at")

    page.wait_for_function("() => Boolean(window.walkonPuppetry || message.textContent)", polling=100)
    assert page.locator("#message").text_content() == ""

    page.get_by_role("button", name="Set key").click()
    page.get_by_label("s", exact=True).fill("1")
    page.keyboard.press("Tab")
    page.get_by_label("Control", exact=True).select_option("l_arm")
    page.get_by_role("button", name="Match to IK").click()
    page.get_by_label("Control", exact=True).select_option("l_hand_ik")
    page.wait_for_function("() => walkonPuppetry.puppet.state.controls.l_hand_ik.visible", polling=100)
    before, box = control("l_hand_ik"), page.locator("canvas").bounding_box()
    x, y, _ = page.evaluate(
        "(at) => [...walkonPuppetry.camera.target.clone().fromArray(at).project(walkonPuppetry.camera.lens)]", before
    )
    x, y = box["x"] + box["width"] * (1 + x) / 2, box["y"] + box["height"] * (1 - y) / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 30, y - 90)
    page.mouse.up()
    page.get_by_role("button", name="Set key").click()
    patiently(page.get_by_role("button", name="1 s")).to_be_visible()
    assert control("l_hand_ik")[1] > before[1] + 0.3

    with page.expect_download() as download:
        page.get_by_role("button", name="Save keys").click()
    download.value.save_as(tmp_path / "keys.yaml")
    puppet = Puppet.load(tmp_path / "keys.yaml")
    puppet.seek(1)
    assert puppet.get("l_hand_ik.ty") > 0.3

    page.get_by_label("Weights").select_option("l_hip")
    red, green, blue = np.array(Image.open(io.BytesIO(page.locator("canvas").screenshot())).convert("RGB"), int).T
    assert ((blue > red + 40) & (blue > green + 40)).sum() > 3000
    if (axe := WEB / "node_modules" / "axe-core" / "axe.min.js").is_file():
        page.evaluate(axe.read_text(encoding="utf-8"))
        assert page.evaluate("async () => (await axe.run()).violations.map(({ id }) => id)") == []
    page.close()
    assert faults == []


def test_effects_are_streamed_to_the_page(page):
    page.evaluate(A_FRAME)
    rope = np.reshape(
        value(page, "[...view.troupe.effects[0].effect.object.geometry.attributes.position.array]"), (-1, 3)
    )
    assert rope[:, 0].max() == pytest.approx(1, abs=0.02)
    assert -0.4 < rope[:, 1].min() < -0.2
