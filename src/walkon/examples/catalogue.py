"""Finds the examples, and what measures each."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

_HERE = Path(__file__).parent
FILES = {path.stem: path for path in sorted(_HERE.glob("*.yaml"))} | {
    "helmsman": _HERE.parent / "mind" / "sailing" / "helmsman.yaml"
}
# An experiment is a function from an Order to what it measured. Any other example is a scene to perform.
EXPERIMENTS = {"helmsman": "walkon.examples.helmsman:run", "video-texture": "walkon.examples.video_texture:run"}
# For some scenes, a function from the recording to more measures.
MEASURES = {name: f"walkon.examples.{name}:measure" for name in ("wayfinding", "evolution")}


@dataclass(frozen=True, slots=True)
class Order:
    outputs: Sequence[Path]
    measured: bool  # whether anybody will read the measures
    seed: int | None
    fps: float
    source: Path | None  # the user's own log or video
    seeds: int | None


def about(name: str) -> str:
    return FILES[name].read_text(encoding="utf-8").partition("\n")[0].removeprefix("#").strip()
