"""Meshes with no skeleton: scans and sculpts."""
