"""The one path from a table to a result, which every job takes, from Python or the shell."""
