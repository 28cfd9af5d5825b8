"""Single pictures."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from walkon.errors import InputError, suggest
from walkon.motion.take import Actor, Prop, Take
from walkon.render.camera import Camera, Size
from walkon.render.cast import Cast, Shot
from walkon.render.framing import Angle, elevation_for
from walkon.render.outlines import HEAD, HIPS, Outlines, corners_of, hidden_by, outlines_of
from walkon.render.painter import Painter
from walkon.render.screening import hides_all

# Degrees round a person from straight ahead, toward their left.
VIEWS = {"front": 0.0, "three-quarter": -35.0, "side": -90.0, "right": -90.0, "left": 90.0, "back": 180.0}

_HANDY = 0.6  # metres


def still(
    take: Take,
    frame: int = 0,
    *,
    size: Size = (1280, 720),
    view: str | float | Camera = "three-quarter",
    actor: str | None = None,
) -> Image.Image:
    """One frame of a take; a negative one counts from the end.

    `view` is a camera, or else a name in `VIEWS` or a number of degrees round a person. That person is `actor`, who
    then fills the picture; by default it is the first, and everyone is framed. Whatever would hide those who are
    framed is left out, unless a camera is given.
    """
    if not -take.frames <= frame < take.frames:
        raise InputError(f"There is no frame {frame}: the take has frames 0 to {take.frames - 1}.")
    frame %= take.frames
    painter = Painter(size)
    shot = Shot(frame, view, size) if isinstance(view, Camera) else _framed(take, frame, size, view, actor)
    cast = Cast(take, [shot])
    return Image.fromarray(cast.picture(0, painter)).convert("RGB")


def in_the_way(props: Sequence[Prop], people: Outlines, camera: Camera, frame: int) -> frozenset[Prop]:
    """Scenery stays unless it hides a whole body, as the floor above does. A small thing that is moved stays."""
    eye, trunks = np.array(camera.eye), people.centres[:, :, [HEAD, HIPS]]

    def hides(prop: Prop) -> bool:
        if prop.scenery:
            return hides_all(prop, trunks, eye)
        box = corners_of(prop, frame)
        handled = prop.positions is not None and np.ptp(box, axis=0).max() < _HANDY
        return not handled and bool(hidden_by(box, people, eye).any())

    return frozenset(filter(hides, props))


def _framed(take: Take, frame: int, size: Size, view: str | float, actor: str | None) -> Shot:
    if isinstance(view, str) and view not in VIEWS:
        raise InputError(f"There is no view '{view}'. {suggest(view, VIEWS)}")
    actors = tuple(one for one in take.actors if actor in (None, one.id))
    if not actors:
        raise InputError(f"There is no person '{actor}'. {suggest(str(actor), (one.id for one in take.actors))}")
    people = outlines_of(actors, np.array([frame]))
    bearing = people.facing_deg[0, 0] + (VIEWS[view] if isinstance(view, str) else view)
    angle = Angle(bearing, elevation_for(people), size[0] / size[1])
    camera = angle.camera(*angle.fit(people.centres, people.radii))
    hiding: set[Actor | Prop] = set(in_the_way(take.props, people, camera, frame))
    for other in set(take.actors) - set(actors):
        joints = outlines_of((other,), np.array([frame])).centres[0, 0]
        if hidden_by(np.array([joints.min(axis=0), joints.max(axis=0)]), people, np.array(camera.eye)).any():
            hiding.add(other)
    return Shot(frame, camera, size, frozenset(hiding), tuple(people.ground[0, :, 1].tolist()))
