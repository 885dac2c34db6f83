"""The evidence format: what a run collected, typed and free of secrets."""
