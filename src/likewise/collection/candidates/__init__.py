"""The search that all tasks share: it proposes the pairs that are worth a full score."""
