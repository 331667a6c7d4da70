"""Stage 4, score: from the alignment to a number from 0 to 5."""
