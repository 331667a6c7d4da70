"""The bundled kind of model: cosine, word alignment, conflicts and a head, in one kernel."""
