"""Measurements for the docs. Run one as `python -m benchmarks.<name>`; see docs/benchmarks.md."""
