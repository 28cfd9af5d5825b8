"""Adapt normal walking to a body's abilities: deficits constrain each cycle, and the compensations are solved."""
