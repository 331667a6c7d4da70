"""Stage 1, read: from a text's bytes to its words, values and vector."""
