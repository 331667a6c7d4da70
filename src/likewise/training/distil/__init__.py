"""Building the bundled model."""
