"""score, dedupe and leaks on a Dask cluster. See docs/scale.md."""
