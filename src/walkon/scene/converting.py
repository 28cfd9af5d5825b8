"""Writes the body or motion of one file in other formats."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

import walkon.scene.recording  # noqa: F401  (It registers .mot and .c3d.)
from walkon.arguments import LONGEST_ID
from walkon.errors import InputError
from walkon.formats import registry
from walkon.formats.nodes import distinct
from walkon.formats.x3d.levels import at_level
from walkon.motion.capture import MOST_FRAMES
from walkon.motion.character import Character
from walkon.motion.clip import Clip
from walkon.motion.editing import at_rate
from walkon.motion.mapping.bodies import body_of, character_of
from walkon.motion.mapping.mannequin import shown_skin
from walkon.motion.mapping.neutral import in_neutral
from walkon.motion.mapping.overrides import Overrides
from walkon.motion.mapping.recognition import recognise
from walkon.motion.mapping.units import LARGEST_ANIMAL
from walkon.motion.retargeting.transfer import retarget, without_calibration
from walkon.motion.showing import take_of
from walkon.motion.take import Actor, Take
from walkon.scene.figures import chosen_clip, figure_in, playing

_PICTURES, _H_ANIM, _LABORATORY = (".png", ".mp4", ".html"), (".x3d", ".x3dv", ".wrl"), (".mot", ".c3d")
_VIDEO_FPS, _FASTEST_VIDEO, _RATES = 30.0, 60.0, (1.0, 1000.0)


@dataclass(frozen=True, slots=True)
class Options:
    motion: Path | None = None
    skeleton: Path | None = None  # of an .amc or .skm
    clip: str | None = None
    overrides: Overrides = Overrides()  # noqa: RUF009, it is frozen
    keep_names: bool = False
    loa: int | None = None
    fps: float | None = None


def convert(source: Path, outputs: Sequence[Path], options: Options) -> tuple[float, list[str]]:
    """Write every output, or none. Returns the seconds of the motion, and notes for the user."""
    _check(outputs, options)
    character, notes = _character(source, options)
    return save(source.stem, character, outputs, options), notes


def save(name: str, character: Character, outputs: Sequence[Path], options: Options) -> float:
    """The character with its first clip. Returns the seconds of the motion."""
    outputs = list(dict.fromkeys(outputs))
    _check(outputs, options)
    name = re.sub(r"[^\w-]+", "_", name).strip("_")[:LONGEST_ID] or "figure"
    takes = [_take(name, character, path.suffix.lower(), options) for path in outputs]
    registry.write_each(dict(zip(outputs, takes, strict=True)))
    return takes[0].seconds if takes else 0.0


def _check(outputs: Sequence[Path], options: Options) -> None:
    registry.check_outputs(outputs, 1)
    for path in outputs:
        if path.suffix.lower() not in (".glb", ".bvh", *_PICTURES, *_H_ANIM, *_LABORATORY):
            raise InputError(f"a {path.suffix} file holds neither a body nor its motion", source=str(path))
    if options.fps is not None and not _RATES[0] <= options.fps <= _RATES[1]:
        raise InputError(f"--fps is {options.fps:g}; it must be from {_RATES[0]:g} to {_RATES[1]:g}")
    if options.loa is not None and options.keep_names:
        raise InputError("--loa gives the standard's joints, so it cannot go with --keep-names")


def _character(source: Path, options: Options) -> tuple[Character, list[str]]:
    """With the one clip that is to be written, if there is any."""
    if options.motion:
        body, moving = figure_in(source), figure_in(options.motion, options.skeleton, likely=source)
        name = chosen_clip(moving, options.clip)
        character, clip = playing(body, options.overrides, moving, name)
        character, clips, notes = replace(character, calibration_frames=0), {name: clip}, [*body.notes, *moving.notes]
    else:
        moving = figure_in(source, options.skeleton)
        character, notes = recognise(moving, options.overrides), list(moving.notes)
        name = chosen_clip(moving, options.clip) if moving.clips or options.clip else ""
        clips = {name: character.figure.clips[name]} if moving.clips else {}
    if len(moving.clips) > 1 and options.clip is None:
        notes.append(f"Of {len(moving.clips)} clips this is the first, '{name}'; --clip picks another.")
    if not character.human:
        notes.append(f"The skeleton is not taken for a person's: {character.findings['joints'].reason}.")
        size = np.ptp(character.figure.skeleton.rest_positions(), axis=0).max()
        if size > LARGEST_ANIMAL and not options.overrides.unit:
            notes.append(f"In its file's unit it is {size:.0f} m across; --unit cm or --unit mm makes it smaller.")
    return replace(character, figure=replace(character.figure, clips=clips)), notes


def _take(name: str, character: Character, suffix: str, options: Options) -> Take:
    if suffix in _LABORATORY:
        body, figure = body_of(character), character.figure
        moved = retarget(character, figure.clips[chosen_clip(figure, None)], character_of(body, skin=False))
        return Take((Actor(name, body, _at(moved, options.fps)),))
    if suffix in _H_ANIM or options.loa is not None:
        figure = character.figure  # A body with no clip is still shown in its file's pose.
        clips = figure.clips or {"rest": take_of(name, figure.skeleton).actors[0].clip}
        character = in_neutral(replace(character, figure=replace(figure, clips=clips)))
    figure, skin, fps = character.figure, character.figure.skin, options.fps
    if clip := next(iter(figure.clips.values()), None):
        if suffix in _PICTURES:
            clip = without_calibration(character, clip)
        clip = _at(clip, _VIDEO_FPS if suffix == ".mp4" and not fps and clip.fps > _FASTEST_VIDEO else fps)
    if suffix in _PICTURES or not skin or not any(len(part.mesh.triangles) for part in skin.parts):
        skin = shown_skin(character)
    skeleton = figure.skeleton if options.keep_names else replace(figure.skeleton, names=_standard_names(character))
    take = take_of(name, skeleton, skin, clip, own_names=options.keep_names)
    return take if options.loa is None else at_level(take, options.loa)


def _at(clip: Clip, fps: float | None) -> Clip:
    if fps and clip.seconds * fps >= MOST_FRAMES:
        raise InputError(f"{clip.seconds:.0f} s at {fps:g} frames a second is beyond the limit of {MOST_FRAMES:,}")
    return at_rate(clip, fps) if fps and fps != clip.fps else clip


def _standard_names(character: Character) -> tuple[str, ...]:
    """H-Anim's for the joints that were matched. Any other keeps its own, with a number if a matched one took that."""
    own = character.figure.skeleton.names
    stated = {joint: name for name, joint in character.figure.stated.joints.items() if name not in character.joints}
    matched = stated | {joint: name for name, joint in character.joints.items()}
    others = [joint for joint in range(len(own)) if joint not in matched]
    names = dict(zip([*matched, *others], distinct([*matched.values(), *(own[at] for at in others)]), strict=True))
    return tuple(names[joint] for joint in range(len(own)))
