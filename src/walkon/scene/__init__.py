"""The clock, the tables of people, the order of a frame, and recordings."""
