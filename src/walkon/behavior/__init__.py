"""BML, the scheduler and one controller per kind of behaviour."""
