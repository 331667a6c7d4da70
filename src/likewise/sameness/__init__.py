"""Decides whether two texts say the same."""
