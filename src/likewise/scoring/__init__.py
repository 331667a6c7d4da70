"""Models: from two texts to a score, and the reasons for it."""
