"""Everything that knows about documents and sources, and nothing about GitHub."""

__version__ = "0.1.0"
