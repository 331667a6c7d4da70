"""Finds test texts in training data. `search` runs the steps; the others each find a kind."""
