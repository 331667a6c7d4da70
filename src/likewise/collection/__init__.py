"""What the jobs share when they work on a whole collection of texts."""
