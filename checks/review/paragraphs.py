"""Finds the new prose that cites nothing, in documents held to the evidence standard."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate

from checks.config import Config
from checks.model.citations import Convention, Link
from checks.model.documents import BlockKind, Document
from checks.model.review import Concern
from checks.model.spans import Field, Span
from checks.review.questions import Question, Submission, is_wanted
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
    """The sentences of each paragraph that has no citation mark and no link, and is no source entry."""
    layout = document.layout
    citations = [citation for citation in document.citations if not isinstance(citation, Link)]
    cited = [citation.span for citation in citations] + [link.span for link in layout.links]
    cited += [claim.marker or claim.span for citation in citations for claim in citation.claims]
    cited.sort()
    reach = list(accumulate((span.end for span in cited), max, initial=0))
    for block in layout.blocks:
        if block.kind in _PROSE and reach[bisect_left(cited, Span(block.span.end, 0))] <= block.span.start:
            # The sentences come from the prose, where comments are blank, so no hidden text is sent.
            found = (Field(squeeze(s.of(layout.prose)), s) for s in sentences(layout.prose, block.span))
            yield [sentence for sentence in found if sentence.value.count(" ") >= _FEWEST_WORDS - 1]
