"""Writes a take as a web page that plays it with no server and no network. The page's sources are in `web/`."""

import base64
import json
import zlib
from dataclasses import replace
from pathlib import Path

from walkon.errors import InputError
from walkon.formats.effects import described, packed
from walkon.formats.glb import glb_bytes
from walkon.formats.subtitles import cues
from walkon.formats.wav import is_audible
from walkon.geometry.mesh import Mesh
from walkon.motion.effects import Effect
from walkon.motion.recentring import recentred
from walkon.motion.take import Take

_BUNDLE = Path(__file__).with_name("player.bundle.html")
_MOST_UNBAKED = 12_000_000  # bytes of a changing mesh, beyond which its morph targets are much smaller
_SLOT = "@take@"
_NEAR = 500.0  # metres; skinning on the graphics card needs more precision than a file does


def write_html(take: Take, path: Path) -> None:
    require_bundle()
    # A viewer keeps every face shape unpacked on the graphics card, so the idle ones stay behind.
    near = recentred(take, _NEAR)[0]
    baked = tuple(each for each in near.effects if isinstance(each.look, Mesh) and each.states.nbytes > _MOST_UNBAKED)
    glb = glb_bytes(replace(near, effects=baked), idle_face_shapes=False)
    content = {
        "frames": take.frames,
        "fps": take.fps,
        "floor": take.floor,
        "events": [dict(event) for event in take.events if event["event"] != "foot_strike"],
        "glb": _as_text(glb),
        "effects": [_effect(each) for each in near.effects if each not in baked],
        "extent": [point for each in near.effects if each.framed for point in each.extent().tolist()],
        "sound": _sound(take) if is_audible(take) and take.frames > 1 else None,
        "subtitles": cues(take),
    }
    # With no "<" in it, nobody's text can end the script element that holds it.
    text = json.dumps(content, separators=(",", ":"), allow_nan=False, default=float).replace("<", "\\u003c")
    path.write_bytes(_BUNDLE.read_text(encoding="utf-8").replace(_SLOT, text, 1).encode())


def _as_text(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data)).decode()


def _effect(effect: Effect) -> dict[str, object]:
    """A frame that is the same as the one before is stored once."""
    frames = [packed(state) for state in effect.states]
    numbers = {frame: number for number, frame in enumerate(dict.fromkeys(frames))}
    return described(effect.id, effect.look, effect.origin, effect.states.shape[1:]) | {
        "order": [numbers[frame] for frame in frames],
        "states": _as_text(b"".join(numbers)),
    }


def _sound(take: Take) -> str:
    from walkon.render.tracks import flac_bytes  # FFmpeg is slow to load.

    return f"data:audio/flac;base64,{base64.b64encode(flac_bytes(take)).decode()}"


def require_bundle() -> None:
    """Raise InputError if walkon was installed without its web player."""
    if not _BUNDLE.is_file():
        raise InputError(
            ".html files need the web player, which could not be built when walkon was installed: it takes three.js "
            "from the npm registry. Install walkon again where that can be reached (pip's options "
            "--force-reinstall --no-cache-dir -v show the build), or write .glb or .mp4 instead."
        )
