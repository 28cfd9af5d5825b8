"""The parts of the scheduler. `walkon.behavior.schedule` is the way in."""
