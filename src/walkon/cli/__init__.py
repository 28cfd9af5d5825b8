"""Arguments in, one call, a message out."""
