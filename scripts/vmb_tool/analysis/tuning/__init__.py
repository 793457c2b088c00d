"""Chooses the algorithms that are right and faster than the default."""
