"""Compares long texts by the passages that they share."""
