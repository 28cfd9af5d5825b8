"""Sitting down on a seat, and standing up from it."""
