"""The helmsman of Parenthoën, Tisseau and Morineau, "Perception active pour acteurs virtuels", re-enacted."""
