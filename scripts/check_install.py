"""Install walkon outside the checkout, from a wheel and from a git URL, and run the main job with each.

The wheel is built from a source distribution of the work tree, and gets no extras. The git URL gives the last commit.
To try another Python than this one, name it.
"""

import hashlib
import json
import os
import struct
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
LARGEST_WHEEL = 15_000_000


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="walkon-install-") as scratch:
        folder = Path(scratch)
        run(folder, sys.executable, "-m", "build", "--outdir", folder, CHECKOUT)
        (wheel,) = folder.glob("*.whl")
        check_wheel(wheel)
        run(folder, *sys.argv[1:2] or [sys.executable], "-m", "venv", "venv")
        programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
        for name, source in {"wheel": wheel, "git": f"git+{CHECKOUT.as_uri()}"}.items():
            job = folder / name
            job.mkdir()
            run(job, programs / "pip", "install", "--no-compile", source)
            run(job, programs / "walkon", "run", "-o", "scene.glb", "-o", "scene.html")
            check_outputs(job)
            run(job, programs / "pip", "uninstall", "--yes", "walkon")
            print(f"Installed from {source}, walkon runs the main job.", flush=True)
        run(folder, programs / "pip", "install", "--no-compile", f"{wheel}[plans,fbx]")


def run(folder: Path, *command: str | Path) -> None:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, errors="replace")
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}Failed: {' '.join(map(str, command))}")


def check_wheel(wheel: Path) -> None:
    if (size := wheel.stat().st_size) > LARGEST_WHEEL:
        sys.exit(f"The wheel has {size:,} bytes.")
    if corpus := os.environ.get("WALKON_CORPUS"):
        others = {hashlib.sha256(path.read_bytes()).digest() for path in Path(corpus).rglob("*") if path.is_file()}
        with zipfile.ZipFile(wheel) as archive:
            for member in archive.infolist():
                if member.file_size and hashlib.sha256(archive.read(member)).digest() in others:
                    sys.exit(f"The wheel holds {member.filename}, which is a file of the corpus.")
    print(f"The wheel has {size / 1e6:.1f} MB.", flush=True)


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
