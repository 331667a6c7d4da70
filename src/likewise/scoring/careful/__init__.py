"""The careful model: the aligner and a transformer, joined by a small head."""
