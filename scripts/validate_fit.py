"""Fit a profile to each measured walk, play it, and compare the written GLB with the measurement.

    python scripts/validate_fit.py CORPUS/gait FOLDER [CASE...]

The exit status is 1 if a curve is more than 5 degrees RMS off, with its offset removed, or a Parkinson's walker's
speed, cadence or stride more than 10 %. The profiles and walks are left in FOLDER.
"""

import csv
import io
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np

from walkon.cli.main import main as walkon
from walkon.cli.measured import analyse_file

MOST_DEGREES, MOST_SHARE = 5.0, 0.1
CURVES = ("hip_flexion", "knee_flexion", "ankle_dorsiflexion")
PACE = {"speed": "speed_m_s", "cadence": "cadence_steps_min", "stride_length": "stride_m"}
PARKINSON = "pathological/parkinson_two_walkers.csv"
# The file and group that are fitted, and the file and group that the result is compared with, where they differ.
CASES = {
    "parkinson01": ("files/parkinson_01_off.c3d", None, PARKINSON, "pd01_off"),
    "parkinson07": ("files/parkinson_07_off.c3d", None, PARKINSON, "pd07_off"),
    "stroke": ("pathological/stroke_one_walker_timeseries.csv", None),
    **{f"crouch{n}": ("pathological/crouch_opensim.csv", f"crouch{n}") for n in range(1, 5)},
    "child": ("pathological/cerebral_palsy_one_child.csv", "child"),
    "healthy": ("files/subject01_walk1_ik.mot", None),
}


def run(*arguments: object) -> None:
    with redirect_stdout(io.StringIO()):
        if walkon(list(map(str, arguments))):
            sys.exit(2)


def passes(corpus: Path, folder: Path, case: str) -> bool:
    source, group, *other = CASES[case]
    profile, walk = folder / f"{case}.yaml", folder / f"{case}.glb"
    began = time.process_time()
    run("gait", corpus / source, "--fit", profile, *(("--group", group) if group else ()))
    seconds = time.process_time() - began
    run("walk", "--gait", profile, "--seconds", 12, "-o", walk)

    compared, group = other or (source, group)
    played, measured = analyse_file(walk), analyse_file(corpus / compared, group)
    sides = ((played.left, measured.left), (played.right, measured.right))
    errors = np.array([[np.std(a.curves[name].mean - b.curves[name].mean) for a, b in sides] for name in CURVES])
    with (corpus / "spatiotemporal.csv").open(newline="", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["group"][:-2] == group]
    wanted = {
        name: np.mean([float(row[column]) for row in rows]) if rows else getattr(measured, name)
        for name, column in PACE.items()
    }
    shares = [getattr(played, name) / value - 1 for name, value in wanted.items() if value]
    cells = [case, profile.read_text(encoding="utf-8").count("\n  - "), *(f"{a:.1f}, {b:.1f}" for a, b in errors)]
    print(
        "|", *(f"{cell} |" for cell in (*cells, ", ".join(f"{s:+.0%}" for s in shares), f"{seconds:.0f}")), flush=True
    )
    return bool(errors.max() <= MOST_DEGREES) and not (rows and max(map(abs, shares)) > MOST_SHARE)


if __name__ == "__main__":
    print("| Walk | Deficits | Hip | Knee | Ankle | Speed, cadence, stride | CPU s |\n|---|---|---|---|---|---|---|")
    verdicts = [passes(Path(sys.argv[1]), Path(sys.argv[2]), case) for case in sys.argv[3:] or CASES]
    sys.exit(not all(verdicts))
