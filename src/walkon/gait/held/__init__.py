"""Aids that a walker holds or wears."""
