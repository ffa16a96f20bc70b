"""Rules on what opening a source showed."""

from checks.rules.sources import links

__all__ = ["links"]
