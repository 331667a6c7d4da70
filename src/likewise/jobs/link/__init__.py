"""Tells which records are the same thing, from the evidence in each of their columns."""
