"""Kernels that play track rows onto everybody's posture, one module for each kind."""
