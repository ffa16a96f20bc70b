"""Rules on what the look-ups learned about cases and regulations."""
