"""Jobs on whole collections: search, match, dedupe, leaks."""
