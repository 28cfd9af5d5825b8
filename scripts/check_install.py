"""Install walkon outside the checkout, from a wheel and from a git URL, and run the main job with each.

The wheel is built from a source distribution of the work tree. The git URL gives the last commit.
"""

import json
import os
import struct
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="walkon-install-") as scratch:
        folder = Path(scratch)
        run(folder, sys.executable, "-m", "build", "--outdir", folder, CHECKOUT)
        (wheel,) = folder.glob("*.whl")
        venv.create(folder / "venv", with_pip=True)
        programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
        for name, source in {"wheel": wheel, "git": f"git+{CHECKOUT.as_uri()}"}.items():
            job = folder / name
            job.mkdir()
            run(job, programs / "pip", "install", "--no-compile", source)
            run(job, programs / "walkon", "run", "-o", "scene.glb", "-o", "scene.html")
            check_outputs(job)
            run(job, programs / "pip", "uninstall", "--yes", "walkon")
            print(f"Installed from {source}, walkon runs the main job.", flush=True)


def run(folder: Path, *command: str | Path) -> None:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, errors="replace")
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}Failed: {' '.join(map(str, command))}")


def check_outputs(folder: Path) -> None:
    glb = (folder / "scene.glb").read_bytes()
    (length,) = struct.unpack_from("<I", glb, 12)
    gltf = json.loads(glb[20 : 20 + length])
    if not (gltf.get("skins") and gltf.get("animations")):
        sys.exit("scene.glb holds no moving person.")
    if "walkonPlayer" not in (folder / "scene.html").read_text(encoding="utf-8"):
        sys.exit("scene.html holds no player.")


if __name__ == "__main__":
    main()
