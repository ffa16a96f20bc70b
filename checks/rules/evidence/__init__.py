"""The evidence standard, in Markdown. Its dates and tiers are judged with those of the other formats."""

from checks.rules.evidence import caveats, entries, structure

__all__ = ["caveats", "entries", "structure"]
