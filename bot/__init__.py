"""Gets documents to the engine and findings to people."""
