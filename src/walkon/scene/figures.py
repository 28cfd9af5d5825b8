"""Files of bodies and motions as characters, and the choice of a clip among theirs."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from walkon.documents import is_yaml
from walkon.errors import InputError, suggest
from walkon.formats.acclaim import read_acclaim
from walkon.formats.reading import read_figure
from walkon.formats.smartbody import read_smartbody
from walkon.motion.character import Character
from walkon.motion.clip import Clip
from walkon.motion.figure import Figure
from walkon.motion.mapping.overrides import Overrides
from walkon.motion.mapping.recognition import recognise
from walkon.motion.retargeting.transfer import retarget, without_calibration

# Motions that are kept apart from their skeletons, with the suffix of those and the reader of both.
_APART = {".amc": (".asf", read_acclaim), ".skm": (".sk", read_smartbody)}


def figure_in(path: Path, skeleton: Path | None = None, likely: Path | None = None) -> Figure:
    """A motion with no skeleton of its own plays on `skeleton`, or on the best of `likely` and those beside it."""
    if is_yaml(path) and not skeleton:
        from walkon.scene.puppet_files import read_puppet

        return replace(read_puppet(path).bake()._character.figure, source=str(path), format="walkon puppet")
    if path.suffix.lower() not in _APART:
        if skeleton:
            raise InputError(f"--skeleton is for {' and '.join(_APART)} motions, and this is none", source=str(path))
        return read_figure(path)
    suffix, read = _APART[path.suffix.lower()]
    if skeleton and skeleton.suffix.lower() != suffix:
        raise InputError(f"the skeleton of an {path.suffix} motion is an {suffix} file", source=str(skeleton))
    return read(path, skeleton, likely=likely if likely and likely.suffix.lower() == suffix else None)


def chosen_clip(figure: Figure, name: str | None) -> str:
    """By its name or a part that no other has, in any letter case, or by its number from 1. By default, the first."""
    names = list(figure.clips)
    if not names:
        raise InputError("the file holds no motion", source=figure.source)
    if name is None or name in names:
        return names[0] if name is None else name
    known = {str(number): each for number, each in enumerate(names, 1)} | {each.casefold(): each for each in names}
    if len(holders := [each for each in names if name.casefold() in each.casefold()]) == 1:
        known.setdefault(name.casefold(), holders[0])
    if name.casefold() not in known:
        raise InputError(f"there is no clip '{name}'. {suggest(name, names)}", source=figure.source)
    return known[name.casefold()]


def playing(body: Figure, overrides: Overrides, motion: Figure, name: str) -> tuple[Character, Clip]:
    """The body, and a clip of the motion on it. One that was made for this very skeleton is left as it is."""
    if _same_rig(body, motion):
        target = recognise(replace(body, clips={name: motion.clips[name]}), overrides)
        return target, without_calibration(target, target.figure.clips[name])
    source, target = recognise(motion), recognise(body, overrides)
    return target, retarget(source, source.figure.clips[name], target)


def _same_rig(one: Figure, other: Figure) -> bool:
    a, b = one.skeleton, other.skeleton
    if a.names != b.names or not np.array_equal(a.parents, b.parents):
        return False
    alike = a.axes is None or b.axes is None or np.abs(np.sum(a.axes * b.axes, axis=-1)).min() > 1 - 1e-8
    return bool(alike and np.abs(a.offsets - b.offsets)[1:].max(initial=0) <= 1e-5 * np.abs(a.offsets).max())
