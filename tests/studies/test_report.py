"""A study's folder, read back as a browser, a spreadsheet, a map and a BIM tool would read it."""

import csv
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
import shapely
from bcf.bcfxml import load
from bcf.xml_parser import XmlParserSerializer
from hypothesis import given, strategies
from lxml import etree, html
from playwright.sync_api import expect, sync_playwright

from formats.outside_tools import WEB, chromium, lacking
from walkon.errors import InputError, WalkonError
from walkon.executor import Executor
from walkon.render.player import require_bundle
from walkon.studies.codes.code import read_code
from walkon.studies.file import read_study
from walkon.studies.report import spreadsheets, writing
from walkon.studies.report.markup import tag
from walkon.studies.report.writing import check_folder, write_report
from walkon.studies.results import Density, Escape, Evacuation, InCrowd, Refuge, Unknown, Variant
from walkon.studies.running import carried_out

DOOR = '=1+1;@x</script><img src=x onerror="alert(1)"> & Zoë'
JOURNEY, PERSON = "-2+3 <b>佐藤</b> @take@", "rui"
GLOBAL_ID = "2O2Fr$t4X7Zf8NOew3FLOH"
SHOP = {
    "floors": [
        {"id": "street", "outline": [[0, 0], [10, 0], [10, 4], [0, 4]], "level": 0},
        {"id": "shop", "outline": [[10, 0], [16, 0], [16, 4], [10, 4]], "level": 0.15},
    ],
    "walls": [{"id": "front", "from": [10, 0], "to": [10, 4], "thickness": 0.2}],
}
STREETS = """<osm version="0.6">
<node id="1" lat="52" lon="13"/><node id="2" lat="52" lon="13.0001"/><node id="3" lat="52" lon="13.0002"/>
<node id="4" lat="52.0005" lon="13.0001"/>
<way id="10"><nd ref="1"/><nd ref="2"/><tag k="highway" v="steps"/><tag k="step_count" v="6"/></way>
<way id="11"><nd ref="2"/><nd ref="3"/><tag k="highway" v="footway"/></way>
<way id="12"><nd ref="1"/><nd ref="4"/><nd ref="3"/><tag k="highway" v="footway"/><tag k="name" v="&lt;i&gt;Rua"/></way>
</osm>"""


def studied(folder, place, start, goal):
    people = [{"id": "ana"}, {"id": PERSON, "aid": "wheelchair"}]
    study = {"walkon": 1, "place": place, "journeys": [{"id": JOURNEY, "from": start, "to": goal}], "people": people}
    (folder / "study.yaml").write_text(json.dumps(study))
    with Executor(jobs=1) as executor:
        return carried_out(read_study(folder / "study.yaml"), executor)


def shop_with(folder, door):
    return studied(
        folder, SHOP | {"doors": [{"id": door, "wall": "front", "at": [10, 2], "width": 0.65}]}, [1, 2], [14, 2]
    )


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return shop_with(tmp_path_factory.mktemp("shop"), DOOR)


@pytest.fixture(scope="module")
def streets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("streets")
    (folder / "map.osm").write_text(STREETS)
    return studied(folder, "map.osm", {"node": 1}, {"node": 3})


@pytest.fixture(scope="module")
def everything(shop):
    """The shop, with made-up findings for the sections that it lacks."""
    density = (Density(0.0, (6.0, 0.0), 1.0, np.array([[0.0, 0.3, 0.3], [0.0, 0.0, 2.5]])),)
    leaving = Evacuation((Escape(PERSON, "up", "blocked", None, ()),), (Refuge("up", (PERSON,), 2, 2.52),), 9, 40, 65)
    rows = (replace(shop.journeys[0], crowd=InCrowd(5, 1, 3.0, 8.0, 1.0, 2.0, 0.0, 0.0)), shop.journeys[1])
    unknown = Unknown("width", DOOR, (10.0, 0.15, 2.0), "clear width", None, "missing", 0.7, (PERSON,), (JOURNEY,))
    variant = Variant(DOOR, shop.adaptations[0].rows, shop.served, shop.site, leaving)
    more = {"survey": (unknown,), "variants": (variant,), "notes": (DOOR,), "failures": (DOOR,), "name": DOOR}
    return replace(shop, journeys=rows, density=density, evacuation=leaving, crowd=20, seeds=5, **more)


def page_of(results, folder, replays=False):
    write_report(results, folder, replays=replays)
    return html.fromstring((folder / "report.html").read_bytes())


def section(page, name):
    return " ".join(" ".join(page.get_element_by_id(name).getparent().itertext()).split())


def table_of(path, **dialect):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, **dialect))


def test_the_answer_comes_first_with_both_barriers_and_the_best_changes(shop, tmp_path):
    page = page_of(shop, tmp_path)
    assert page.findtext(".//h2") == "1 of 2 people cannot make the journey by themselves."
    answer = section(page, "answer")
    for words in ("50 %", "100 %", "(0.15 m)", "(0.65 m)", "Build a ramp", "Widen the door", "not met", "an audit"):
        assert words in answer
    barriers = section(page, "barriers")
    for words in ("needs 0.70 m; 50 mm short", "given by you", "(2010), 404.2.3", "x 10.00, z 2.00", "Option 1"):
        assert words in barriers
    assert [each.text for each in page.xpath("//*[@id='changes']/..//figcaption")][:2] == ["Before", "After"]


def test_the_answer_says_what_the_best_changes_leave(shop, tmp_path):
    step = tuple(each for each in shop.journeys[1].barriers if each.kind == "step")
    door_alone = replace(shop.adaptations[0], rows=(shop.journeys[0], replace(shop.journeys[1], barriers=step)))
    assert "Left after that 1. Step at door" in section(
        page_of(replace(shop, adaptations=(door_alone,)), tmp_path), "answer"
    )
    assert "Left after that" not in section(page_of(shop, tmp_path), "answer")


def test_a_mark_is_where_its_barrier_is_on_the_route(shop, tmp_path):
    (plan,) = page_of(shop, tmp_path).xpath("//*[@id='barriers']/..//figure//svg")
    start = np.array(plan.find("path[@class='start']").get("d")[1:].partition("l")[0].split(), float)
    marks = [(float(each.get("cx")), float(each.get("cy"))) for each in plan.iter("circle")]
    assert len(marks) == 4  # for a wide screen and for a phone
    assert np.abs(marks - start - (900.0, 0.0)).max() < 15.0  # centimetres


def test_a_map_shows_the_detour_and_what_to_measure(streets, tmp_path):
    page = page_of(streets, tmp_path)
    assert "out of their way" in page.findtext(".//h2")
    assert page.xpath("//figure//path[@class='detour']")
    assert all(words in section(page, "barriers") for words in ("OSM way 10", "by <i>Rua", "© OpenStreetMap"))
    assert all(words in section(page, "survey") for words in ("OSM way 12", "Clear width: at least 0.70 m"))


def test_crowds_evacuation_and_variants_have_their_sections(everything, tmp_path):
    page = page_of(everything, tmp_path)
    assert "3 s 8 s 1 s 2 s 0 s 0 s 1 of 5" in section(page, "crowds")
    assert all(words in section(page, "evacuation") for words in ("2 places, 2.5 m²", "1 min 05 s"))
    assert "100 % of journeys are made without help, against 50 %" in section(page, "variants")
    (densest,) = page.xpath("//figure[contains(figcaption, '2.50 people')]//svg")
    assert "x 8.50, z 1.50" in densest.get("aria-label")
    assert [each.get("class") for each in densest.findall("path")] == ["heat-2", "heat-5"]


def test_a_rule_that_was_not_checked_is_marked_wherever_it_is_cited(shop, tmp_path):
    rows = tuple(replace(r, findings=tuple(replace(f, checked=False) for f in r.findings)) for r in shop.journeys)
    page = page_of(replace(shop, journeys=rows, rules=read_code("iso-21542")), tmp_path / "not")
    assert all("not checked against its text" in section(page, name).lower() for name in ("barriers", "code"))
    assert "not checked against its text" not in section(page_of(shop, tmp_path / "checked"), "barriers").lower()


def test_names_stay_text_in_the_page_and_every_link_leads_somewhere(everything, tmp_path):
    page = page_of(everything, tmp_path)
    assert not page.xpath("//img | //*[@onerror] | //b[. = '佐藤']")
    assert len(page.xpath("//script")) == 1
    assert DOOR in section(page, "barriers")
    assert JOURNEY in section(page, "journeys")
    ids = page.xpath("//@id")
    assert len(ids) == len(set(ids))
    for target in page.xpath("//a/@href | //use/@href"):
        assert target[1:] in ids if target.startswith("#") else (tmp_path / target).is_file()


@given(strategies.text(strategies.characters()))
def test_any_text_makes_one_element_that_xml_can_hold(text):
    element = etree.fromstring(tag("a", text, title=text).encode())
    assert (len(element), element.keys()) == (0, ["title"])


@given(strategies.text("=+-@\uff1d;,\"' \t\r\nab"))
def test_no_text_makes_a_formula_whichever_separator_is_expected(text):
    lines = spreadsheets._table("a b", [(text, "b")]).decode("utf-8-sig").splitlines()
    cells = [cell for each in ",;" for row in csv.reader(lines, delimiter=each) for cell in row]
    assert not any(cell.strip().startswith(tuple("=+-@\uff1d")) for cell in cells)


def test_the_tables_hold_names_as_text_and_figures_as_numbers(everything, tmp_path):
    write_report(everything, tmp_path, replays=False)
    for path in tmp_path.glob("*.csv"):
        titles, *rows = table_of(path, quoting=csv.QUOTE_NONNUMERIC)
        assert {len(row) for row in rows} == {len(titles)}
        assert not any(isinstance(cell, str) and cell.startswith(tuple("=+-@")) for row in rows for cell in row)
    titles, *rows = table_of(tmp_path / "barriers.csv", quoting=csv.QUOTE_NONNUMERIC)
    (door,) = (row for each in rows if (row := dict(zip(titles, each, strict=True)))["kind"] == "width")
    assert [door[key] for key in ("measured", "required", "margin", "x", "y")] == [0.65, 0.7, -0.05, 10.0, 2.0]
    assert door["element"].replace("'", "") == DOOR


def test_features_of_a_map_are_in_longitude_and_latitude(streets, tmp_path):
    write_report(streets, tmp_path, replays=False)
    features = json.loads((tmp_path / "findings.geojson").read_text())["features"]
    shapes = {
        (f["properties"]["layer"], f["properties"].get("person")): shapely.geometry.shape(f["geometry"])
        for f in features
    }
    assert shapes["barrier", None].distance(shapely.LineString([(13, 52), (13.0001, 52)])) < 1e-6
    assert shapes["route", PERSON].distance(shapely.Point(13.0001, 52.0005)) < 1e-6
    assert shapes["route", "ana"].bounds == pytest.approx((13, 52, 13.0002, 52), abs=1e-6)


def test_a_bcf_library_reads_the_topics_and_finds_the_door_in_view(tmp_path):
    results = shop_with(tmp_path, GLOBAL_ID)
    write_report(replace(results, site=replace(results.site, format="IFC4")), tmp_path, replays=False)
    opened = load(tmp_path / "findings.bcf")
    topics = opened.topics.values()
    assert sorted(each.topic.labels[0] for each in topics) == ["Adaptation"] * 2 + ["Barrier"] * 2 + ["Code"] * 2
    (door,) = (each for each in topics if "Narrow door" in each.topic.title)
    (view,) = (each.visualization_info for each in door.viewpoints.values())
    assert [each.ifc_guid for each in view.components.selection.component] == [GLOBAL_ID]
    camera = view.perspective_camera
    eye, sight = (np.array([each.x, each.y, each.z]) for each in (camera.camera_view_point, camera.camera_direction))
    assert np.linalg.norm(np.cross((10.0, -2.0, 0.75) - eye, sight)) < 0.01  # IFC has Z up
    assert eye[0] < 10.0
    # The library's classes are generated from the schema, and write elements in its order.
    with zipfile.ZipFile(tmp_path / "findings.bcf") as archive:
        for name, read in (("markup.bcf", door.markup), ("viewpoint.bcfv", view)):
            ours, theirs = archive.read(f"{door.guid}/{name}"), XmlParserSerializer().serialize(read).encode()
            assert [e.tag for e in etree.fromstring(ours).iter()] == [e.tag for e in etree.fromstring(theirs).iter()]


def test_a_failed_replay_leaves_the_report(shop, tmp_path, monkeypatch):
    monkeypatch.setattr("walkon.scene.replays.replay", lambda *_: 1 / 0)
    barriers = section(page_of(shop, tmp_path, replays=True), "barriers")
    assert "failed to replay this, which changes no verdict: division by zero" in barriers
    assert "50 mm short" in barriers


def test_a_folder_is_replaced_whole_or_not_at_all(shop, streets, tmp_path, monkeypatch):
    write_report(streets, tmp_path, replays=False)
    write_report(shop, tmp_path, replays=False)
    assert len(table_of(tmp_path / "survey.csv")) == 1
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}

    def full(path, content):
        if content.lower().startswith(b"<!doctype html"):
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(writing.Path, "write_bytes", full)
    with pytest.raises(WalkonError, match=r"report\.html: cannot be written: no space"):
        write_report(streets, tmp_path, replays=False)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    with pytest.raises(InputError, match="is not a folder"):
        check_folder(tmp_path / "results.json")


def test_in_chromium_it_is_accessible_fits_a_phone_and_plays_a_replay_with_no_request(everything, tmp_path):
    if not (axe := WEB / "node_modules" / "axe-core" / "axe.min.js").is_file():
        lacking("axe-core: npm ci --prefix web")
    try:
        require_bundle()
    except InputError:
        lacking("the web player, which is built when walkon is installed")
    write_report(everything, tmp_path)
    arguments = ["--disable-background-networking", "--disable-component-update", "--enable-unsafe-swiftshader"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=arguments)
        page, requests, errors = browser.new_page(offline=True, reduced_motion="reduce"), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.goto(address := (tmp_path / "report.html").as_uri())
        page.evaluate("() => dispatchEvent(new Event('beforeprint'))")
        expect(page.locator("details:not([open])")).to_have_count(0)
        page.evaluate(axe.read_text(encoding="utf-8"))
        for width in (1100, 360):
            page.set_viewport_size({"width": width, "height": 400})
            assert page.evaluate("async () => (await axe.run({ preload: false })).violations") == []
            assert page.evaluate("() => document.documentElement.scrollWidth") <= width
        page.get_by_role("button", name="Play the replay of barrier 1").click()
        player = page.locator("iframe").element_handle().content_frame()
        expect(player.get_by_label(f"3D view of {PERSON}")).to_be_visible(timeout=120_000)
    assert (requests, errors) == ([address], [])
