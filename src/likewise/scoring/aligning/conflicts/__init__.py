"""Stage 3, conflicts: finds the differences that change the meaning."""
