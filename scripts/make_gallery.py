"""Draw and measure every gait and aid, and write docs/gallery.md and its pictures.

PYTHONPATH=tests python scripts/make_gallery.py
"""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

import walkon
from measuring.playback import played
from measuring.signs import TARGETS, signs
from walkon.body.presets import find_preset
from walkon.render.camera import Camera
from walkon.render.stills import still
from walkon.scene.walks import straight_walk

DOCS = Path(__file__).parent.parent / "docs"
SEVERITIES = (0, 0.2, 0.5, 0.9)
# The name of each sign, and what its value is multiplied by.
SIGNS = {
    "speed": ("Speed, m/s", 1),
    "cadence": ("Cadence, steps/min", 1),
    "walk_ratio": ("Walk ratio, mm per step/min", 1000),
    "stance_ratio": ("Stance time, affected / other", 1),
    "step_variation": ("Variation of step length, %", 1),
    "stride_time_variation": ("Variation of stride time, %", 1),
    "width": ("Step width, cm", 100),
    "hip_range": ("Hip range, °", 1),
    "extra_swing_hip": ("Extra hip flexion in swing, °", 1),
    "swing_knee": ("Peak knee flexion in swing, °", 1),
    "least_knee": ("Least knee flexion, °", 1),
    "swing_ankle": ("Ankle in mid to late swing, °", 1),
    "landing_pitch": ("Foot pitch at landing, °", 1),
    "hiking": ("Pelvis raised in mid-swing, °", 1),
    "circumduction": ("Sideways bow of the foot's path, cm", 100),
    "side_lean": ("Trunk lean over the leg, °", 1),
    "back_lean": ("Backward trunk lean, °", 1),
    "stoop": ("Stoop, °", 1),
    "trunk_roll": ("Trunk roll range, °", 1),
    "elbow": ("Elbow flexion, °", 1),
    "arm_swing": ("Arm swing, °", 1),
}
# Each aid, and a gait that it is commonly used with.
AIDS = {
    "cane": "trendelenburg:left:0.7",
    "crutches:two-point": "crouch:0.5",
    "crutches:three-point": "antalgic:left:0.8",
    "crutches:four-point": "ataxic:0.6",
    "crutches:left:swing-through": None,
    "walker": "ageing:0.9",
    "rollator": "parkinsonian:0.5",
    "white-cane": None,
    "ankle-brace": "foot-drop:left:0.8",
    "wheelchair": None,
    "power-chair": None,
}
INTRODUCTION = """\
# Gallery

Each picture shows one stride from the left and from the front, at severity 0.7 and affected on the left.
`scripts/make_gallery.py` writes this page.

The tables are measured on the written GLB of a 1.72 m adult at their own speed. The figures in brackets are **design
targets**, and the main signs are in bold. The gaits were tuned to them, so agreement shows that the tuning holds,
and validates nothing. The targets are a synthesis of the clinical literature, not a published scale. Only two come from
measured people: the severe parkinsonian column (two walkers of Shida et al. 2023) and the severe crouch (OpenSim's
examples). What was checked against measured people is in [walking](walking.md) and the
[gait laboratory](gait-laboratory.md).
"""


def measured(gait: str, severity: float) -> dict[str, float]:
    seconds = 50 if gait == "ataxic" else 14
    walk = straight_walk(None, seconds, 1, impairments={"gait": gait, "severity": severity}, height=1.72)
    return dict(signs(played(walk.run(fps=60)), "l"))


def picture(name: str, variant: int, **person: Any) -> walkon.Recording:
    looks = {"variant": variant, "sex": variant % 2, "trousers_color": "#7f8fa6"}
    recording = straight_walk(None, 10, 1, **looks, **person).run()
    strikes = [event["t"] for event in recording.events if event.get("side") == "left"] or [0.0, 1.2]
    strip, left = Image.new("RGB", (1600, 300)), 0
    for view, count, width in (("left", 5, 200), ("front", 4, 150)):
        for time in np.linspace(float(strikes[0] or 0), float(strikes[1] or 0), count, endpoint=False):
            strip.paste(still(recording._take, round(time * 30) + 2, size=(width, 300), view=view), (left, 0))
            left += width
    strip.save(DOCS / "images" / f"{name}.jpg", quality=82, optimize=True)
    return recording


def gait_section(gait: str, variant: int) -> list[str]:
    picture(gait, variant, impairments={"gait": gait, "severity": 0.7})
    walks = [measured(gait, severity) for severity in SEVERITIES]
    for walk in walks:
        walk["extra_swing_hip"] = walk["swing_hip"] - walks[0]["swing_hip"]
    lines = [f"## {gait}", "", find_preset(gait, DOCS).about, "", f"![A stride of {gait} gait](images/{gait}.jpg)", ""]
    lines += ["| Sign | None | 0.2 | 0.5 | 0.9 |", "|---|---|---|---|---|"]
    for main, group in zip((True, False), TARGETS[gait], strict=True):
        for sign, targets in group.items():
            label, factor = SIGNS[sign]
            cells = [
                f"{figure(walk[sign] * factor)} ({aim * factor:.3g})" for walk, aim in zip(walks, targets, strict=True)
            ]
            lines.append(f"| {f'**{label}**' if main else label} | {' | '.join(cells)} |")
    return [*lines, ""]


def aid_section(aid: str, gait: str | None, variant: int) -> list[str]:
    name = aid.replace(":left", "").replace(":", "-")
    positions = picture(name, variant, impairments=gait, aid=aid).positions()[:, 0, 0]
    command = f"`walkon walk --aid {aid}{f' --gait {gait}' if gait else ''}`"
    speed = (positions[-1, 2] - positions[0, 2]) / 10
    return [f"### {name}", "", f"{command}: {speed:.2f} m/s.", "", f"![Moving with {name}](images/{name}.jpg)", ""]


def figure(value: float) -> str:
    return f"{value:.0f}" if abs(value) >= 20 else f"{value:.1f}" if abs(value) >= 1.5 else f"{value:.2f}"


def front_page() -> None:
    take = walkon.load(DOCS / "images" / "everyone.yaml").run()._take
    camera = Camera(eye=(-2.6, 1.9, 10.4), target=(2.2, 0.85, 2.3), fov_deg=17)
    frames = [still(take, frame, size=(840, 300), view=camera) for frame in range(66, take.frames, 2)]
    palette = frames[len(frames) // 2].quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames)
    first.save(DOCS / "images" / "everyone.gif", save_all=True, append_images=rest, duration=70, loop=0)


def main() -> None:
    front_page()
    lines = [INTRODUCTION]
    for variant, gait in enumerate(TARGETS):
        lines += gait_section(gait, variant)
    lines += [
        "## Aids",
        "",
        "The figures of [aids](aids.md) and [wheelchairs](wheelchairs.md) are design targets too.",
        "",
    ]
    for variant, (aid, gait) in enumerate(AIDS.items(), len(TARGETS)):
        lines += aid_section(aid, gait, variant)
    (DOCS / "gallery.md").write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
