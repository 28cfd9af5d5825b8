"""Drawing the built-in scene at 720p beside encoding it to H.264, on one core."""

import io
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from timing import Row

import walkon
from walkon.motion.take import Take
from walkon.render.cast import Cast, Shot
from walkon.render.director import plan_cameras
from walkon.render.painter import Painter
from walkon.render.video import SIZE, add_h264_stream, to_yuv420

_BUILT_IN = Path(walkon.__file__).parent / "scene" / "builtin.yaml"


def timed(take: Take) -> tuple[float, float]:
    """CPU seconds a frame to draw a take and to encode it."""
    shots = [Shot(frame, camera, SIZE) for frame, camera in enumerate(plan_cameras(take, SIZE[0] / SIZE[1]))]
    cast, painter = Cast(take, shots), Painter(SIZE)

    def draw(index: int) -> av.VideoFrame:
        planes = to_yuv420(cast.picture(index, painter))
        frame = av.VideoFrame.from_ndarray(planes, format="yuv420p")
        frame.pts = index
        return frame

    draw(0)  # Compiles or loads the kernels.
    file, drawing = io.BytesIO(), 0.0
    with av.open(file, "w", format="mp4") as container:
        stream = add_h264_stream(container, take.fps, SIZE, threads=1)
        started = time.process_time()
        # Frame by frame in turn, so that both jobs meet the same load on the machine.
        for index in range(take.frames):
            before = time.process_time()
            frame = draw(index)
            drawing += time.process_time() - before
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
        encoding = time.process_time() - started - drawing

    file.seek(0)
    with av.open(file, "r") as film:
        (last,) = deque(film.decode(video=0), maxlen=1)
    if np.abs(frame.to_ndarray().astype(int) - last.to_ndarray()).mean() > 1.0:
        raise SystemExit("The video does not end with the last frame that was drawn.")
    return drawing / take.frames, encoding / take.frames


def measure() -> Iterator[Row]:
    drawing, encoding = timed(walkon.load(_BUILT_IN).run()._take)
    yield Row("Drawing a 720p frame of the built-in scene", drawing, "Encoding it to H.264", encoding, 2)
