"""From a measured walk to the deficits that come nearest to it."""
