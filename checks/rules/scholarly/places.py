"""Finds the parts of a reference in the document, markup and line breaks included."""

import re

from checks.model.citations import Citation
from checks.model.spans import Field, Span, Syntax
from checks.model.works import BibEntry, Discrepancy, Identifier, Part

_MOST_WORDS = 400


def identifier_span(identifier: Identifier | None, citation: Citation, text: str) -> Span:
    if identifier is None:
        return citation.title.span if citation.title else citation.span
    pattern = re.compile(re.escape(identifier.value), re.IGNORECASE)
    if found := pattern.search(text, *citation.span):
        return Span(*found.span())
    fields = (citation.doi, citation.eprint) if isinstance(citation, BibEntry) else ()
    return next((field.span for field in (*fields, citation.url) if field), citation.span)


def written_field(discrepancy: Discrepancy, citation: Citation, text: str) -> Field | None:
    """The very words that differ, if they can be found."""
    part, written, _ = discrepancy
    own = {
        Part.TITLE: citation.title,
        Part.AUTHORS: citation.authors,
        Part.YEAR: citation.published,
        Part.VENUE: citation.venue if isinstance(citation, BibEntry) else None,
    }[part]
    if own and not citation.span.contains(own.span):
        return None  # inherited, and shared with other entries
    if own and (isinstance(citation, BibEntry) or (own.value == written and not written.endswith("."))):
        return own
    known = own or citation.title or citation.url
    syntax = known.syntax if known else Syntax.MARKDOWN
    start, end = own.span if own and written in own.value else citation.span
    if part is Part.YEAR:
        pattern = rf"(?<![\w/–-])(?<!\w[:.]){written}(?=[a-z]?\s*(?:[.,;)\"]|$)|-[01]\d| [A-Z][a-z]{{2}}\b)"
    else:
        words = re.findall(r"[^\W_]+", written)
        if not 0 < len(words) <= _MOST_WORDS:
            return None
        ending = re.search(r"[)?!]*\Z", written)
        pattern = (
            r"(?<![^\W_])" + r"[\W_]{1,20}".join(words) + f"(?:{re.escape(ending[0] if ending else '')})?"
        )
    found = re.compile(pattern).search(text, start, end)
    return Field(written, Span(*found.span()), syntax) if found else None
