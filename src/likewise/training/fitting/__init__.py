"""`fit`: adapts a model's scale and threshold to the user's labels."""
