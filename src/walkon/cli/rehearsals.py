"""What can be written of a script without posing anyone."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from walkon.behavior.writer import write_bml
from walkon.errors import InputError
from walkon.formats.feedback import write_messages
from walkon.formats.jsonl import write_events
from walkon.outputs import check_writable, explaining, keep_inputs, staged

if TYPE_CHECKING:
    from walkon.scene.findings import Rehearsal

_SUFFIXES = (".png", ".bml", ".xml", ".jsonl")


def check_rehearsal_outputs(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    if outputs and len(inputs) > 1:
        raise InputError(f"-o takes one input, and there are {len(inputs)}")
    for output in outputs:
        if output.suffix.lower() not in _SUFFIXES:
            raise InputError(f"check writes {', '.join(_SUFFIXES)}; 'walkon run' writes the rest", source=str(output))
        check_writable(output)
    keep_inputs(outputs, inputs)


def write_rehearsal(rehearsal: "Rehearsal", outputs: Sequence[Path]) -> None:
    from walkon.render.timeline import write_timeline

    paths, blocks, events = list(dict.fromkeys(outputs)), rehearsal.blocks, rehearsal.events
    keep_inputs(paths, [Path(source) for source in {block.source for block in blocks} if source])
    with staged(paths) as drafts:
        for path, draft in zip(paths, drafts, strict=True):
            with explaining(path):
                if path.suffix.lower() == ".png":
                    write_timeline(blocks, events, draft)
                elif path.suffix.lower() == ".bml":
                    write_bml(blocks, draft)
                else:
                    (write_messages if path.suffix.lower() == ".xml" else write_events)(events, draft)
