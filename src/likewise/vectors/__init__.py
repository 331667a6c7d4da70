"""Vector tables, model folders and vector files."""
