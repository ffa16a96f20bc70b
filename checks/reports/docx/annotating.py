"""Highlights stretches of a Word file and anchors comments on them, without changing its text."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from datetime import UTC, datetime
from itertools import count, pairwise
from typing import Any, NamedTuple

from docx.document import Document as WordFile
from docx.enum.text import WD_COLOR_INDEX
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.part import XmlPart
from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from checks.model.findings import Severity
from checks.model.spans import Span
from checks.reports.docx.remarks import Line, Remark
from checks.text.wording import shorten

Element = Any  # python-docx makes the methods of its elements as it loads

_RUN, _TEXT, _PROPERTIES, _ID = map(qn, ("w:r", "w:t", "w:rPr", "w:id"))
_BODY, _TEXT_BOX = qn("w:body"), qn("w:txbxContent")
_ASIDES = {qn("w:footnote"): "footnote", qn("w:endnote"): "endnote", _TEXT_BOX: "text box"}
_CALLS = {qn("w:footnoteReference"): qn("w:footnote"), qn("w:endnoteReference"): qn("w:endnote")}
_START, _END, _REFERENCE = "w:commentRangeStart", "w:commentRangeEnd", "w:commentReference"
_PAST_ANY_NOTE_ID = 1_000_000
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


class Piece(NamedTuple):
    """One child of a run, and the text that it stands for."""

    span: Span
    element: Element
    verbatim: bool = True  # False for words that stand for the span, but not at its offsets


class Annotator:
    def __init__(self, word: WordFile) -> None:
        self._ids = count(max((comment.comment_id + 1 for comment in word.comments), default=0))
        calls = reversed(list(word.element.iter(*_CALLS)))
        self._calls = {(_CALLS[call.tag], call.get(_ID)): call for call in calls}
        comments: Any = word.part.part_related_by(RELATIONSHIP_TYPE.COMMENTS)
        self._comments_part = comments
        self._parts = {p.element: p for p in word.part.package.iter_parts() if isinstance(p, XmlPart)}
        self._commented_notes: dict[Element, Element] = {}
        if self._calls:
            self._number_past_the_notes()

    def _number_past_the_notes(self) -> None:
        """LibreOffice 7.4 mixes the ids of comments with those of notes, and shows the wrong notes."""
        self._ids = count(_PAST_ANY_NOTE_ID)
        numbers: dict[str, str] = defaultdict(lambda: str(next(self._ids)))
        for root in self._parts:
            for mark in root.iter(*map(qn, ("w:comment", _START, _END, _REFERENCE))):
                mark.set(_ID, numbers[mark.get(_ID)])

    def annotate(self, pieces: Iterable[Piece], remarks: Sequence[Remark]) -> None:
        cuts = sorted({offset for remark in remarks for offset in remark.span})
        parts = [part for piece in sorted(pieces, key=lambda piece: piece.span) for part in _cut(piece, cuts)]
        covered = [_covered(parts, remark.span) for remark in remarks]
        # Runs are parted before any anchor is put between them.
        for run in {element.getparent() for elements in covered for element in elements}:
            _part(run)
        for remark, elements in zip(remarks, covered, strict=True):
            runs = [element.getparent() for element in elements]
            for run in runs:
                _highlight(run, remark.severity)
            if remark.lines:
                self._comment_on(runs, remark.lines)

    def _comment_on(self, runs: Sequence[Element], lines: Sequence[Line]) -> None:
        story = _story_of(runs[0])
        if not self._admits_comments(story):
            words = shorten("".join(run.text for run in runs), 300)
            lines = [Line(f"In this {_ASIDES[story.tag]}:", f"“{words}”"), *lines]
        while not self._admits_comments(story):
            mark = story if story.tag == _TEXT_BOX else self._calls[story.tag, story.get(_ID)]
            runs = [next(mark.iterancestors(_RUN))]
            story = _story_of(runs[0])
        # python-docx's own anchors name a style that the file may not have.
        number = {_ID: str(self._add_comment(lines))}
        runs[0].addprevious(OxmlElement(_START, number))
        runs[-1].addnext(end := OxmlElement(_END, number))
        end.addnext(reference := OxmlElement("w:r"))
        reference.append(OxmlElement(_REFERENCE, number))

    def _admits_comments(self, story: Element) -> bool:
        """The body does, and one footnote and one endnote.

        LibreOffice 7.4 garbles every note that is stored after one with a comment. Notes are found by
        their ids, so the first to ask is stored last.
        """
        if story.tag in (_BODY, _TEXT_BOX):
            return bool(story.tag == _BODY)
        notes = story.getparent()
        if notes not in self._commented_notes:
            self._commented_notes[notes] = story
            notes.append(story)
            # It looks for a note's comments from the notes' own part, and refuses the file without them.
            self._parts[notes].relate_to(self._comments_part, RELATIONSHIP_TYPE.COMMENTS)
        return self._commented_notes[notes] is story

    def _add_comment(self, lines: Sequence[Line]) -> int:
        """python-docx's own method reads every earlier comment to number the next, which is quadratic."""
        number = next(self._ids)
        comment: Element = OxmlElement("w:comment")
        comment.id, comment.author, comment.initials = number, "Citewarden", "CW"
        comment.date = datetime.now(UTC)
        for lead, text in lines:
            paragraph = OxmlElement("w:p")
            paragraph.extend([new_run(f"{lead} ", bold=True), new_run(text)])
            comment.append(paragraph)
        self._comments_part.element.append(comment)
        return number


def new_run(text: str, *, bold: bool = False) -> Element:
    """Its last child holds the text, at the same length."""
    run: Element = OxmlElement("w:r")
    if bold:
        run.get_or_add_rPr().get_or_add_b()
    run.append(_new_text(_NOT_XML.sub(" ", text).replace("\n", " ")))
    return run


def _new_text(text: str) -> Element:
    element = OxmlElement("w:t", {qn("xml:space"): "preserve"})
    element.text = text
    return element


def _cut(piece: Piece, cuts: Sequence[int]) -> Iterator[Piece]:
    (start, end), element, verbatim = piece
    inside = cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]
    if not (inside and verbatim and element.tag == _TEXT and len(text := element.text) == end - start):
        yield piece
        return
    for left, right in pairwise([start, *inside, end]):
        element.addprevious(part := _new_text(text[left - start : right - start]))
        yield Piece(Span(left, right), part)
    element.getparent().remove(element)


def _covered(pieces: Sequence[Piece], span: Span) -> list[Element]:
    """What a span covers within one story. Where that is nothing, the piece before it."""
    first = bisect_right(pieces, span.start, key=lambda piece: piece.span.end)
    last = bisect_left(pieces, span.end, key=lambda piece: piece.span.start)
    elements = [piece.element for piece in pieces[first:last] or [pieces[max(first - 1, 0)]]]
    story = _story_of(elements[0])
    return [element for element in elements if _story_of(element) is story]


def _story_of(element: Element) -> Element:
    return next(element.iterancestors(_BODY, *_ASIDES))


def _part(run: Element) -> None:
    """Gives each child a run of its own, with the same formatting."""
    properties = run.find(_PROPERTIES)
    for child in reversed([child for child in run if child is not properties][1:]):
        twin = OxmlElement("w:r", dict(run.attrib))
        twin.extend([child] if properties is None else [deepcopy(properties), child])
        run.addnext(twin)


def _highlight(run: Element, severity: Severity) -> None:
    properties = run.get_or_add_rPr()
    if severity is not Severity.NOTICE:
        properties.highlight_val = WD_COLOR_INDEX.YELLOW
    elif properties.highlight is None:
        properties.highlight_val = WD_COLOR_INDEX.GRAY_25
    # python-docx knows neither Word's extensions nor a tracked change of format, which must stay last.
    properties.extend(properties.xpath("*[namespace-uri() != namespace-uri(..)] | w:rPrChange"))
