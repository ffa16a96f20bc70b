"""Pure functions on text, written once for readers, rules and look-ups."""
