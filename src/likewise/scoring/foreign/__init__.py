"""Other people's models: Model2Vec, and sentence-transformers' static models and transformers."""
