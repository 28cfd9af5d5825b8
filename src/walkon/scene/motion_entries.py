"""The `motions` and `blends` of a scene file."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from pydantic import model_validator

from walkon import paths
from walkon.documents import Document, Number, OneOrMore, Section, Text, Whole
from walkon.errors import InputError
from walkon.formats.reading import SUFFIXES
from walkon.scene.motion_library import MotionLibrary, gait_shown
from walkon.scene.motions import Motion

_Three = tuple[Number, Number, Number]


class MotionEntry(Section):
    """Its edits are made in this order."""

    file: Text
    name: Text | None = None
    clip: Text | None = None
    skeleton: Text | None = None
    map: Text | None = None
    trim: tuple[Number, Number] | None = None
    mirror: bool = False
    rotate: dict[str, _Three] | None = None
    offset: dict[str, _Three] | None = None
    loop: Whole | None = None
    speed: Number | None = None
    syncs: dict[str, Number] | None = None

    @model_validator(mode="before")
    @classmethod
    def _file_alone(cls, entry: object) -> object:
        return {"file": entry} if isinstance(entry, str) else entry


class BlendEntry(Section):
    name: Text
    motions: Annotated[tuple[Text, ...], OneOrMore]
    at: tuple[Annotated[tuple[Number, ...], OneOrMore], ...] | None = None
    mirror: bool = False
    gait: Text | None = None
    severities: Annotated[tuple[Number, ...], OneOrMore] | None = None


MotionEntries = Annotated[tuple[MotionEntry, ...], OneOrMore]
BlendEntries = Annotated[tuple[BlendEntry, ...], OneOrMore]


def add_entries(
    scene: MotionLibrary, document: Document, motions: Sequence[MotionEntry], blends: Sequence[BlendEntry]
) -> None:
    folder = Path(document.source).parent
    for number, entry in enumerate(motions):
        with document.locating("motions", number):
            path = paths.named(folder, entry.file)
            if not path.exists():
                raise InputError(f"there is no file or folder {path}")
            if not path.is_dir():
                scene.add_motion(entry.name or path.stem, _edited(entry, folder))
            elif entry.model_fields_set != {"file"}:
                raise InputError("a folder takes no name and no edits. List the file that they are for by itself.")
            else:
                scene.add_motions(path)
    for number, blend in enumerate(blends):
        with document.locating("blends", number):
            named = [
                paths.named(folder, each) if Path(each).suffix.lower() in SUFFIXES else each for each in blend.motions
            ]
            if blend.at is not None and not len(blend.at) == len(named) == len(set(named)):
                raise InputError("at must have one point for each motion, and no motion may come twice.")
            examples = named if blend.at is None else dict(zip(named, blend.at, strict=True))
            gait = blend.gait and _gait_in(blend.gait, folder)
            scene.add_blend(blend.name, examples, mirror=blend.mirror, gait=gait, severities=blend.severities)


def files_of(folder: Path, motions: Sequence[MotionEntry], blends: Sequence[BlendEntry]) -> Iterator[Path]:
    """Those that the entries name, which no output may replace."""
    names = [*(entry.file for entry in motions), *(name for blend in blends for name in blend.motions)]
    return (path for name in names if (path := paths.named(folder, name)).is_file())


def _gait_in(gait: str, folder: Path) -> str:
    """A gait's file is counted from the scene's folder."""
    return ":".join(gait_shown(gait, folder))


def _edited(entry: MotionEntry, folder: Path) -> Motion:
    skeleton, map_path = (None if name is None else paths.named(folder, name) for name in (entry.skeleton, entry.map))
    motion = Motion(paths.named(folder, entry.file), entry.clip, skeleton=skeleton, map=map_path)
    motion = motion.trim(*entry.trim) if entry.trim else motion
    motion = motion.mirror() if entry.mirror else motion
    for joint, angles in (entry.rotate or {}).items():
        motion = motion.rotate(joint, *angles)
    for joint, shift in (entry.offset or {}).items():
        motion = motion.offset(joint, *shift)
    motion = motion if entry.loop is None else motion.loop(entry.loop)
    motion = motion if entry.speed is None else motion.retime(entry.speed)
    return motion if entry.syncs is None else motion.sync(**entry.syncs)
