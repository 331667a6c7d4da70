"""`dedupe`: which rows say the same, so that one of them can go."""
