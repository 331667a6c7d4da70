"""The model's data, as the kernel reads it: words, traits, vectors and constants."""
