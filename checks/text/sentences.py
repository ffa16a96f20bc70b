"""Where sentences begin and end."""

import re
from collections.abc import Iterator

from checks.model.spans import Span

_BREAK = re.compile(r"""[.!?。][)\]"'”’*_]{0,4}(?=\s+[(\["'“‘*_`]{0,4}[^\Wa-z])|\n[ \t]*\n""")
_ABBREVIATION = re.compile(
    r"(?<!\w)(?:[A-Za-z]|vs|al|etc|cf|pp|No|Nos|Mr|Mrs|Ms|Dr|St|Jr|Inc|Co|Corp|Ltd|Fig|Vol|Art|Sec|Cir)\Z"
)
_MID_SENTENCE = re.compile(r"\n(?<=[a-z,;]\n) {0,12}[a-z]")
_OWN_LINE = re.compile(r"[#|]|[-*+•] |\d{1,3}[.)] ")  # a heading, a table row or a list item
_WRAPPED_SHARE = 0.12  # of line ends that fall in mid-sentence
_FULL_LINE = 35  # characters: a shorter line was ended on purpose
_LONGEST = 900  # characters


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


def source_sentences(text: str) -> list[str]:
    """A source's sentences, headings and rows. Its lines may be whole paragraphs, or wrapped."""
    lines = text.split("\n")
    wrapped = len(_MID_SENTENCE.findall(text)) > len(lines) * _WRAPPED_SHARE
    found: list[str] = []
    for block in _blocks(lines, wrapped):
        if _BREAK.search(block):
            found += [block[start:end] for start, end in sentences(block)]
        elif block:
            found.append(block)
    return [piece for sentence in found for piece in _bounded(sentence)]


def _blocks(lines: list[str], wrapped: bool) -> Iterator[str]:
    block: list[str] = []
    for line in map(str.strip, lines):
        runs_on = block and line and len(block[-1]) >= _FULL_LINE and not _OWN_LINE.match(block[-1], 0, 1)
        if not (runs_on and (line[0].islower() or (wrapped and not _OWN_LINE.match(line)))):
            yield " ".join(block)
            block = []
        if line:
            block.append(line)
    yield " ".join(block)


def _bounded(sentence: str) -> Iterator[str]:
    """Text that never ends a sentence comes in pieces, cut between words where there are any."""
    start = 0
    while len(sentence) - start > _LONGEST:
        space = sentence.rfind(" ", start + _LONGEST // 2, start + _LONGEST)
        end = space if space > 0 else start + _LONGEST
        yield sentence[start:end]
        start = end
    yield sentence[start:]
