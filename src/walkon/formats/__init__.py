"""One module per file format, found by suffix in the registry."""
