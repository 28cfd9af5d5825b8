"""L-systems that answer to light, soil and obstacles."""
