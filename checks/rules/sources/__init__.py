"""Rules on what opening a source showed."""

from checks.rules.sources import freshness, links, numbers, quotations

__all__ = ["freshness", "links", "numbers", "quotations"]
