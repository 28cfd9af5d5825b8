"""The steps of `bake_human.py`."""
