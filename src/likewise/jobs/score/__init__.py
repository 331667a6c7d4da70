"""`score` and `compare`: how alike given pairs are."""
