"""Places: floors, ramps and stairs."""
