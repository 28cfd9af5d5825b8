"""Wheelchairs."""
