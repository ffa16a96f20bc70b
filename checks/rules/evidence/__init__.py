"""The evidence standard, in Markdown."""
