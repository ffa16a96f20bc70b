"""Puts a parsed file's entries, markers and claims together as a document."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from checks.model.citations import Citation, Claim, Convention
from checks.model.documents import SourceFile
from checks.model.markdown import Entry, GradedCitation, MarkdownDocument, SourceSection
from checks.model.spans import Field, Span
from checks.readers.markdown.claims import Call, Claims
from checks.readers.markdown.fields import read_csl, read_fields
from checks.readers.markdown.ignores import read_ignores
from checks.readers.markdown.lists import Draft, find_sections, names_a_source, reads_as_prose, source_links
from checks.readers.markdown.markers import Shape, find_markers
from checks.readers.markdown.markup import Markup, Passage, covers
from checks.readers.markdown.quotations import quoted_stretches, word_count
from checks.readers.markdown.resolving import Numbering, Resolved, choose_entries
from checks.readers.markdown.signs import IDENTIFIER
from checks.text.addresses import is_web_address, page_key
from checks.text.sentences import sentences
from checks.text.words import words

_CONFIDENCE = r"(?im)^(?:overall[ _-])?confidence(?:[ _-]level)?\s*[:=]\s*[\"']?(high|medium|moderate)\b"
_OVERALL_CONFIDENCE = r"(?im)^overall confidence(?: level)?\s*[:|]\s*(high|medium|moderate)\b"


def build(file: SourceFile, markup: Markup) -> MarkdownDocument:
    sections, footnotes = find_sections(markup)
    left_empty = any(section.level <= 6 and not section.drafts for section in sections)
    held = choose_entries(markup, sections, held=Convention.EVIDENCE in file.held_to)
    held = held or Convention.EVIDENCE in file.held_to
    listed = [draft for section in sections for draft in section.drafts]
    drafts = sorted(listed + footnotes, key=lambda draft: draft.span)

    exported = any("works cited" in section.title for section in sections) and not held
    labels = [draft.label_span for draft in drafts if draft.label_span]
    numbering = Numbering(sections, footnotes)
    resolved = [numbering.resolve(marker) for marker in find_markers(markup, labels, exported=exported)]
    shapes = [marker.shape for marker, found, _ in resolved if found and marker.shape is not Shape.FOOTNOTE]
    by_number = Shape.PLAIN in shapes or sum(shape is not Shape.DOUBTFUL for shape in shapes) > 1
    if exported and 2 * shapes.count(Shape.DOUBTFUL) > len(shapes):
        by_number = False
    numbered = by_number or any(draft.label and names_a_source(markup, draft) for draft in listed)
    has_footnotes = bool(footnotes) or any(marker.shape is Shape.FOOTNOTE for marker, _, _ in resolved)
    # A list that the merge base had is gone: its markers must not pass for want of it.
    lost_its_list = Convention.NUMBERED in file.held_to and not drafts and not has_footnotes
    emptied = left_empty and not listed
    dangling = numbering.dangling(
        markup, resolved, drafts, numbered=numbered or held or lost_its_list or emptied
    )

    list_spans = [draft.span for draft in drafts if not draft.is_footnote]
    body = [passage for passage in markup.passages if not covers(list_spans, passage.span.end - 1)]
    citations, others = _citations(markup, drafts, resolved, body, {marker.span for marker in dangling})
    cited = {draft for _, found, _ in resolved for draft in found}
    ignores, malformed = read_ignores(markup, [draft.span for draft in drafts])
    conventions = {Convention.EVIDENCE, Convention.NUMBERED} if held else set()
    if citations or numbered or has_footnotes or dangling:
        conventions.add(Convention.NUMBERED)
    return MarkdownDocument(
        path=file.path,
        text=markup.text,
        conventions=frozenset(conventions),
        citations=sorted([*citations.values(), *others], key=lambda citation: citation.span),
        ignores=ignores,
        malformed_ignores=malformed,
        lay_out=markup.layout,
        sections=[
            SourceSection(section.heading, section.followed_by)
            for section in sections
            if section.heading and (not held or any(draft.held for draft in section.drafts))
        ],
        entries=[
            Entry(d.label, d.label_span, d.list_index, d.shown_as, d in cited, citations.get(d))
            for d in drafts
            if d.label and d.label_span
        ],
        dangling=dangling,
        cites_by_number=by_number or (held and bool(shapes)),
        loose_links=list(_loose_links(markup, body, resolved, drafts)) if held else (),
        confidence=_confidence(markup) if held else None,
    )


def _citations(
    markup: Markup,
    drafts: Sequence[Draft],
    resolved: Sequence[Resolved],
    body: Sequence[Passage],
    dangling: set[Span],
) -> tuple[dict[Draft, Citation], list[Citation]]:
    """The citations of the entries, and those that links in the text make by themselves."""
    named: dict[Call, Resolved] = {}
    for found in resolved:
        marker = found.marker
        is_web_link = marker.url and marker.shape is Shape.PLAIN and is_web_address(marker.url.value)
        if found.drafts or is_web_link or marker.span in dangling:
            named[Call(marker.start, marker.end, marker.span)] = found
    claims = Claims(markup, list(named))
    claims.read(body)

    cited = {draft for found in named.values() for draft in found.drafts}
    fields = {draft: read for draft in drafts if (read := _fields(markup, draft, draft in cited))}
    quotations: dict[Call, list[Field]] = defaultdict(list)
    for calls, quoted in claims.quoted_from.items():
        holders = [draft for call in calls if call in named for draft in named[call].drafts]
        known = all(call not in named or named[call].complete or named[call].marker.url for call in calls)
        if known and all(
            draft in fields and _can_be_quoted(markup, draft, fields[draft]) for draft in holders
        ):
            titles = [words(title.value) for draft in holders if (title := fields[draft].get("title"))]
            for call in calls:
                quotations[call] += [q for q in quoted if not titles or words(q.value) not in titles]

    by_draft: dict[Draft, list[Claim]] = defaultdict(list)
    by_link: dict[str, tuple[Field, list[Claim]]] = {}
    for call, claim in claims.sentence_of.items():
        if call in quotations:
            claim = claim._replace(quotations=tuple(dict.fromkeys(quotations[call])))
        if call in named and named[call].drafts:
            for draft in named[call].drafts:
                by_draft[draft].append(claim)
        elif url := named[call].marker.url if call in named else claim.quotations and claims.links[call].url:
            by_link.setdefault(url.value, (url, []))[1].append(claim)

    citations: dict[Draft, Citation] = {}
    for draft, read in fields.items():
        backed = (
            () if _is_remark(draft, read) else (*by_draft.get(draft, ()), *_excerpts(markup, draft, read))
        )
        label = draft.label and draft.label.removeprefix("^")
        if draft.held:
            citations[draft] = GradedCitation(
                span=draft.span, label=label, claims=backed, standard=Convention.EVIDENCE, **read
            )
        else:
            citations[draft] = Citation(span=draft.span, label=label, claims=backed, **read)
    entry_spans = [draft.span for draft in fields]
    for anchor in markup.anchors:
        if not covers(entry_spans, anchor.span.start) and re.search(IDENTIFIER, anchor.url.value):
            by_link.setdefault(anchor.url.value, (anchor.url, []))
    others = [
        Citation(span=url.span, text=url.value, url=url, claims=tuple(backed))
        for url, backed in by_link.values()
        if url.value[0] != "#"
    ]
    return citations, others


def _fields(markup: Markup, draft: Draft, cited: bool) -> dict[str, Any] | None:
    if draft.code and draft.start == draft.end:
        return read_csl(markup.text, draft.code)
    if draft.held or names_a_source(markup, draft) or (cited and not draft.is_footnote):
        return read_fields(markup, draft.start, draft.end, held=draft.held)
    return None


def _is_remark(draft: Draft, fields: dict[str, Any]) -> bool:
    """A footnote that explains, and happens to hold a link, is not the source of its sentence."""
    is_described = "title" in fields or "retrieved" in fields
    return draft.is_footnote and not is_described and reads_as_prose(fields["text"])


def _can_be_quoted(markup: Markup, draft: Draft, fields: dict[str, Any]) -> bool:
    """Only one address of an entry is opened, so a quotation is not pinned on an entry with several."""
    links = source_links(markup, draft)
    return not _is_remark(draft, fields) and (len(links) < 2 or len(set(map(page_key, links))) < 2)


def _excerpts(markup: Markup, draft: Draft, fields: dict[str, Any]) -> Iterator[Claim]:
    """A note that is nothing but a quotation, perhaps after "Excerpt:", quotes its own source."""
    note = fields.get("note")
    if note and (opening := re.match(r'(?i)(?:(?:excerpt|quote) ?: ?)?(?=["“])', note.value)):
        quoted = next(quoted_stretches(markup, markup.shown_at(note.span.start), draft.end), None)
        if quoted and _can_be_quoted(markup, draft, fields):
            excerpt = markup.enclosed(quoted.start + 1, quoted.end - 1)
            if word_count(excerpt.value) > 3 and (opening[0] or len(excerpt.value) + 3 >= len(note.value)):
                yield Claim(excerpt.value, excerpt.span, None, (excerpt,))


def _loose_links(
    markup: Markup, body: Sequence[Passage], resolved: Sequence[Resolved], drafts: Sequence[Draft]
) -> Iterator[Field]:
    entry_spans = [draft.span for draft in drafts]
    marked = [found.marker.start for found in resolved if found.drafts]
    for passage in body:
        if not markup.anchors_in(passage.start, passage.end) or covers(entry_spans, passage.span.start):
            continue
        for start, end in sentences(markup.shown, Span(passage.start, passage.end)):
            if bisect_left(marked, start) == bisect_left(marked, min(end + 2, passage.end)):
                for anchor in markup.anchors_in(start, end):
                    if anchor.end > anchor.start and is_web_address(anchor.url.value):  # not a badge
                        yield Field(anchor.url.value, anchor.span)


def _confidence(markup: Markup) -> Field | None:
    if found := re.compile(_CONFIDENCE).search(markup.text, *markup.front_matter):
        return Field(found[1].lower(), Span(*found.span(1)))
    if "verall" in markup.shown and (found := re.search(_OVERALL_CONFIDENCE, markup.shown)):
        return Field(found[1].lower(), markup.span(*found.span(1)))
    return None
