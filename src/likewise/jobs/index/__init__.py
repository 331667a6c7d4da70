"""Texts that are embedded once, searched many times, and kept in a file."""
