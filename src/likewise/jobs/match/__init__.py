"""`match`, `search` and `related`: which of some candidates is best."""
