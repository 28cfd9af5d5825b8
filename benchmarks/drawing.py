"""Drawing a 720p frame beside encoding it to H.264, both on one core. Run: python benchmarks/drawing.py"""

import io
import time

import av
import numpy as np

import walkon
from walkon.motion.take import Take
from walkon.render.cast import Cast, Shot
from walkon.render.director import plan_cameras
from walkon.render.painter import Painter
from walkon.render.video import SIZE, add_h264_stream, to_yuv420

_FRAMES = 90


def three_walkers() -> Take:
    scene = walkon.Scene(seed=1)
    for place, (sex, height) in enumerate([("female", 1.65), ("male", 1.82), ("female", 1.58)]):
        person = scene.add_person(f"walker{place}", at=(0.7 * place, 1.1 * place), sex=sex, height=height)
        person.do(f'<locomotion target="{0.7 * place} 0 {1.1 * place + 12}"/>')
    return scene.run()._take


def measure(take: Take) -> tuple[float, float, int]:
    """CPU seconds a frame to draw and to encode the middle of a take, and the triangles in its last frame."""
    cameras, first = plan_cameras(take, SIZE[0] / SIZE[1]), max((take.frames - _FRAMES) // 2, 0)
    shots = [Shot(frame, cameras[frame], SIZE) for frame in range(take.frames)[first : first + _FRAMES]]
    cast, painter = Cast(take, shots), Painter(SIZE)

    def draw(index: int) -> av.VideoFrame:
        planes = to_yuv420(painter.paint(cast.figures(index), shots[index].camera))
        frame = av.VideoFrame.from_ndarray(planes, format="yuv420p")
        frame.pts = index
        return frame

    draw(0)  # Compiles or loads the kernels.
    file = io.BytesIO()
    with av.open(file, "w", format="mp4") as container:
        stream = add_h264_stream(container, take.fps, SIZE, threads=1)
        started = time.process_time()
        frames = [draw(index) for index in range(len(shots))]
        drawn = time.process_time()
        for frame in [*frames, None]:
            container.mux(stream.encode(frame))
        encoded = time.process_time()

    file.seek(0)
    with av.open(file, "r") as film:
        for before, after in zip(frames, film.decode(video=0), strict=True):
            if np.abs(before.to_ndarray().astype(int) - after.to_ndarray()).mean() > 1.0:
                raise SystemExit("The video differs from the frames that were drawn.")
    triangles = sum(len(figure.surface.triangles) for figure in cast.figures(len(shots) - 1))
    return (drawn - started) / len(shots), (encoded - drawn) / len(shots), triangles


def main() -> None:
    drawing, encoding, triangles = measure(three_walkers())
    print(f"Drawing {triangles:,} triangles: {1000 * drawing:.1f} ms a frame")
    print(f"Encoding to H.264: {1000 * encoding:.1f} ms a frame")
    print(f"Drawing costs {drawing / encoding:.2f} times as much as encoding (the goal is at most 2)")


if __name__ == "__main__":
    main()
