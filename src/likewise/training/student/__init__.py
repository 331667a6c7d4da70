"""Fits an aligning model's table to a teacher's embeddings, for `adapt` and for the builder."""
