"""Fits a skeleton and weights to a plain mesh. Lengths here are shares of the figure's height."""
