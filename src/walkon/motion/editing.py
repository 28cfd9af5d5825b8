"""Edits of a clip, on any skeleton. Each returns a new clip."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from walkon.arrays import Floats, Ints
from walkon.body.face import FACE_SHAPES
from walkon.body.skeleton import Skeleton
from walkon.geometry import quat
from walkon.motion.clip import Clip
from walkon.motion.inbetweens import blended_poses, blended_rows, moments, sampled_poses, sampled_rows
from walkon.motion.kinematics import world_pose

_UP = (0.0, 1.0, 0.0)
_MIRROR, _MIRROR_TURN = np.array([-1, 1, 1], np.float32), np.array([1, -1, -1, 1], np.float32)
_SEAM_SECONDS = 0.5  # on each side of a loop's seam


def interpolated(values: Floats, frames: Floats) -> Floats:
    """Rows of `values` at fractional frames. Beyond the ends they hold."""
    return sampled_rows(values, moments(len(values), frames))


def sampled(clip: Clip, frames: Floats) -> Clip:
    """The poses at fractional frames."""
    at = moments(clip.frames, frames)
    return _combined([clip], lambda values: sampled_rows(values, at), sampled_poses(clip.rotations, at))


def at_rate(clip: Clip, fps: float) -> Clip:
    """The same motion at another frame rate, as long as before to within half a frame."""
    frames = np.linspace(0, clip.frames - 1, round(clip.seconds * fps) + 1)
    return replace(sampled(clip, frames), fps=fps)


def trim(clip: Clip, start: float, end: float) -> Clip:
    first, last = round(start * clip.fps), round(end * clip.fps)
    syncs = {point: time - first / clip.fps for point, time in clip.syncs.items() if start <= time <= end}
    return replace(sampled(clip, np.arange(first, last + 1.0)), syncs=syncs)


def retime(clip: Clip, seconds: float) -> Clip:
    """Played faster or slower so as to last this long, at the same frame rate."""
    result = sampled(clip, np.linspace(0, clip.frames - 1, max(round(seconds * clip.fps), 1) + 1))
    scale = result.seconds / max(clip.seconds, 1e-9)
    return replace(result, syncs={point: time * scale for point, time in clip.syncs.items()})


def rotate(clip: Clip, joint: int, turn: Floats) -> Clip:
    """Turn a joint, about its own axes, in every frame."""
    rotations = clip.rotations.copy()
    rotations[:, joint] = quat.mul(rotations[:, joint], turn)
    return replace(clip, rotations=rotations)


def offset(skeleton: Skeleton, clip: Clip, joint: int, shift: Floats) -> Clip:
    """Move a joint, in its parent's frame, in every frame."""
    if joint == 0:
        return replace(clip, root=clip.root + shift)
    offsets = _offsets(skeleton, clip).copy()
    offsets[:, joint] += shift
    return replace(clip, offsets=offsets)


def mirror(skeleton: Skeleton, clip: Clip) -> Clip:
    """Left for right, of a skeleton whose rest pose is its own mirror image across a plane of constant x."""
    partners, offsets = mirror_partners(skeleton), None
    if clip.offsets is not None:
        offsets = skeleton.offsets + (clip.offsets - skeleton.offsets)[:, partners] * _MIRROR
    return replace(
        clip,
        root=clip.root * _MIRROR + (2.0 * skeleton.offsets[0, 0], 0.0, 0.0),
        rotations=clip.rotations[:, partners] * _MIRROR_TURN,
        face=clip.face[:, [FACE_SHAPES.index(_other_side(shape)) for shape in FACE_SHAPES]],
        offsets=offsets,
    )


def mirror_partners(skeleton: Skeleton) -> Ints:
    """Each joint's twin on the other side, or itself: the branch that lies nearest its mirror image."""
    rest = skeleton.rest_positions() - skeleton.offsets[0]
    sums, counts = rest.copy(), np.ones(len(rest))
    for joint in range(len(rest) - 1, 0, -1):
        sums[skeleton.parents[joint]] += sums[joint]
        counts[skeleton.parents[joint]] += counts[joint]
    places, partners = np.stack([rest, sums / counts[:, None]], axis=1), np.arange(len(rest))
    for joint in range(1, len(rest)):
        rivals = np.flatnonzero(skeleton.parents == partners[skeleton.parents[joint]])
        if len(rivals):
            apart = np.linalg.norm(places[rivals] - places[joint] * _MIRROR, axis=-1).sum(axis=-1)
            # Of joints that lie on one another, such as a face's, each keeps to itself.
            partners[joint] = rivals[np.argmin(apart + 1e-6 * (rivals != joint))]
    return np.where(partners[partners] == np.arange(len(rest)), partners, np.arange(len(rest)))


def below(skeleton: Skeleton, joints: Sequence[int]) -> Floats:
    """A mask (joints,) that is 1 for these joints and all that hang from them."""
    mask = np.zeros(len(skeleton.names))
    for joint, parent in enumerate(skeleton.parents):
        mask[joint] = joint in joints or (parent >= 0 and mask[parent])
    return mask


def layer(base: Clip, over: Clip, mask: Floats, additive: bool) -> Clip:
    """`over` in place of `base` as far as the mask (joints,) says, or its change from its first frame added.

    The result is as long as `base`, and goes where that goes. A shorter `over` holds its last pose.
    """
    turns = sampled(over, np.arange(base.frames) * over.fps / base.fps).rotations
    if additive:
        turns = quat.mul(base.rotations, quat.mul(quat.inverse(over.rotations[0]), turns))
    rotations = quat.slerp(base.rotations, turns, mask).astype(np.float32)
    return replace(base, rotations=rotations, syncs=base.syncs or over.syncs)


def loop(skeleton: Skeleton, clip: Clip, times: int = 1, hips: int = 0) -> Clip:
    """Bend the ends to meet, and repeat. Each round sets off from where the last one has got to."""
    if clip.frames < 2:
        return clip
    clip = _carried_by_root(skeleton, clip, hips)
    lever = skeleton.rest_positions()[hips] - skeleton.offsets[0]
    clip = replace(clip, root=clip.root + lever)
    turn = quat.mul(clip.rotations[-1, hips], quat.inverse(clip.rotations[0, hips]))
    yaw = 2.0 * float(np.arctan2(turn[1], turn[3]))
    pivot, travel = clip.root[0] * (1, 0, 1), (clip.root[-1] - clip.root[0]) * (1, 0, 1)

    reach = min(_SEAM_SECONDS * clip.fps, (clip.frames - 1) / 2)
    ramp = np.clip(1.0 - np.arange(clip.frames) / reach, 0.0, 1.0)
    near_start = 0.5 * ramp * ramp * (3.0 - 2.0 * ramp)
    share = near_start - near_start[::-1]
    last = moved(sampled(clip, np.array([clip.frames - 1.0])), -yaw, pivot + travel, -travel, hips).rotations[0]
    gap = quat.to_vector(quat.mul(quat.inverse(clip.rotations[0]), last))
    rotations = quat.mul(clip.rotations, quat.from_vector(gap * share[:, None, None]))
    closed = _combined([clip], lambda values: values + np.multiply.outer(share, values[-1] - values[0]), rotations)
    rounds = [replace(closed, root=np.column_stack([clip.root[:, 0], closed.root[:, 1], clip.root[:, 2]]))]
    for _ in range(times - 1):
        rounds.append(moved(rounds[-1], yaw, pivot, travel, hips))
    whole = joined([rounds[0], *(sampled(each, np.arange(1.0, each.frames)) for each in rounds[1:])])
    return replace(whole, root=whole.root - lever)


def moved(clip: Clip, yaw: float, pivot: Floats, shift: Floats, hips: int = 0) -> Clip:
    """Turned about the vertical through `pivot`, and then shifted. No joint above `hips` may turn."""
    turn, rotations = quat.from_axis_angle(_UP, yaw), clip.rotations.copy()
    rotations[:, hips] = quat.mul(turn, rotations[:, hips])
    return replace(clip, root=quat.rotate(turn, clip.root - pivot) + pivot + shift, rotations=rotations)


def joined(clips: Sequence[Clip]) -> Clip:
    """The frames of one after those of another."""
    return _combined(clips, lambda *parts: np.concatenate(parts), np.concatenate([clip.rotations for clip in clips]))


def blended(a: Clip, frames_a: Floats, b: Clip, frames_b: Floats, shares: Floats) -> Clip:
    """From `a` at a share of 0 to `b` at 1, each at its own fractional frames."""
    at_a, at_b = moments(a.frames, frames_a), moments(b.frames, frames_b)
    rotations = blended_poses(a.rotations, at_a, b.rotations, at_b, shares)
    return _combined([a, b], lambda one, other: blended_rows(one, at_a, other, at_b, shares), rotations)


def _combined(clips: Sequence[Clip], combine: Callable[..., Floats], rotations: Floats) -> Clip:
    """A clip with these rotations, whose other curves each come from the same curve of every clip."""
    offsets = [clip.offsets for clip in clips if clip.offsets is not None]
    shared = [name for name in clips[0].shapes if all(name in clip.shapes for clip in clips)]
    return replace(
        clips[0],
        root=combine(*(clip.root for clip in clips)),
        rotations=rotations.astype(np.float32, copy=False),
        face=combine(*(clip.face for clip in clips)).astype(np.float32, copy=False),
        offsets=combine(*offsets).astype(np.float32) if len(offsets) == len(clips) else None,
        shapes={name: combine(*(clip.shapes[name] for clip in clips)) for name in shared},
    )


def _offsets(skeleton: Skeleton, clip: Clip) -> Floats:
    return np.tile(skeleton.offsets, (clip.frames, 1, 1)) if clip.offsets is None else clip.offsets


def _carried_by_root(skeleton: Skeleton, clip: Clip, hips: int) -> Clip:
    """The same motion of the hips, with the joints above them at rest. Many files leave their root behind."""
    if hips == 0:
        return clip
    positions, turns = world_pose(skeleton, clip.root, clip.rotations, clip.offsets)
    rotations, offsets, joint = clip.rotations.copy(), _offsets(skeleton, clip).copy(), hips
    while joint >= 0:
        rotations[:, joint], offsets[:, joint] = quat.identity(), skeleton.offsets[joint]
        joint = skeleton.parents[joint]
    rotations[:, hips] = turns[:, hips]
    root = positions[:, hips] - skeleton.rest_positions()[hips] + skeleton.offsets[0]
    return replace(clip, root=root, rotations=rotations, offsets=None if clip.offsets is None else offsets)


def _other_side(shape: str) -> str:
    return shape.replace("Left", "Right") if "Left" in shape else shape.replace("Right", "Left")
