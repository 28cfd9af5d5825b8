import csv

import numpy as np

import walkon
from measuring.playback import played


def perform(bml, things=None, seed=2, fps=30, seconds=None, **person):
    """One person's recording, and its GLB played back."""
    scene = walkon.Scene(seed)
    for name, at in (things or {}).items():
        scene.add_thing(name, at)
    scene.add_person("ana", **person).do(bml)
    recording = scene.run(seconds, fps)
    return recording, played(recording)


def syncs(recording, behavior):
    return {e["point"]: e["t"] for e in recording.events if e["event"] == "sync" and e["behavior"] == behavior}


def warnings(recording):
    return [event for event in recording.events if event["event"] == "warning"]


def measured_curve(path, group, variable):
    """A laboratory's mean curve at each per cent of the cycle."""
    with path.open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if (row["group"], row["variable"]) == (group, variable)]
    return np.interp(range(101), [float(row["percent"]) for row in rows], [float(row["mean"]) for row in rows])
