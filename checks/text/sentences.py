"""Where sentences begin and end."""

import re
from collections.abc import Iterator

from checks.model.spans import Span

_BREAK = re.compile(r"""[.!?。][)\]"'”’*_]{0,4}(?=\s+[(\["'“‘*_`]{0,4}[^\Wa-z])|\n[ \t]*\n""")
_ABBREVIATION = re.compile(
    r"(?<!\w)(?:[A-Za-z]|vs|al|etc|cf|pp|No|Nos|Mr|Mrs|Ms|Dr|St|Jr|Inc|Co|Corp|Ltd|Fig|Vol|Art|Sec|Cir)\Z"
)


def sentences(text: str, within: Span | None = None) -> Iterator[Span]:
    """The sentences of a text or of one span of it, without the space around them."""
    start, end = within or Span(0, len(text))
    for stop in _BREAK.finditer(text, start, end):
        if stop[0][0] == "." and _ABBREVIATION.search(text, max(start, stop.start() - 5), stop.start()):
            continue
        yield from _trimmed(text, start, stop.end())
        start = stop.end()
    yield from _trimmed(text, start, end)


def _trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    piece = text[start:end]
    if piece.strip():
        yield Span(end - len(piece.lstrip()), start + len(piece.rstrip()))
