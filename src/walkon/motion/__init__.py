"""Poses, clips, forward and inverse kinematics."""
