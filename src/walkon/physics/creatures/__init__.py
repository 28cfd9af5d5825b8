"""Bodies of masses and springs that move only by their muscles."""
