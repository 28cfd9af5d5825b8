"""Every parser that walkon has of its own, by the suffix of its seeds and findings."""

import shutil
from pathlib import Path
from pkgutil import resolve_name

HERE = Path(__file__).parent
SEEDS, FINDINGS, STORED = HERE / "seeds", HERE / "findings", HERE.parent / "stored" / "1"


def _call(name, *more):
    return lambda path: resolve_name(f"walkon.{name}")(path, *more)


def _stored(path):
    from walkon.cli.stored import format_of, notes_on
    from walkon.scene.file import SceneFile

    return SceneFile(path).build() if (format := format_of(path)) == "scene" else notes_on(path, format)


def _commands(path):
    from contextlib import suppress

    import walkon
    from walkon.agents.console import Console
    from walkon.text import read_text

    scene = walkon.Scene()
    scene.add_thing("cup", (0.2, 1, 0.4), shape="cup")
    scene.add_person("ana", voice="silent")
    console = Console(scene)
    for line in read_text(path).split("\n")[:8]:
        with suppress(walkon.InputError):
            console.command(line)


_FIGURES = ("bvh", "asf", "amc", "sk", "skm", "x3d", "wrl", "gltf", "glb", "dae", "obj", "ply", "stl")
PARSERS = {
    **dict.fromkeys(("scene.yaml", "study.yaml", "data.yaml"), _stored),
    **dict.fromkeys(("bml", "fml"), _call("behavior.reader:load_script")),
    **dict.fromkeys(_FIGURES, _call("formats.reading:read_figure")),
    "osm": _call("formats.places.osm:read_osm", {}),
    "geojson": _call("formats.places.geojson:read_geojson", {}),
    "wkt": _call("formats.places.wkt:read_wkt", {}),
    "trc": _call("formats.trc:read_trc"),
    "mot": _call("formats.mot:read_mot"),
    "gait.csv": _call("formats.gait_csv:read_gait_csv"),
    "log.csv": _call("formats.sailing_log:read_log", 8.0),
    "commands": _commands,
}


def parse(kind, data, folder):
    """Beside the files that it may name."""
    if not (folder / "place.yaml").exists():
        for companion in (*STORED.glob("*.yaml"), STORED / "script.bml", SEEDS / "leg.asf", SEEDS / "leg.sk"):
            shutil.copy(companion, folder)
    (path := folder / f"tried.{kind}").write_bytes(data)
    return PARSERS[kind](path)


def seeds_of(kind):
    stored = {"scene.yaml": ["scene.yaml"], "study.yaml": ["study.yaml", "place.yaml"], "bml": ["script.bml"]}
    others = [path.name for path in STORED.glob("*.yaml") if path.stem not in ("scene", "study", "place")]
    return [*SEEDS.glob(f"*.{kind}"), *(STORED / name for name in (stored | {"data.yaml": others}).get(kind, ()))]
