"""The part of a scene that names motions and blends."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import islice
from numbers import Real
from pathlib import Path
from typing import Any

from walkon import arguments
from walkon.behavior.motions import Examples, Source
from walkon.behavior.stage import Stage
from walkon.body.impairments import read_impairment
from walkon.errors import InputError, suggest
from walkon.formats.reading import SUFFIXES
from walkon.motion.character import Character
from walkon.scene.motions import Motion, PathLike, as_motion

MOST_FILES, MOST_EXAMPLES = 20_000, 64
# Of files that share a stem, one that holds nothing but motion is meant.
_SUFFIXES = list(dict.fromkeys([".skm", ".amc", ".bvh", ".vrma", *(s for s in SUFFIXES if s not in (".sk", ".asf"))]))


class MotionLibrary:
    _stage: Stage

    def add_motion(self, name: str, motion: Motion | PathLike) -> None:
        """For scripts to play by this name. It replaces any other of the name."""
        name, character = arguments.identifier(name), _playable(as_motion(motion))
        self._stage.motions.add(name, lambda: character)

    def add_motions(self, folder: PathLike) -> None:
        """Every motion in a folder and below it, named as its file is without the suffix. Each is read when needed."""
        if not isinstance(folder, str | os.PathLike) or not Path(folder).is_dir():
            raise InputError(f"there is no folder {folder} to take motions from.")
        for name, source in reversed(list(motions_in(Path(folder), below=True))):
            self._stage.motions.add(name, source)

    def add_blend(
        self,
        name: str,
        motions: Sequence[Motion | PathLike] | Mapping[Any, Any],
        *,
        mirror: bool = False,
        gait: str | None = None,
        severities: Sequence[float] | None = None,
    ) -> None:
        """A blend space of motions, files or names. A list is of walks, whose speed, turn and side-step are measured,
        and `mirror` adds their mirror images. A mapping gives each motion its point, of 1 to 3 numbers.

        Walks that show a named `gait`, as "NAME" or "NAME:SIDE", each have one of the `severities`."""
        if (
            isinstance(motions, str)
            or not isinstance(motions, Sequence | Mapping)
            or not 0 < len(motions) <= MOST_EXAMPLES
        ):
            raise InputError(f"motions must be a list or a mapping of 1 to {MOST_EXAMPLES} motions.")
        points = tuple(map(_point, motions.values())) if isinstance(motions, Mapping) else None
        if points and mirror:
            raise InputError("mirror is for a list of walks. Give a mirrored motion its own point.")
        if points and (len({len(point) for point in points}) > 1 or len(set(points)) < len(points)):
            raise InputError("motions must each have a different point, all with equally many numbers.")
        if points and (gait is not None or severities is not None):
            raise InputError("gait and severities are for a list of walks, and not for motions at points.")
        shown, grades = _labels(gait, severities, len(motions))
        if mirror and shown and shown[1] != "both":
            raise InputError(f"mirror would mix both sides of a gait that is on the {shown[1]}. Leave it out.")
        examples = Examples(tuple(map(self._example, motions)), points, bool(mirror), shown, grades)
        self._stage.motions.add(arguments.identifier(name), examples)

    def _example(self, motion: Motion | PathLike) -> Character:
        known = self._stage.motions
        found = known.find(motion) if isinstance(motion, str) else None
        if isinstance(found, Examples):
            raise InputError(f"motions names '{motion}', which is a blend.")
        if found is None and isinstance(motion, str) and Path(motion).suffix.lower() not in SUFFIXES:
            raise InputError(f"motions names '{motion}', and there is no such motion. {suggest(motion, known.names)}")
        return found() if found else _playable(as_motion(motion))

    def _check_walks(self, name: str | None) -> None:
        known = self._stage.motions
        if name is not None and not (isinstance(found := known.find(str(name)), Examples) and found.points is None):
            blends = [each for each in known.names if isinstance(known.find(each), Examples) and each != name]
            raise InputError(f"walks is '{name}', which is no blend of a list of walks. {suggest(str(name), blends)}")

    def _look_beside(self, script: Path) -> None:
        """For motions that nothing else has. What an earlier run of the script may have written is left out."""
        self._stage.motions.fall_back_on(partial(motions_in, script.parent, False, script.stem))


def motions_in(folder: Path, below: bool, written: str | None = None) -> Iterator[tuple[str, Source]]:
    """Of those that share a name, the one that is meant comes first."""
    walk = (
        Path(top, name) for top, _, names in islice(os.walk(folder), None if below else 1) for name in [".", *names]
    )
    entries = list(islice(walk, MOST_FILES + 1))
    if below and len(entries) > MOST_FILES:
        raise InputError(f"a folder of motions holds at most {MOST_FILES:,} files.", source=str(folder))
    files = [path for path in entries if path.suffix.lower() in _SUFFIXES and path.is_file()]
    for path in sorted(files, key=lambda path: (len(path.parts), _SUFFIXES.index(path.suffix.lower()), path)):
        if path.stem != written or path.suffix.lower() not in (".glb", ".x3d", ".wrl"):
            yield path.stem, cache(partial(_read, path))


def _read(path: Path) -> Character:
    return _playable(Motion(path))


def _playable(motion: Motion) -> Character:
    character = motion._character
    if not character.human:
        cause = f"a person cannot play this motion: {character.findings['joints'].reason}."
        raise InputError(cause, source=character.figure.source)
    return character


def gait_shown(gait: object, folder: Path = Path()) -> tuple[str, ...]:
    """Its name and side, as a person's impairment has them."""
    if not isinstance(gait, str) or re.search(r":[\s\d.,+-]+$", gait):
        raise InputError(f"gait is {gait!r}; write NAME or NAME:SIDE, and give each walk's degree in severities.")
    return read_impairment(gait, folder).name


def _labels(gait: object, severities: Any, count: int) -> tuple[tuple[str, ...], tuple[float, ...]]:
    if gait is None and severities is None:
        return (), ()
    if gait is None:
        raise InputError("severities need a gait, such as hemiplegic:left, to say what they are of.")
    if isinstance(severities, str | Mapping) or not hasattr(severities, "__len__") or len(severities) != count:
        raise InputError(f"severities must be a list with a number from 0 to 1 for each motion, which makes {count}.")
    return gait_shown(gait), tuple(
        arguments.number(f"severities at place {place}", each, 0, 1) for place, each in enumerate(severities, 1)
    )


def _point(value: Any) -> tuple[float, ...]:
    numbers = [value] if isinstance(value, Real | str) or not hasattr(value, "__len__") else value
    if not 1 <= len(numbers) <= 3:
        raise InputError(f"motions has the point {value!r}; a point has 1 to 3 numbers.")
    return tuple(arguments.number("motions: a point", number, -1e6, 1e6) for number in numbers)
