"""Run as a script: parses the C3D file that is named, and writes its arrays to standard output.

ezc3d trusts a file's counts, so a damaged one can crash it or make it run for ever. That must not be walkon's process.
"""

import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

_GROUPS = ("POINT", "EVENT", "WALKON")
_SPARE_BYTES, _BYTES_FOR_EACH = 2**29, 100


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray) else list(value)


def _limit_memory(path: str) -> None:
    if sys.platform == "linux":  # The others have no such limit, or ignore it.
        import resource

        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        most = in_use + _SPARE_BYTES + _BYTES_FOR_EACH * Path(path).stat().st_size
        resource.setrlimit(resource.RLIMIT_AS, (most, resource.getrlimit(resource.RLIMIT_AS)[1]))


def main(path: str) -> None:
    import ezc3d

    with suppress(OSError, ValueError):
        _limit_memory(path)
    file = ezc3d.c3d(path)
    facts = {
        f"{group.upper()}:{name.upper()}": _plain(parameter["value"])
        for group, parameters in file["parameters"].items()
        if group.upper() in _GROUPS
        for name, parameter in parameters.items()
        if "value" in parameter
    }
    header = file["header"]
    facts |= {"rate": header["points"]["frame_rate"], "first_frame": header["points"]["first_frame"]}
    facts |= {name: _plain(header["events"][name]) for name in ("events_time", "events_label")}
    positions = file["data"]["points"][:3].transpose(2, 1, 0).astype("<f4")
    facts["shape"] = positions.shape
    sys.stdout.buffer.write(b"\n" + json.dumps(facts).encode() + b"\n" + positions.tobytes())


if __name__ == "__main__":
    main(sys.argv[1])
