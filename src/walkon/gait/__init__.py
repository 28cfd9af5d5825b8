"""The walking model and the stepper."""
