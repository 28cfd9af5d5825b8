"""walkon: virtual humans of every ability."""
