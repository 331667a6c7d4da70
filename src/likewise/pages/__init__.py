"""Self-contained HTML pages, to read and review a result in."""
