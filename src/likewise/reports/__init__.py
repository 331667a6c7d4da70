"""Terminal views and HTML pages."""
