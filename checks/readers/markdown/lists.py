"""Finds the source lists and footnotes, and cuts them into entries."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from checks.model.documents import BlockKind
from checks.model.spans import Span
from checks.readers.markdown.fields import GRADE, NOTE_LABEL
from checks.readers.markdown.markup import Item, Markup, Passage
from checks.readers.markdown.signs import IDENTIFIER, SOURCES_HEADING

_HEADING = re.compile(rf"(?i)\W{{0,8}}{SOURCES_HEADING}(?:\s\(\d+\)|\s\{{#[\w-]+\}})?\W{{0,8}}")
_LABEL = re.compile(r"(?m)^[^\S\n]*(\[(\d{1,6})\][:.]?|(\d{1,3})(?:[.)]|(?= \|)))[^\S\n]+(?:\| )?(?=\S)")
_IDENTIFIER = re.compile(IDENTIFIER)
_YEAR = re.compile(r"(?<![\w/-])(?:1[5-9]|20)\d\d[a-z]?(?![\w/])")
_AUTHORS_FIRST = re.compile(
    r"(?:[^\W\da-z][\w'’-]+(?: [\w'’-]+)?,? [A-Z]{1,2}[.,]|(?:[A-Z]\.[ -]?){1,3}[^\W\da-z]\w)"
)
_LEGAL = re.compile(r" v\.? |§|\bU\.S\.C\b|\bIn re ")
_TWO_NUMBERS = re.compile(r"\d\D+\d")
# Any heading that speaks of sources will do, if a graded entry comes straight after it.
_HEADING_OF_GRADED = rf"(?i:.{{0,60}}\b(?:source|reference|citation)s?\b.{{0,60}})(?=\n\n(?:{GRADE.pattern})(?:.|\n.){{0,400}}?://)"
_BELOW_ANY_HEADING = 7


@dataclass(eq=False, slots=True)
class Draft:
    """An entry before its fields are read. `start` and `end` are offsets in the shown text."""

    start: int
    end: int
    span: Span
    label: str | None = None
    label_span: Span | None = None
    shown_as: int | None = None
    is_item: bool = False
    list_index: int = 0
    held: bool = False  # to the evidence standard
    code: Span | None = None

    @property
    def is_footnote(self) -> bool:
        return self.label is not None and self.label[0] == "^"


@dataclass(eq=False)
class Section:
    heading: Span | None  # None gathers the entries that stand under no such heading
    title: str = ""
    level: int = _BELOW_ANY_HEADING
    drafts: list[Draft] = field(default_factory=list)
    followed_by: Span | None = None


def find_sections(markup: Markup) -> tuple[list[Section], list[Draft]]:
    """The sections that are headed like source lists, then the stray entries; and the footnotes."""
    sections: list[Section] = []
    strays = Section(None)
    footnotes: list[Draft] = []
    current: Section | None = None
    for item, group in groupby(markup.passages, lambda passage: _outermost(passage.item)):
        if item and item.label and item.label[0] == "^":
            footnotes.append(_item_draft(item, list(group)))
        elif item:
            (current or strays).drafts += _item_drafts(markup, item, list(group))
        else:
            for passage in group:
                if footnotes and passage.kind is BlockKind.CODE and footnotes[-1].start == passage.start:
                    footnotes[-1].code = footnotes[-1].code or passage.span  # indented too little to belong
                current = _follow(markup, passage, current, sections, strays)
    has_list = any(draft.label for section in sections for draft in section.drafts)
    strays.drafts = _stray_entries(markup, strays.drafts, has_list=has_list)
    for section in [*sections, strays]:
        runs = _numbered_runs(section.drafts)
        steps = _steps(markup, runs)
        section.drafts = [draft for draft in section.drafts if draft not in steps]
        for run in runs:
            _count_as_rendered(run)
    return [*sections, strays], footnotes


def is_graded(markup: Markup, draft: Draft) -> bool:
    grade = GRADE.search(markup.shown, draft.start, draft.end)
    if not grade:
        return False
    # Half a grade, such as "[T12]", may be a ticket.
    is_whole = _TWO_NUMBERS.search(grade[0])
    return bool(
        is_whole or (grade.start() == draft.start and "Retrieved" in markup.shown[draft.start : draft.end])
    )


def names_a_source(markup: Markup, draft: Draft) -> bool:
    """Tells a reference from a remark, a step or an internal document's id."""
    if markup.sources_in(draft.start, draft.end):
        return True
    text = markup.shown[draft.start : draft.end]
    if _IDENTIFIER.search(text):
        return True
    if not _YEAR.search(text) or _LEGAL.search(text):  # legal citations have their own reader
        return False
    return not draft.is_footnote or bool(_AUTHORS_FIRST.match(text) or re.match(r'[^.]{0,80}[.,] ["“]', text))


def _outermost(item: Item | None) -> Item | None:
    while item and item.parent and not (item.label or "").startswith("^"):
        item = item.parent
    return item


def _follow(
    markup: Markup, passage: Passage, current: Section | None, sections: list[Section], strays: Section
) -> Section | None:
    """Takes in one passage outside any list, and returns the section that is open after it."""
    if passage.kind is BlockKind.CODE:
        return current
    shown, start = markup.shown, passage.start
    line_end = shown.find("\n", start)
    titled = _HEADING.fullmatch(shown, start, line_end) if line_end - start < 80 else None
    if not titled and passage.level and shown.startswith("[", line_end + 2):
        titled = re.compile(_HEADING_OF_GRADED).match(shown, start)
    if passage.level and current and passage.level <= current.level:
        current.followed_by = passage.span
        current = None
    if titled and not current and passage.kind is not BlockKind.TABLE:
        heading = passage.span if line_end >= passage.end else markup.span(start, line_end)
        current = Section(heading, titled[0].lower(), passage.level or _BELOW_ANY_HEADING)
        sections.append(current)
    if titled:
        start = line_end + 1
    if passage.level or start >= passage.end:
        return current
    if current and current.drafts and start - (last := current.drafts[-1]).end <= 2:
        # Three spaces continue item 9, but are one too few for item 10.
        indented = last.is_item and markup.text.endswith("\n   ", 0, passage.span.start)
        if indented or NOTE_LABEL.match(shown, start):
            last.end, last.span = passage.end, Span(last.span.start, passage.span.end)
            return current
    drafts = list(_paragraph_drafts(markup, passage, start))
    if current and current.level == _BELOW_ANY_HEADING and not drafts[-1].label:
        # A label such as "**Sources:**" has no level, so its list ends where prose begins again.
        is_subheading = markup.text.startswith("**", passage.span.start) and passage.end - start < 80
        if not is_subheading and not _is_reference(markup, drafts[0]):
            current = None
    (current or strays).drafts += drafts
    return current


def _paragraph_drafts(markup: Markup, passage: Passage, start: int) -> Iterator[Draft]:
    shown = markup.shown
    labelled = _LABEL.match(shown, start, passage.end)
    if not labelled:
        lines = [line.span() for line in re.compile(r".+").finditer(shown, start, passage.end)]
        if len(lines) > 1 and all(
            _AUTHORS_FIRST.match(shown, *ln) and _YEAR.search(shown, *ln) for ln in lines
        ):
            yield from (Draft(*line, markup.span(*line)) for line in lines)
        else:
            yield Draft(start, passage.end, passage.span)
        return
    labels = [
        label for label in _LABEL.finditer(shown, start, passage.end) if bool(label[2]) == bool(labelled[2])
    ]
    for label, following in zip(labels, [*labels[1:], None], strict=True):
        end = following.start() - 1 if following else passage.end
        label_span = markup.span(*label.span(1))
        typed_end = markup.typed_at(end - 1) + 1 if following else passage.span.end
        typed_end = max([typed_end, *(anchor.span.end for anchor in markup.anchors_in(label.end(), end))])
        number = str(int(label[2] or label[3]))
        yield Draft(label.end(), end, Span(label_span.start, typed_end), number, label_span)


def _item_draft(item: Item, passages: Sequence[Passage]) -> Draft:
    last = passages[-1]
    label = item.label and (item.label.lower() if item.label[0] == "^" else str(int(item.label)))
    span = Span(item.label_span.start, last.span.end)
    code = last.span if last.kind is BlockKind.CODE else None
    return Draft(passages[0].start, last.end, span, label, item.label_span, is_item=True, code=code)


def _item_drafts(markup: Markup, item: Item, passages: Sequence[Passage]) -> Iterator[Draft]:
    """A numbered item is one entry with all that it holds. A bullet may only group others."""
    if item.label:
        yield _item_draft(item, passages)
        return
    parent: Draft | None = None
    for inner, group in groupby(passages, lambda passage: passage.item):
        draft = _item_draft(inner or item, list(group))
        if parent and inner is not item and not names_a_source(markup, draft):
            parent.end, parent.span = draft.end, Span(parent.span.start, draft.span.end)
            continue
        if (label := _LABEL.match(markup.shown, draft.start, draft.end)) and label[2]:
            draft.start, draft.label, draft.is_item = label.end(), str(int(label[2])), False
            draft.label_span = markup.span(*label.span(1))
        parent = draft
        yield draft


def _is_reference(markup: Markup, draft: Draft) -> bool:
    """Whether it reads as a scholarly reference: authors first, and a year."""
    shown = markup.shown
    return bool(
        _AUTHORS_FIRST.match(shown, draft.start, draft.end) and _YEAR.search(shown, draft.start, draft.end)
    )


def is_entry(markup: Markup, draft: Draft) -> bool:
    """Whether something unnumbered in a source section is an entry, and not a line about the list."""
    if not names_a_source(markup, draft):
        return False
    if draft.is_item or _is_reference(markup, draft):
        return True
    text = markup.shown[draft.start : draft.end]
    if _IDENTIFIER.search(text) or re.search(r'\(\d{4}\w?\)[.:]|[.,] ["“]', text):
        return True
    return bool(markup.sources_in(draft.start, draft.end)) and not reads_as_prose(text)


def reads_as_prose(text: str) -> bool:
    """Whether it is a sentence that happens to hold a link, and not a reference."""
    plain = sum(word.islower() and word.isalpha() for word in text.split())
    return plain > 8 and not _IDENTIFIER.search(text) and not _AUTHORS_FIRST.match(text)


def _bracketed_list(markup: Markup, drafts: Sequence[Draft]) -> list[Draft]:
    """`[1] Author…` lines with no heading, as against table notes, or sentences like "[1] shows that"."""
    text = markup.text
    found = [
        draft
        for draft in drafts
        if draft.label_span
        and text[draft.label_span.start] + text[draft.label_span.end - 1] == "[]"
        and not re.match(r"[a-z]+ ", markup.shown[draft.start : draft.start + 20])
    ]
    restarts = len({draft.label for draft in found}) < len(found) * 0.7
    return [] if restarts or 2 * sum(names_a_source(markup, draft) for draft in found) < len(found) else found


def _stray_entries(markup: Markup, drafts: Sequence[Draft], *, has_list: bool) -> list[Draft]:
    """Outside a source section, an entry must show what it is: by a grade, a `[1]` or an identifier."""
    shown = markup.shown
    kept = set() if has_list else set(_bracketed_list(markup, drafts))
    for draft in drafts:
        if GRADE.match(shown, draft.start, draft.end) and is_graded(markup, draft):
            dated = draft.label and re.search(r'(?i)retrieved|["“]', shown[draft.start : draft.end])
            if dated or (markup.sources_in(draft.start, draft.end) and (draft.label or draft.is_item)):
                kept.add(draft)
        elif (
            draft not in kept
            and _is_reference(markup, draft)
            and _IDENTIFIER.search(shown, draft.start, draft.end)
        ):
            draft.label = draft.label_span = None
            kept.add(draft)
    return [draft for draft in drafts if draft in kept]


def _numbered_runs(drafts: Sequence[Draft]) -> list[list[Draft]]:
    runs: list[list[Draft]] = []
    for draft in drafts:
        if draft.is_item and draft.label:
            if runs and draft.start - runs[-1][-1].end <= 2:
                runs[-1].append(draft)
            else:
                runs.append([draft])
    return runs


def _steps(markup: Markup, runs: Sequence[list[Draft]]) -> set[Draft]:
    """Beside the sources, a section may count other things from 1: a method, or what to do next."""
    from_one = [run for run in runs if run[0].label == "1"]
    if len(from_one) < 2:
        return set()
    others = [
        run for run in from_one if not any(is_graded(markup, d) or names_a_source(markup, d) for d in run)
    ]
    return {draft for run in others for draft in run} if len(others) < len(from_one) else set()


def _count_as_rendered(run: Sequence[Draft]) -> None:
    """Markdown counts an ordered list from its first number. Only one typed all alike is taken to mean it."""
    alike = len({draft.label for draft in run}) == 1
    for number, draft in enumerate(run, int(run[0].label or 1)):
        draft.shown_as = number
        if alike:
            draft.label = str(number)
