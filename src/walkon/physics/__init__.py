"""Particles, cloth, creatures, plants and evolution, on one core of point masses."""
