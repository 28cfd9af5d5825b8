"""Senses, fuzzy cognitive maps, affordances and planning. A mind gives intents, and never poses."""
