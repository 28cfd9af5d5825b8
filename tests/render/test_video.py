import av
import numpy as np
import pytest

from render.shapes import RED, glider, showing
from walkon import progress
from walkon.motion.take import Take
from walkon.render.director import plan_cameras
from walkon.render.stills import still
from walkon.render.video import draw_frames, to_yuv420, write_mp4


def glide(frames, fps=30.0):
    return Take((glider([(0, 0.1 * frame) for frame in range(frames)], fps=fps),))


@pytest.mark.parametrize(("frames", "fps"), [(1, 30.0), (5, 30000 / 1001), (3, 0.5), (4, 240.0)])
def test_a_video_has_every_frame_at_its_time(tmp_path, frames, fps):
    write_mp4(glide(frames, fps), tmp_path / "film.part")
    with av.open(tmp_path / "film.part") as film:
        times = [frame.time for frame in film.decode(video=0)]
        assert film.duration / 1e6 == pytest.approx(frames / fps, abs=2e-3)
    assert times == pytest.approx(np.arange(frames) / fps, abs=1e-4)


def test_a_video_streams_and_shows_the_colours_that_were_drawn(tmp_path):
    take, path, heard = glide(4), tmp_path / "film.mp4", []
    with progress.listening(lambda *report: heard.append(report[1:])):
        write_mp4(take, path)
    assert heard == [(done, 4) for done in range(5)]
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")
    with av.open(path) as film:
        codec = film.streams.video[0].codec_context
        last = list(film.decode(video=0))[-1].to_ndarray(format="rgb24").astype(int)
        assert (codec.name, codec.pix_fmt, codec.width, codec.height) == ("h264", "yuv420p", 1280, 720)
        assert (codec.colorspace, codec.color_primaries, codec.color_trc, codec.color_range) == (1, 1, 1, 1)
    drawn = np.array(still(take, -1, view=plan_cameras(take, 16 / 9)[-1]))
    assert np.abs(last - drawn).mean() < 2.5
    assert np.abs(np.median((last - drawn)[showing(drawn, RED)], axis=0)).max() <= 3


def test_the_same_take_gives_the_same_bytes(tmp_path):
    for name in "ab":
        write_mp4(glide(8), tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_threads_change_no_pixel():
    alone, together = (list(draw_frames(glide(9), (160, 90), threads)) for threads in (1, 3))
    np.testing.assert_array_equal(alone, together)
    assert (alone[0] != alone[-1]).any()


def test_planes_follow_bt709():
    picture = np.random.default_rng(2).integers(256, size=(6, 44, 4), dtype=np.uint8)
    rgb = picture[..., :3] / 255
    luma = rgb @ [0.2126, 0.7152, 0.0722]
    chroma = np.array([(rgb[..., 2] - luma) / 1.8556, (rgb[..., 0] - luma) / 1.5748])
    expected = [16 + 219 * luma.ravel(), 128 + 224 * chroma.reshape(2, 3, 2, 22, 2).mean(axis=(2, 4)).ravel()]
    np.testing.assert_allclose(to_yuv420(picture).ravel(), np.concatenate(expected), atol=0.51)
