"""An endless loop, from the user's own video or from the example's scene."""

from typing import Any

from walkon.errors import InputError
from walkon.examples.catalogue import FILES, Order
from walkon.formats.registry import check_outputs
from walkon.outputs import explaining, staged
from walkon.progress import tracked
from walkon.render.cast import Cast, Shot
from walkon.render.director import plan_cameras
from walkon.render.looping import loop_of, read_video
from walkon.render.painter import Painter
from walkon.scene.file import SceneFile

_SIZE, _SECONDS = (640, 360), 20.0


def run(order: Order) -> dict[str, Any]:
    """A .mp4 gets the loop, and any other output the scene that it was made from."""
    loops = [path for path in dict.fromkeys(order.outputs) if path.suffix.lower() == ".mp4"]
    others = [path for path in order.outputs if path not in loops]
    check_outputs(order.outputs, 0)
    if order.source and others:
        raise InputError("a loop of your own video is written as .mp4", source=str(others[0]))
    if order.source:
        frames, fps = read_video(order.source)
    else:
        recording = SceneFile(FILES["video-texture"]).build(order.seed).run(fps=order.fps)
        recording.save(*others)
        if not (loops or order.measured):
            return {}
        take, painter, fps = recording._take, Painter(_SIZE), order.fps
        shots = [Shot(frame, camera, _SIZE) for frame, camera in enumerate(plan_cameras(take, _SIZE[0] / _SIZE[1]))]
        cast = Cast(take, shots)
        frames = [cast.picture(at, painter)[..., :3] for at in tracked(range(len(shots)), "Drawing video", len(shots))]
    try:
        loop = loop_of(frames, fps, _SECONDS, order.seed or 0)
    except InputError as error:
        raise InputError(error.cause, source=str(order.source or FILES["video-texture"])) from None
    with staged(loops) as drafts:
        for path, draft in zip(loops, drafts, strict=True):
            with explaining(path):
                loop.write(draft)
    return {
        "seconds": round(len(loop.order) / fps, 3),
        "source_seconds": round(len(frames) / fps, 3),
        **loop.measures(),
    }
