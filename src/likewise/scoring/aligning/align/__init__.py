"""Stage 2, align: links each word to its counterpart in the other text."""
