"""Behaviours, planned once in Python into orders and track rows."""
