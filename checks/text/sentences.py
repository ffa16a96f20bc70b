"""Where sentences begin and end."""

import re
from collections.abc import Iterator
from itertools import pairwise

from checks.model.spans import Span

_BREAK = re.compile(
    r"""[.!?][)\]"'”’*_]{0,4}(?=\s+[(\["'“‘*_`]{0,4}[^\Wa-z])|[。！？][」』”）]?|\n[ \t]*\n"""
)
_ABBREVIATION = re.compile(
    r"(?<!\w)(?:[A-Za-z]|vs|al|etc|[Cc]f|[Pp]p|No|Nos|Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sen|Rep|Gov|Gen|Lt|Col|Sgt|Capt"
    r"|Inc|Co|Corp|Ltd|Bros|Ins|Dept|Fig|Vol|Art|Sec|Cir|Fed|Civ|Crim|Evid|Supp|Stat|Rev|Const|Ct|Dist|Pub"
    r"|Jan|Feb|Apr|Aug|Sept|Oct|Nov|Dec)\Z"
)
_INSIDE_A_CITATION = re.compile(r"[A-Z][a-z]{1,4}\.\s+\d")  # "4 Wall. 277"
_MID_SENTENCE = re.compile(r"\n(?<=[a-z,;]\n)(\n?)[a-z]")
_OWN_LINE = re.compile(r"[#|]|[-*+•] |\d{1,3}[.)] ")  # a heading, a table row or a list item
_WRAPPED_SHARE = 0.2  # of lines that end in mid-sentence
_FULL_LINE = 35  # characters: a shorter line was ended on purpose
_SHORT_QUOTATION = 300  # characters, with the words that lead up to it
_LONGEST = 900  # characters


def sentences(text: str, within: Span | None = None) -> Iterator[Span]:
    """The sentences of a text or of one span of it, without the space around them."""
    start, end = within or Span(0, len(text))
    for stop in _BREAK.finditer(text, start, end):
        if stop[0][0] == "." and _ABBREVIATION.search(text, max(start, stop.start() - 5), stop.start()):
            continue
        if sentence := trimmed(text, start, stop.end()):
            yield sentence
        start = stop.end()
    if sentence := trimmed(text, start, end):
        yield sentence


def trimmed(text: str, start: int, end: int, edges: str | None = None) -> Span | None:
    """A stretch without the `edges` (by default, spaces) at either end. None if nothing is left."""
    piece = text[start:end].rstrip(edges)
    end = start + len(piece)
    return Span(end - len(piece.lstrip(edges)), end) if piece else None


def source_sentences(text: str) -> list[str]:
    """A source's sentences, headings and rows. Its lines may be whole paragraphs, or wrapped."""
    found: list[str] = []
    for block in _blocks([line.strip() for line in text.split("\n")]):
        start = 0
        if _BREAK.search(block):
            for span in sentences(block):
                if not _goes_on(block, start, span.end):
                    found += _bounded(block[start : span.end].lstrip())
                    start = span.end
        if start < len(block):
            found += _bounded(block[start:].lstrip())
    return found


def _goes_on(block: str, start: int, stop: int) -> bool:
    """A stop inside a citation or a short quotation ends nothing."""
    if _INSIDE_A_CITATION.search(block, max(0, stop - 6), stop + 2):
        return True
    return stop - start < _SHORT_QUOTATION and sum(block.count(mark, start, stop) for mark in '"“”') % 2 == 1


def _blocks(lines: list[str]) -> Iterator[str]:
    breaks = _MID_SENTENCE.findall("\n".join(lines))
    many = sum(map(bool, lines)) * _WRAPPED_SHARE
    wrapped, double_spaced = len(breaks) > many, breaks.count("\n") > many
    block: list[str] = []
    for before, line in pairwise(["", *lines]):
        if not line:
            continue
        if block:
            open_ended = len(block[-1]) >= _FULL_LINE and block[-1][0] not in "#|"
            follows = (wrapped if before else double_spaced) and not _OWN_LINE.match(line)
            if not (open_ended and (follows or line[0].islower())):
                yield " ".join(block)
                block = []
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
