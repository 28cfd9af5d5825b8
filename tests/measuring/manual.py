"""The code blocks of the manual, and the files that they speak of."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
_BLOCK = re.compile(r'^```(\w*)(?: title="(.*)")?\n((?:.*\n)*?)```$|\| `(walkon [^`]*-o [^`]*)` \| \[For', re.MULTILINE)
_SCRIPT = '<locomotion target="0 1"/><head lexeme="NOD"/>'
_PLACE = (ROOT / "tests" / "stored" / "1" / "study.yaml").read_text(encoding="utf-8").partition("code:")[0]

WRITTEN = {
    **dict.fromkeys(("ana.bml", "talk.bml", "scripts/one.bml"), _SCRIPT),
    **dict.fromkeys(("shop.yaml", "campus.yaml"), _PLACE),
    "scene.yaml": f"walkon: 1\npeople: [{{id: ana, script: '{_SCRIPT}'}}]",
    "point.bml": '<pointing target="box"/>',
    "lift.bml": "<speech>The lift is over there.</speech>",
    "welcome.txt": "Welcome.",
    "welcome.fml": '<fml><performative type="greet"/></fml>',
    "GazeDemo.py": 'scene.createCharacter("ChrBrad", "")\nbml.execBML("ChrBrad", \'<gaze target="1 1 1"/>\')',
}
# Real files, from the corpus.
REAL = {
    **dict.fromkeys(("robot.glb", "character.glb", "scan.glb"), "gltf/Xbot.glb"),
    **dict.fromkeys(("avatar.vrm", "ana.vrm"), "gltf/cryptovoxels.vrm"),
    **dict.fromkeys(("character.fbx", "rui.fbx"), "bvh/other/arnaud.fbx"),
    **dict.fromkeys(
        (
            "walk.bvh",
            "capture.bvh",
            "wave.bvh",
            "captures/small_wave.bvh",
            "captures/big_wave.bvh",
            "captures/walk.bvh",
        ),
        "bvh/bandai_1_walk_normal_001.bvh",
    ),
    **dict.fromkeys(("turn.bvh", "captures/turn.bvh"), "bvh/bandai_2_walk-turn-right_normal_001.bvh"),
    **dict.fromkeys(("jog.bvh", "captures/jog.bvh"), "bvh/bandai_1_run_normal_001.bvh"),
    **{
        name: f"hanim/{name}" for name in ("JinLOA2.x3d", "BoxMan.x3d", "LOA1_WalkAnimation.x3d", "NancyPrototypes.wrl")
    },
    **dict.fromkeys(("ChrBrad.sk", "data/ChrBrad/ChrBrad.sk"), "smartbody/ChrBrad.sk"),
    "Walking.fbx": "bvh/other/walk.fbx",
    "take1.amc": "bvh/asf_amc/16_15.amc",
    "take2.amc": "bvh/asf_amc/16_17.amc",
    "16.asf": "bvh/asf_amc/16.asf",
    "walk.glb": "gltf/CesiumMan.glb",
    "scan.obj": "meshes/makehuman_base.obj",
    "patient.c3d": "gait/files/parkinson_01_off.c3d",
    "curves.csv": "gait/pathological/cerebral_palsy_one_child.csv",
    "station.ifc": "places/ifc/fzk_haus.ifc",
    "ground-floor.dxf": "places/dxf/house_floorplan.dxf",
    "neighbourhood.osm": "places/osm/berlin_neukoelln.osm",
    "act.xml": "bml/smartbody-act/test-yes.xml",
}


@dataclass(frozen=True)
class Block:
    language: str
    title: str | None  # the file that it is to be saved as
    text: str


def blocks_of(page):
    found = _BLOCK.finditer((ROOT / page).read_text(encoding="utf-8"))
    return [Block("sh", None, each[4]) if each[4] else Block(each[1], each[2], each[3]) for each in found]


def furnish(folder, corpus=None):
    for name in (*WRITTEN, *(REAL if corpus else ())):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if name in WRITTEN:
            (folder / name).write_text(WRITTEN[name], encoding="utf-8")
        else:
            shutil.copyfile(corpus / REAL[name], folder / name)
