"""Keeps a file with comments and notes whole in LibreOffice, without changing what Word shows.

LibreOffice 7.4 loads all notes at once, and deals them out by a list of their ids. Each comment that it meets
on the way adds comment ids to that list, after which it shows the wrong notes, or empty ones.
"""

from collections.abc import Sequence
from copy import deepcopy

from docx.document import Document as WordFile
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.part import XmlPart
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from checks.reports.docx.annotating import Element

_PAST_ANY_NOTE_ID = 1_000_000
_ID, _REFERENCE = qn("w:id"), qn("w:commentReference")
_ANCHORS = (qn("w:commentRangeStart"), qn("w:commentRangeEnd"), _REFERENCE)
# Word has understood `w15` since 2013. LibreOffice takes the fallback.
_ALTERNATIVES = (
    '<mc:AlternateContent xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    ' xmlns:w15="http://schemas.microsoft.com/office/word/2012/wordml">'
    '<mc:Choice Requires="w15"/><mc:Fallback/></mc:AlternateContent>'
)


def protect_notes(word: WordFile) -> None:
    parts = [part for part in word.part.package.iter_parts() if isinstance(part, XmlPart)]
    for kind in ("footnote", "endnote"):
        calls = {call.get(_ID): call.getparent() for call in word.element.iter(qn(f"w:{kind}Reference"))}
        part = next((part for part in parts if part.element.tag == qn(f"w:{kind}s")), None)
        if not (calls and part):
            continue
        _number_comments_after_notes([part.element for part in parts])
        commented = [note for note in part.element if note.get(_ID) in calls and _anchors_in(note)]
        if commented:
            # It looks for a note's comments from the notes' own part, and refuses the file without them.
            part.relate_to(word.part.part_related_by(RELATIONSHIP_TYPE.COMMENTS), RELATIONSHIP_TYPE.COMMENTS)
            # Notes may be stored in any order, and comments in the last one displace nothing.
            part.element.append(commented[0])
        for note in commented[1:]:
            _show_at_the_call(note, calls[note.get(_ID)])


def _number_comments_after_notes(roots: Sequence[Element]) -> None:
    marks = [mark for root in roots for mark in root.iter(qn("w:comment"), *_ANCHORS)]
    ids = dict.fromkeys(mark.get(_ID) for mark in marks)
    numbers = {old: str(number) for number, old in enumerate(ids, _PAST_ANY_NOTE_ID)}
    for mark in marks:
        mark.set(_ID, numbers[mark.get(_ID)])


def _anchors_in(note: Element) -> list[Element]:
    """But for those that an earlier copy has already set aside for Word."""
    return [mark for mark in note.iter(*_ANCHORS) if next(mark.iterancestors("{*}Choice"), None) is None]


def _show_at_the_call(note: Element, call: Element) -> None:
    """Word keeps the comments on their words. LibreOffice gets them at the note's number in the text."""
    for mark in _anchors_in(note):
        if mark.tag == _REFERENCE:
            call.append(for_others := parse_xml(_ALTERNATIVES))
            for_others[1].append(deepcopy(mark))
        mark.addprevious(for_word := parse_xml(_ALTERNATIVES))
        for_word[0].append(mark)
