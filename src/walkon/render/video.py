"""H.264 video in an MP4 file, with its sound and subtitles."""

import math
import threading
from collections import deque
from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np

from walkon.arrays import Bytes, Ints
from walkon.kernels import kernel
from walkon.motion.take import Take
from walkon.progress import tracked
from walkon.render.camera import Camera, Size
from walkon.render.cast import Cast, Shot
from walkon.render.director import plan_cameras
from walkon.render.painter import Painter
from walkon.render.tracks import SideTracks
from walkon.threads import thread_count

SIZE = (1280, 720)

_BT709, _LIMITED_RANGE = 1, 1
# The bytes depend on the number of x264's threads, so that is the same on every machine.
_ENCODER_THREADS = 4
_ENCODER_OPTIONS = {"crf": "18", "preset": "fast", "x264-params": "aq-mode=3:cpu-independent=1"}


def write_mp4(take: Take, path: Path) -> None:
    """Film a take."""
    with (
        av.open(str(path.absolute()), "w", format="mp4", options={"movflags": "+faststart"}) as container,
        closing(draw_frames(take, SIZE)) as frames,
    ):
        stream = add_h264_stream(container, take.fps, SIZE)
        side_tracks = SideTracks(container, take)
        for index, planes in enumerate(tracked(frames, "Drawing video", take.frames)):
            frame = av.VideoFrame.from_ndarray(planes, format="yuv420p")
            frame.pts = index
            container.mux(stream.encode(frame))
            side_tracks.write_until(index / take.fps)
        container.mux(stream.encode(None))
        side_tracks.write_until(math.inf)


def add_h264_stream(container: Any, fps: float, size: Size, threads: int = _ENCODER_THREADS) -> Any:
    stream = container.add_stream("libx264", Fraction(fps).limit_denominator(1001), options=dict(_ENCODER_OPTIONS))
    codec = stream.codec_context
    codec.width, codec.height = size
    codec.pix_fmt, codec.color_range = "yuv420p", _LIMITED_RANGE
    codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
    codec.thread_type, codec.thread_count = "FRAME", threads
    return stream


def draw_frames(take: Take, size: Size, threads: int | None = None) -> Generator[Bytes, None, None]:
    """Every frame in order, as from `to_yuv420`. Only a few are held at a time."""
    threads = threads or thread_count()
    shots = [Shot(frame, camera, size) for frame, camera in enumerate(_cameras(take, size))]
    cast, own = Cast(take, shots), threading.local()

    def draw(frame: int) -> Bytes:
        if not hasattr(own, "painter"):
            own.painter = Painter(size)
        return to_yuv420(cast.picture(frame, own.painter))

    with ThreadPoolExecutor(threads) as pool:
        waiting: deque[Future[Bytes]] = deque()
        for frame in range(take.frames):
            waiting.append(pool.submit(draw, frame))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def _cameras(take: Take, size: Size) -> list[Camera]:
    if take.views is None:
        return plan_cameras(take, size[0] / size[1])
    return [Camera(tuple(view[:3]), tuple(view[3:6]), view[6]) for view in take.views.tolist()]


def to_yuv420(picture: Bytes) -> Bytes:
    """BT.709 planes of limited range, (rows x 3 / 2, columns), from a picture (rows, columns, 4) with even sides."""
    rows, columns, _ = picture.shape
    planes = np.empty((rows * 3 // 2, columns), np.uint8)
    blue, red = planes[rows:].reshape(2, rows // 2, columns // 2)
    _convert(picture.view(np.uint32).reshape(rows, columns), planes[:rows], blue, red)
    return planes


@kernel
def _convert(pixels: Ints, luma: Bytes, blue: Bytes, red: Bytes) -> None:
    """The weights are in 65,536ths."""
    for row in range(luma.shape[0]):
        for column in range(luma.shape[1]):
            pixel = pixels[row, column]
            weighted = 11966 * (pixel & 255) + 40254 * (pixel >> 8 & 255) + 4064 * (pixel >> 16 & 255)
            luma[row, column] = (weighted + (33 << 15)) >> 16
    for row in range(blue.shape[0]):
        upper, lower = pixels[2 * row], pixels[2 * row + 1]
        for column in range(blue.shape[1]):
            a, b, c, d = upper[2 * column], upper[2 * column + 1], lower[2 * column], lower[2 * column + 1]
            outer = (a & 0xFF00FF) + (b & 0xFF00FF) + (c & 0xFF00FF) + (d & 0xFF00FF)
            reds, blues = outer & 0xFFFF, outer >> 16
            greens = ((a & 0xFF00) + (b & 0xFF00) + (c & 0xFF00) + (d & 0xFF00)) >> 8
            blue[row, column] = (28784 * blues - 6596 * reds - 22188 * greens + (257 << 17)) >> 18
            red[row, column] = (28784 * reds - 26145 * greens - 2639 * blues + (257 << 17)) >> 18
