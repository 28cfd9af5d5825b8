"""What the people of a scene chose, and how long each of their goals took."""

from collections import defaultdict
from typing import Any

from walkon.scene.recording import Recording


def measure(recording: Recording) -> dict[str, Any]:
    goals: dict[str, list[dict[str, Any]]] = defaultdict(list)
    began: dict[str, float] = defaultdict(float)
    chose: dict[str, list[str]] = defaultdict(list)
    for event in recording.events:
        name = event["person"]
        if event["event"] == "chose":
            chose[name].append(event["affordance"])
        elif event["event"] in ("achieved", "gave_up"):
            found = {"achieved": event["event"] == "achieved", "seconds": round(event["t"] - began[name], 2)}
            goals[name].append({"goal": event["goal"], **found, "chose": chose.pop(name, [])})
            began[name] = event["t"]
    return {"goals": dict(goals)}
