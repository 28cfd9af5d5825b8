"""Sets what evolution found beside what chance found."""

from typing import Any

from walkon.scene.recording import Recording


def measure(recording: Recording) -> dict[str, Any]:
    return {f"{effect.id}_best": round(effect.measures["best"], 4) for effect in recording._take.effects}
