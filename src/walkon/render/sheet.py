"""The contact sheet: strips of evenly spaced moments, each strip from one side."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from walkon.arrays import Floats, Ints
from walkon.motion.showing import is_standard
from walkon.motion.take import Actor, Prop, Take
from walkon.progress import tracked
from walkon.render.camera import Size, direction
from walkon.render.cast import Cast, Shot
from walkon.render.director import is_a_spectacle, plan_cameras
from walkon.render.framing import LOW_ELEVATION_DEG, Angle, best_bearing, spaced
from walkon.render.outlines import Outlines, outlines_of
from walkon.render.painter import Painter
from walkon.render.screening import elevation_over, screens_of
from walkon.render.stills import VIEWS, in_the_way
from walkon.render.timeline import plain

_MOMENTS = 8
_FEW = 4  # people, who each get a strip of their own
_NARROW, _WIDE = 296, 598  # pixels: eight or four cells to a line
_ALL_SIDES, _WHOLE = ("front", "three-quarter", "side", "back"), (_WIDE, 640)
_GAP, _MARGIN, _TITLE = 6, 18, 46
_PAPER, _HALO, _INK = (255, 255, 255), (212, 217, 224), (44, 52, 64)
_STANDING = 0.35  # metres of travel
_LONGEST_STRIDE = 3.5  # seconds: any longer holds a stop
_SAME_WAY_DEG = 40.0


@dataclass(frozen=True, slots=True)
class Strip:
    title: str
    shots: list[Shot]  # all of one size


def write_png(take: Take, path: Path) -> None:
    """Draw a take's contact sheet."""
    strips = plan_strips(take)
    shots = [shot for strip in strips for shot in strip.shots]
    tops, corners, size = _lay_out(strips)
    sheet = Image.new("RGB", size, _PAPER)
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(24)
    for strip, top in zip(strips, tops, strict=True):
        pen.text((_MARGIN, top + 10), plain(strip.title), _INK, font)
    cast, painter_for = Cast(take, shots), cache(Painter)
    for index, shot in enumerate(tracked(shots, "Drawing the contact sheet", len(shots))):
        left, top = corners[index]
        sheet.paste(Image.fromarray(cast.picture(index, painter_for(shot.size))), (left, top))
        pen.text((left + 10, top + 6), f"{shot.frame / take.fps:.2f} s", _INK, font, stroke_width=2, stroke_fill=_HALO)
    sheet.save(path, format="PNG")


def plan_strips(take: Take) -> list[Strip]:
    """One person from the front and the side; a few together and then each from the side; a crowd far and near."""
    frames = spaced(take.frames, _MOMENTS)
    if len(take.actors) > _FEW or is_a_spectacle(take):
        return [
            _group_strip("Everything" if take.effects else "Everyone", take, frames, least_share=0.1, turn_deg=0.0),
            _group_strip("From another side", take, frames, least_share=0.35, turn_deg=60.0),
        ]
    sides = [_person_strip(take, actor, frames, "side") for actor in take.actors]
    if len(take.actors) > 1:
        return [_group_strip("Everyone", take, frames, least_share=0.1, turn_deg=0.0), *sides]
    (actor,) = take.actors
    if take.frames == 1:
        views = [shot for view in _ALL_SIDES for shot in _person_strip(take, actor, frames, view, _WHOLE).shots]
        return [Strip(f"{actor.id}, from four sides", views)]
    # A close-up would hide the legs of a file's clip that walks on the spot.
    stands = is_standard(actor.body.skeleton) and np.ptp(actor.clip.root, axis=0).max() < _STANDING
    strips = [_person_strip(take, actor, frames, None if stands else "front"), *sides]
    if any(prop.scenery for prop in take.props):
        strips.insert(0, _group_strip(f"{actor.id}, in the place", take, frames, least_share=0.1, turn_deg=0.0))
    # Moments spread over a long walk can all fall at one phase of it, and then show nothing of the gait.
    if not stands and (stride := _middle_stride(take)) is not None:
        for view in ("front", "left"):
            strip = _person_strip(take, actor, stride, view)
            strips.append(replace(strip, title=f"{actor.id}, one stride from the {view}"))
    return strips


def _middle_stride(take: Take) -> Ints | None:
    """Even moments from one strike of the right foot up to the next."""
    strikes = [event for event in take.events if event["event"] == "foot_strike" and event["side"] == "right"]
    times = [float(strike["t"] or 0.0) for strike in strikes]
    strides = [(start, end) for start, end in pairwise(times) if end - start < _LONGEST_STRIDE and end <= take.seconds]
    if not strides:
        return None
    return np.unique(np.rint(np.linspace(*strides[len(strides) // 2], _MOMENTS, endpoint=False) * take.fps).astype(int))


def _group_strip(title: str, take: Take, frames: Ints, least_share: float, turn_deg: float) -> Strip:
    size = (_WIDE, 372)
    cameras = plan_cameras(take, size[0] / size[1], least_share, turn_deg)
    return Strip(title, [Shot(frame, cameras[frame], size) for frame in frames.tolist()])


def _person_strip(take: Take, actor: Actor, frames: Ints, view: str | None, cell: Size | None = None) -> Strip:
    """With no view, the head and arms from their best side: a nod is too small to see in a whole figure."""
    person = outlines_of((actor,), frames)
    facing = np.unwrap(person.facing_deg[:, 0], period=360.0)
    # While someone keeps their heading the camera does too, so that a turn of the pelvis shows.
    if np.ptp(facing) < _SAME_WAY_DEG:
        facing[:] = facing.mean()
    turn = VIEWS[view] if view else _best_turn(person)
    framed = person if view else person.upper_bodies()
    anchors = person.ground[:, 0]
    # Turned to one bearing and laid over each other, all the moments are framed at once, and so at one scale.
    offsets = [
        (framed.centres[moment, 0] - anchors[moment]) @ _level_axes(bearing).T
        for moment, bearing in enumerate(facing + turn)
    ]
    centres, radii = np.array(offsets), framed.radii[0]
    width, height, _ = (centres + radii[:, None]).max(axis=(0, 1)) - (centres - radii[:, None]).min(axis=(0, 1))
    size = (_NARROW, int(np.clip(_NARROW * height / width, 400, 580)))
    if width > 0.85 * height:
        size = (_WIDE, 440)
    size = cell or size
    screens = screens_of(take.props, person.ground)
    elevation = (
        elevation_over(screens, person.ground, facing + turn, LOW_ELEVATION_DEG, 5.0) if view else LOW_ELEVATION_DEG
    )
    target, distance = Angle(0.0, elevation, size[0] / size[1]).fit(centres, radii)
    others: frozenset[Actor | Prop] = frozenset(take.actors) - {actor}
    shots = []
    for moment, bearing in enumerate(facing + turn):
        angle = Angle(bearing, elevation, size[0] / size[1])
        camera = angle.camera(anchors[moment] + target @ _level_axes(bearing), distance)
        hiding = in_the_way(take.props, person.at(slice(moment, moment + 1)), camera, int(frames[moment]))
        shots.append(Shot(int(frames[moment]), camera, size, others | hiding, (float(anchors[moment, 1]),)))
    return Strip(f"{actor.id}, {f'from the {view}' if view else 'close up'}", shots)


def _best_turn(person: Outlines) -> float:
    if np.ptp(np.unwrap(person.facing_deg[:, 0], period=360.0)) >= _SAME_WAY_DEG:
        return VIEWS["three-quarter"]
    bearing = best_bearing(person, np.zeros(person.facing_deg.shape), [], LOW_ELEVATION_DEG, 1.0)
    return float(bearing - person.facing_deg[0, 0])


def _level_axes(bearing_deg: float) -> Floats:
    """Rows that take a bearing to +Z."""
    return np.array([direction(bearing_deg + 90.0, 0.0), [0.0, 1.0, 0.0], direction(bearing_deg, 0.0)])


def _lay_out(strips: list[Strip]) -> tuple[list[int], list[tuple[int, int]], Size]:
    """The top of each strip, the corner of each cell, and the size of the sheet."""
    tops, corners, right, bottom = [], [], 0, 0
    for strip in strips:
        width, height = strip.shots[0].size
        across = _MOMENTS if width == _NARROW else _MOMENTS // 2
        tops.append(bottom)
        for index in range(len(strip.shots)):
            line, column = divmod(index, across)
            left, top = _MARGIN + column * (width + _GAP), tops[-1] + _TITLE + line * (height + _GAP)
            corners.append((left, top))
            right, bottom = max(right, left + width), top + height + _GAP
    return tops, corners, (right + _MARGIN, bottom - _GAP + _MARGIN)
