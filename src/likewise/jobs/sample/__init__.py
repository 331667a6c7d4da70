"""`sample`: a few texts that cover a collection."""
