"""Walking on the ground of a place: what can be passed, where feet land, and how the body gets up and down."""
