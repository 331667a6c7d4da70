"""Making models: word2vec, distillation, fitting a head."""
