"""Video textures (Schödl and others, 2000): a short video that plays for ever, by jumps between frames that match."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import av
import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import shortest_path

from walkon.arrays import Bytes, Floats
from walkon.errors import InputError
from walkon.motion.graph import build_graph, feature_distances, windows
from walkon.render.video import add_h264_stream

MOST_FRAMES, WIDEST = 900, 960
_SMALL = 48  # pixels across the pictures that are compared
_FADE = 4  # frames on each side of a jump
_SHORTEST = 0.7  # seconds of a jump
_TAKEN = 0.5  # the chance of taking a jump that is passed


@dataclass(frozen=True, slots=True, eq=False)
class Loop:
    """The last of `order` leads back to the first."""

    frames: list[Bytes]  # each (rows, columns, 3)
    fps: float
    order: list[int]

    def pictures(self) -> Iterator[Bytes]:
        """About each jump, the run that is left fades into the run that is joined."""
        count = len(self.order)
        for at in range(count):
            shares: dict[int, float] = {}
            for shift in range(-_FADE, _FADE + 1):
                source = self.order[(at + shift) % count] - shift
                shares[source] = shares.get(source, 0.0) + 1.0 / (2 * _FADE + 1)
            mixed = sum(np.float32(share) * self.frames[source] for source, share in shares.items())
            yield np.asarray(mixed + 0.5).astype(np.uint8)

    def measures(self) -> dict[str, float]:
        """Mean changes of a pixel, of 255, from one frame to the next."""
        played = np.array([_small(each) for each in self.pictures()])
        given = np.array([_small(each) for each in self.frames])
        own, source = (np.abs(each - np.roll(each, -1, axis=0)).mean(axis=(1, 2)) for each in (played, given))
        jumps = np.flatnonzero(np.roll(self.order, -1) != np.add(self.order, 1))
        found = {"worst_seam": own[jumps].max(), "usual_change": np.median(source[:-1]), "plain_loop_seam": source[-1]}
        return {"jumps": len(jumps), **{name: round(float(value), 4) for name, value in found.items()}}

    def write(self, path: Path) -> None:
        with av.open(str(path.absolute()), "w", format="mp4", options={"movflags": "+faststart"}) as container:
            stream = add_h264_stream(container, self.fps, (self.frames[0].shape[1], self.frames[0].shape[0]))
            for index, picture in enumerate(self.pictures()):
                frame = av.VideoFrame.from_ndarray(picture, "rgb24").reformat(format="yuv420p", dst_colorspace="ITU709")
                frame.pts = index
                container.mux(stream.encode(frame))
            container.mux(stream.encode(None))


def read_video(path: Path) -> tuple[list[Bytes], float]:
    """Its first MOST_FRAMES frames, no larger than WIDEST, and their rate. It is opened as a file, never as a list."""
    try:
        with path.open("rb") as file, av.open(file, "r", container_options={"protocol_whitelist": "none"}) as container:
            stream = container.streams.video[0]
            shrunk = min(WIDEST / max(stream.width, stream.height, 1), 1.0)
            width, height = (max(int(side * shrunk) // 2 * 2, 2) for side in (stream.width, stream.height))
            frames = islice(container.decode(stream), MOST_FRAMES)
            pictures = [each.reformat(width, height, "rgb24").to_ndarray().astype(np.uint8) for each in frames]
            return pictures, float(stream.average_rate or 30)
    except (OSError, av.FFmpegError, IndexError) as error:
        raise InputError(
            f"it cannot be read as a video: {getattr(error, 'strerror', 'it has no pictures')}", source=str(path)
        ) from None


def loop_of(frames: list[Bytes], fps: float, seconds: float, seed: int) -> Loop:
    """A walk of at least `seconds` through the graph of jumps, and then the shortest way back to its start."""
    count, shortest = len(frames), max(round(_SHORTEST * fps), 2 * _FADE + 1)
    if count < 2 * (shortest + _FADE):
        raise InputError(f"a video texture needs at least {2 * (shortest + _FADE)} frames, and the video has {count}")
    distances = feature_distances(windows(np.array([_small(each) for each in frames]), _FADE, 2))
    usable = (np.arange(count) >= _FADE) & (np.arange(count) < count - _FADE - 1)
    every = build_graph(distances, usable, np.inf, shortest)
    if not len(every.costs):
        raise InputError("the video never comes back to anything like an earlier frame")
    backward = every.costs[every.ends < every.starts]
    graph = build_graph(distances, usable, 1.1 * np.sort(backward)[:8].max() + 1e-6, shortest)
    on = np.flatnonzero(graph.kept[:-1] & graph.kept[1:])
    edges = np.r_[on, graph.starts], np.r_[on, graph.ends] + 1
    random, order = np.random.default_rng(seed % 2**63), [int(np.flatnonzero(graph.kept)[0])]
    toll = np.r_[np.ones(len(on)), np.full(len(graph.starts), shortest)]
    _, homeward = shortest_path(
        coo_matrix((toll, edges[::-1]), (count, count)).tocsr(), indices=order[0], return_predecessors=True
    )
    since = 0
    while len(order) < seconds * fps or order[-1] == order[0]:
        here, jumps = order[-1], graph.ends[graph.starts == order[-1]] + 1
        jumping = len(jumps) and (not graph.kept[here + 1] or (since > shortest and random.random() < _TAKEN))
        order.append(int(random.choice(jumps)) if jumping else here + 1)
        since = 0 if jumping else since + 1
    while (following := int(homeward[order[-1]])) != order[0]:
        order.append(following)
    return Loop(frames, fps, order)


def _small(picture: Bytes) -> Floats:
    cell = max(max(picture.shape[:2]) // _SMALL, 1)
    rows, columns = (max(side // cell, 1) for side in picture.shape[:2])
    some = picture[: rows * cell, : columns * cell]
    return np.asarray(some.reshape(rows, -1, columns, some.shape[1] // columns * 3).mean(axis=(1, 3), dtype=np.float32))
