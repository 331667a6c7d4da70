"""Themes, labels and samples: the tasks that put texts into groups."""
