"""`themes`: what a collection of texts is about."""
