"""Other people's models: Model2Vec, and sentence-transformers' static models and transformers."""

from likewise.scoring.foreign.model import open_foreign, open_foreign_folder

__all__ = ["open_foreign", "open_foreign_folder"]
