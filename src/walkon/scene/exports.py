"""The files of a gait laboratory. They need the gait analysis and the formats, which know nothing of each other."""

from pathlib import Path

from walkon.formats.c3d import write_markers
from walkon.formats.mot import write_coordinates
from walkon.gait.lab.analysis import foot_events
from walkon.gait.lab.markers import markers_of
from walkon.gait.lab.opensim import coordinates_of
from walkon.gait.lab.skeletons import trial_from_skeleton
from walkon.motion.capture import SkeletonMotion
from walkon.motion.take import Take


def motion_of(take: Take) -> SkeletonMotion:
    (actor,) = take.actors
    return SkeletonMotion(actor.body.skeleton, actor.clip.fps, actor.clip.root, actor.clip.rotations)


def write_mot(take: Take, path: Path) -> None:
    write_coordinates(coordinates_of(motion_of(take)), path)


def write_c3d(take: Take, path: Path) -> None:
    trial = trial_from_skeleton(motion_of(take))
    write_markers(markers_of(trial, foot_events(trial)), path)
