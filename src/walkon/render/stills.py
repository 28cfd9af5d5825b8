"""Single pictures."""

import math

import numpy as np
from PIL import Image

from walkon.geometry import quat
from walkon.motion.kinematics import world_pose
from walkon.motion.skinning import pack_skin, pose_skin
from walkon.motion.take import Take
from walkon.render.camera import Camera, Size, direction
from walkon.render.figures import Figure, surface_of
from walkon.render.painter import Painter, origin_for

VIEWS = {"front": 0.0, "three-quarter": -35.0, "side": -90.0, "right": -90.0, "left": 90.0, "back": 180.0}


def still(
    take: Take, frame: int = 0, *, size: Size = (1280, 720), view: str | float | Camera = "three-quarter"
) -> Image.Image:
    """One frame, from a named side of the first actor, from so many degrees to their left, or through a camera."""
    poses = [world_pose(a.body.skeleton, a.clip.root[[frame]], a.clip.rotations[[frame]]) for a in take.actors]
    if not isinstance(view, Camera):
        x, _, z = quat.rotate(poses[0][1][0, 0], np.array([0.0, 0.0, 1.0]))
        bearing = math.degrees(math.atan2(x, z)) + (VIEWS[view] if isinstance(view, str) else view)
        points = np.concatenate([places[0] for places, _ in poses])
        low, high = points.min(axis=0), points.max(axis=0) + [0.0, 0.12, 0.0]
        middle = (low + high) / 2
        span = max(high[1] - low[1] + 0.3, (math.hypot(*(high - low)[::2]) + 0.3) * size[1] / size[0])
        view = Camera(tuple(middle + direction(bearing, 8.0) * span * 2.25), tuple(middle))
    origin, figures = origin_for(view), []
    for actor, (places, turns) in zip(take.actors, poses, strict=True):
        skin = actor.body.skin()
        posed = pose_skin(pack_skin(skin), places[0] - origin, turns[0], actor.clip.face[frame])
        figures.append(Figure(*posed, surface_of([part.mesh for part in skin.parts])))
    for prop in take.props:
        positions = (prop.mesh.positions + (prop.at - origin)).astype(np.float32)
        figures.append(Figure(positions, prop.mesh.normals, surface_of([prop.mesh])))
    return Image.fromarray(Painter(size).paint(figures, view)[..., :3])
