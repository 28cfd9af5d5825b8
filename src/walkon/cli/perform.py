"""What `run` and `walk` share: refuse bad outputs early, perform, and write."""

from collections.abc import Callable, Sequence
from pathlib import Path

import walkon.render  # noqa: F401  (It registers .mp4, .png and .html.)
from walkon.behavior.writer import write_bml
from walkon.cli.display import showing_progress
from walkon.cli.messages import say_warnings
from walkon.formats.registry import check_outputs
from walkon.outputs import check_writable, explaining, keep_inputs, staged
from walkon.scene.recording import Recording
from walkon.scene.scene import Scene


def perform(
    build: Callable[[], Scene],
    outputs: Sequence[Path],
    *,
    people: int,
    fps: float,
    seconds: float | None = None,
    inputs: Sequence[Path] = (),
) -> Recording:
    """The scene is built only once the outputs are known to be writable."""
    keep_inputs(outputs, inputs)
    scripts = list(dict.fromkeys(each for each in outputs if each.suffix.lower() == ".bml"))
    recorded = [each for each in outputs if each not in scripts]
    check_outputs(recorded, people)
    for script in scripts:
        check_writable(script)
    with showing_progress(), staged(scripts) as drafts:
        scene = build()
        for script, draft in zip(scripts, drafts, strict=True):
            with explaining(script):
                write_bml(scene._director.pending(), draft)
        recording = scene.run(seconds=seconds, fps=fps)
        say_warnings(recording.events)
        recording.save(*recorded)
    if outputs:
        print(f"Wrote {', '.join(map(str, dict.fromkeys(outputs)))} ({recording.seconds:.1f} s).")
    return recording
