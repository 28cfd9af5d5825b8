"""What `walkon` loads on first use."""

import walkon.render  # noqa: F401  (It enters the writers of pictures in the registry.)
from walkon.body.hanim import JOINTS
from walkon.rig.graph import Rig
from walkon.scene.file import load
from walkon.scene.motions import Motion
from walkon.scene.puppets import Puppet
from walkon.scene.recording import Recording
from walkon.scene.scene import Person, Scene
from walkon.scene.things import Thing

__all__ = ["JOINTS", "Motion", "Person", "Puppet", "Recording", "Rig", "Scene", "Thing", "load"]
