"""Reads and writes markers and foot events as C3D, through ezc3d."""

import json
import re
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from walkon.errors import InputError
from walkon.motion.capture import MOST_BYTES, MOST_FRAMES, FootEvent, Markers
from walkon.text import read_bytes

MOST_WRITTEN_FRAMES = 32_767  # The format counts frames in 16 bits, and some readers take them as signed.
MOST_EVENTS = 255  # It counts a parameter's entries in 8.
_BLOCK, _MAGIC, _MIPS = 512, 0x50, 86
_SECONDS_TO_READ, _BYTES_A_SECOND = 15, 2**20
_SIDES = (re.compile(r"left|\bl(?:\b|hs|fs|ic|to|fo|on|off|heel|toe|foot)"), re.compile(r"right|\br(?:\b|[hfito])"))
_OFF = re.compile(r"off|\b[lr]?(?:to|fo)\b")
_STRIKE = re.compile(r"strike|contact|\b[lr]?(?:hs|fs|ic|on)\b")


def require_ezc3d() -> None:
    if find_spec("ezc3d") is None:
        raise InputError("C3D files need the library ezc3d. Install it with: pip install ezc3d")


def read_c3d(path: Path) -> Markers:
    data = read_bytes(path, MOST_BYTES)
    _check_header(data)
    require_ezc3d()
    facts, positions = _parsed(data)
    if not 0 < len(positions) <= MOST_FRAMES or not positions.size:
        raise InputError(f"the file holds {positions.shape[1]} markers in {len(positions)} frames")
    fps = float(facts["rate"])
    if not 0 < fps < 1e5:
        raise InputError(f"the frame rate is {fps:g}")
    labels = [str(label) for key in sorted(facts) if key.startswith("POINT:LABELS") for label in facts[key]]
    leg_length = next(iter(facts.get("WALKON:LEG_LENGTH", ())), None)
    return Markers(
        fps,
        tuple((labels + [""] * positions.shape[1])[: positions.shape[1]]),
        np.where(np.abs(positions) < 1e9, positions, np.nan).astype(float),
        str(next(iter(facts.get("POINT:UNITS", ())), "")),
        tuple(sorted(_events(facts, facts["first_frame"] / fps))),
        leg_length=leg_length if isinstance(leg_length, float) and 0.1 < leg_length < 2 else None,
    )


def write_markers(markers: Markers, path: Path) -> None:
    """Positions must have Z up. Only the first MOST_EVENTS events are written."""
    import ezc3d

    frames, count, _ = markers.positions.shape
    if frames > MOST_WRITTEN_FRAMES:
        raise InputError(f"a .c3d file holds {MOST_WRITTEN_FRAMES:,} frames, and there are {frames:,}; lower --fps.")
    file = ezc3d.c3d()
    point = file["parameters"]["POINT"]
    point["RATE"]["value"], point["UNITS"]["value"] = [markers.fps], [markers.units]
    point["LABELS"]["value"] = list(markers.labels)
    file["data"]["points"] = np.concatenate([markers.positions.T, np.ones((1, count, frames))])
    file.add_parameter("POINT", "X_SCREEN", "+X")
    file.add_parameter("POINT", "Y_SCREEN", "+Z")
    file.add_parameter("MANUFACTURER", "SOFTWARE", "walkon")
    if markers.leg_length:
        file.add_parameter("WALKON", "LEG_LENGTH", markers.leg_length)
    for event in markers.events[:MOST_EVENTS]:
        side, kind = ("Left", "Right")[event.side], "Foot Strike" if event.strike else "Foot Off"
        file.add_event(list(divmod(event.time, 60)), side, kind, icon_id=1 if event.strike else 2)
    # ezc3d does not say when it cannot write, so its file is checked, and Python does the writing.
    with tempfile.TemporaryDirectory() as folder:
        file.write(str(Path(folder) / "walk.c3d"))
        data = (Path(folder) / "walk.c3d").read_bytes()
    first_block = int.from_bytes(data[16:18], "little")
    if first_block < 2 or len(data) < (first_block - 1) * _BLOCK + 16 * count * frames:
        raise OSError(f"there is no room in {tempfile.gettempdir()}")
    path.write_bytes(data)


def _check_header(data: bytes) -> None:
    if len(data) < 2 * _BLOCK or data[1] != _MAGIC or not 1 < data[0] <= len(data) // _BLOCK:
        raise InputError("this is no C3D file: it does not begin as one")
    if data[(data[0] - 1) * _BLOCK + 3] == _MIPS:
        raise InputError("the file is in the byte order of SGI computers; export it again for Intel's")
    points, analogs, first, last, start = struct.unpack_from("<4H6xH", data, 2)
    # Values have two bytes or four, so this is the least that the frames can take.
    if (start - 1) * _BLOCK + 2 * (4 * points + analogs) * (last - first) > len(data) and last < 0xFFFF:
        raise InputError(f"the file is cut short: it should hold {last - first + 1} frames")


def _parsed(data: bytes) -> tuple[dict[str, Any], Any]:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "walk.c3d").write_bytes(data)  # ezc3d cannot open every name that Python can.
        command = [sys.executable, "-P", str(Path(__file__).with_name("c3d_process.py")), "walk.c3d"]
        try:
            seconds = _SECONDS_TO_READ + len(data) / _BYTES_A_SECOND
            done = subprocess.run(command, cwd=folder, capture_output=True, timeout=seconds, check=False)
        except subprocess.TimeoutExpired:
            raise InputError("the file is damaged: ezc3d does not finish reading it") from None
    if done.returncode:
        reason = (done.stderr.decode(errors="replace").strip().splitlines() or ["it stops"])[-1]
        raise InputError(f"the file is damaged, and ezc3d cannot read it: {reason[:200]}")
    line, _, numbers = done.stdout[done.stdout.index(b"\n{") + 1 :].partition(b"\n")
    facts = json.loads(line)
    return facts, np.frombuffer(numbers, "<f4").reshape(facts["shape"])


def _events(facts: Mapping[str, Any], start: float) -> Iterator[FootEvent]:
    """Laboratories put the side and the kind in either field, as words or as initials."""
    named = list(zip(facts["events_time"], facts["events_label"], strict=False))
    times = np.asarray(facts.get("EVENT:TIMES", ()))
    if times.dtype.kind in "fi" and times.ndim and len(times) == 2:
        minutes, seconds = times.reshape(2, -1)
        words = zip_longest(facts.get("EVENT:CONTEXTS", ()), facts.get("EVENT:LABELS", ()), fillvalue="")
        named += zip(60 * minutes + seconds, (f"{context} {label}" for context, label in words), strict=False)
    for time, name in named:
        text = re.sub(r"[\W\d_]+", " ", name.casefold())
        sides = [side for side, pattern in enumerate(_SIDES) if pattern.search(text)]
        if len(sides) == 1 and (_OFF.search(text) or _STRIKE.search(text)) and np.isfinite(time):
            yield FootEvent(float(time - start), sides[0], not _OFF.search(text))
