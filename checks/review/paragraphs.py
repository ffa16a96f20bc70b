"""Finds the new prose that cites nothing, in documents held to the evidence standard."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise

from checks.config import Config
from checks.model.citations import Convention, Link
from checks.model.documents import BlockKind, Document
from checks.model.review import Concern
from checks.model.spans import Field, Span
from checks.review.questions import Question, Submission, is_wanted
from checks.text.html import markdown_content
from checks.text.sentences import sentences
from checks.text.wording import shorten, squeeze

_PROSE = (BlockKind.PARAGRAPH, BlockKind.LIST_ITEM, BlockKind.QUOTE)
_FEWEST_WORDS = 6  # anything shorter is a label, not a statement
_SENTENCES_A_CALL = 10
_LONGEST_SENTENCE = 600


def paragraph_questions(submission: Submission, config: Config) -> Iterator[Question]:
    document, before, _ = submission
    if Convention.EVIDENCE not in document.conventions or not is_wanted(Concern.UNCITED, config):
        return
    known = {sentence.value for paragraph in _uncited(before) for sentence in paragraph} if before else set()
    for paragraph in _uncited(document):
        new = [sentence for sentence in paragraph if sentence.value not in known]
        for start in range(0, len(new), _SENTENCES_A_CALL):
            asked = tuple(new[start : start + _SENTENCES_A_CALL])
            yield Question(
                path=document.path,
                material={"sentences": [shorten(sentence.value, _LONGEST_SENTENCE) for sentence in asked]},
                concerns=(Concern.UNCITED,),
                sentences=asked,
            )


def _uncited(document: Document) -> Iterator[list[Field]]:
    """The sentences of each paragraph that has no citation mark and no link, and is no source entry.

    A list counts as part of the paragraph before it, which may cite for it: "The manual [1] lists:".
    """
    cites = _citing(document)
    paragraph: list[Field] = []
    covered = False
    for block in document.layout.blocks:
        if block.kind is not BlockKind.LIST_ITEM:
            yield paragraph
            paragraph = []
            covered = cites(block.span) and block.span.of(document.text).rstrip("*_ \n").endswith(":")
        if block.kind in _PROSE and not covered and not cites(block.span):
            paragraph += _statements(document, block.span)
    yield paragraph


def _citing(document: Document) -> Callable[[Span], bool]:
    citations = [citation for citation in document.citations if not isinstance(citation, Link)]
    marks = [citation.span for citation in citations] + [link.span for link in document.layout.links]
    marks += [claim.marker or claim.span for citation in citations for claim in citation.claims]
    marks.sort()
    reach = list(accumulate((mark.end for mark in marks), max, initial=0))
    return lambda span: reach[bisect_left(marks, Span(span.end, 0))] > span.start


def _statements(document: Document, block: Span) -> Iterator[Field]:
    """As a reader sees them: with their inline code, and without markup or comments."""
    spans = list(sentences(document.layout.prose, block))
    cuts = [block.start, *(span.end for span in spans[:-1]), block.end]
    for span, (start, end) in zip(spans, pairwise(cuts), strict=False):
        written = " ".join(line.lstrip(" \t>") for line in document.text[start:end].split("\n"))
        shown = squeeze(markdown_content(written).text)
        if len(shown.split()) >= _FEWEST_WORDS:
            yield Field(shown, span)
