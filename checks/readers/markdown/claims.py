"""The sentences that cite, and the words that they put in a source's mouth."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from checks.model.citations import Claim
from checks.model.documents import BlockKind
from checks.model.spans import Field, Span
from checks.readers.markdown.markup import Anchor, Markup, Passage, is_repository_path
from checks.readers.markdown.quotations import (
    ATTRIBUTION,
    introduces_quotation,
    is_block_quotation,
    is_quotation,
    quoted_stretches,
    word_count,
)
from checks.readers.markdown.signs import REPORTING_VERB
from checks.text.addresses import host_of, path_of
from checks.text.sentences import sentences
from checks.text.wording import squeeze

_LONGEST_CLAIM = 1200  # characters; a longer sentence is cut around each marker
_MOST_CANDIDATES = 8  # markers that one quotation may be shared among
_GAP = re.compile(r" (?=[.,;:!?)])|\( ?\)")
_JOINS_MARKERS = re.compile(r"[\s,;]*(?:(?:and|or)\s+)?")
_BEFORE_ITS_MARKER = re.compile(r"[\s.,;:!?(]{0,6}")
_BEFORE_ITS_LINK = (
    r"(?<=[.!][\"”]) |\. |[.,]?\s{0,3}(?:\((?:[Ss]ource:\s)?|(?:[—–―]|--?\s)\s?(?:[^\n.\"“]{1,60},\s)?)"
)
_LINK_SPEAKS = rf"\s(?:\w+\s)?{REPORTING_VERB}(?:\sthat)?[,:]?\s*"
_CREDITS_A_LINK = (
    rf"(?i)(?:from|per|according to|quoting(?: from)?|to quote|as {REPORTING_VERB} (?:in|by|on)) (?:the )?"
)
_PROFILE_HOSTS = ("github.com", "gitlab.com", "twitter.com", "x.com", "medium.com")


class Call(NamedTuple):
    """A marker, or a link, that may name a source. `start` and `end` are offsets in the shown text."""

    start: int
    end: int
    span: Span


class Claims:
    """Gathers the claims of one document, by the marker or the link that each is tied to."""

    def __init__(self, markup: Markup, markers: Sequence[Call]) -> None:
        self._markup = markup
        self._markers = markers
        self._starts = [marker.start for marker in markers]
        pieces, position = [], 0
        for start, end, _ in markers:
            pieces += [markup.shown[position:start], " " * (end - max(start, position))]
            position = max(position, end)
        self._text = "".join([*pieces, markup.shown[position:]])  # the shown text, without markers
        self.sentence_of: dict[Call, Claim] = {}
        self.quoted_from: dict[tuple[Call, ...], list[Field]] = defaultdict(list)  # any one may hold them
        self.links: dict[Call, Anchor] = {}

    def read(self, passages: Sequence[Passage]) -> None:
        for passage in passages:
            markers = self._markers_in(passage.start, passage.end)
            text = self._text[passage.start : passage.end]
            has_quotes = '"' in text or "“" in text or "«" in text
            if markers or (has_quotes and self._markup.anchors_in(passage.start, passage.end)):
                self._read_sentences(passage, markers, has_quotes or "'" in text or "‘" in text)
        groups = [
            list(group)
            for _, group in groupby(passages, lambda p: p.holder if p.kind is BlockKind.QUOTE else p)
        ]
        for index, group in enumerate(groups):
            if group[0].kind is BlockKind.QUOTE:
                after = groups[index + 1][0] if index + 1 < len(groups) else None
                self._read_block_quote(group, groups[index - 1][-1] if index else None, after)

    def _markers_in(self, start: int, end: int) -> Sequence[Call]:
        return self._markers[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def _claim(self, start: int, end: int, call: Call) -> Claim:
        if end - start > _LONGEST_CLAIM:
            start = max(start, min(call.start, end) - _LONGEST_CLAIM // 4)
            end = min(end, start + _LONGEST_CLAIM // 3)
        text = _GAP.sub("", squeeze(self._text[start:end])).lstrip(",; ")
        return Claim(text, self._markup.span(start, end), call.span)

    def _read_sentences(self, passage: Passage, markers: Sequence[Call], has_quotes: bool) -> None:
        quotes = list(quoted_stretches(self._markup, passage.start, passage.end)) if has_quotes else []
        found = _outside_quotes(sentences(self._text, Span(passage.start, passage.end)), quotes)
        if not found:
            return
        starts = [sentence.start for sentence in found]
        for marker in markers:
            self.sentence_of[marker] = self._claim(
                *found[max(0, bisect_right(starts, marker.start) - 1)], marker
            )
        for quote in quotes:
            index = max(0, bisect_right(starts, quote.start) - 1)
            limit = starts[index + 1] if index + 1 < len(starts) else passage.end
            self._attribute(
                quote, found[index], Span(starts[index] if index else passage.start, limit), passage
            )

    def _attribute(self, quote: Span, sentence: Span, reach: Span, passage: Passage) -> None:
        markup = self._markup
        calls: Sequence[Call] = self._chain_after(quote.end, reach.end)
        link = None if calls else self._link_for(quote, sentence, passage.end)
        if not is_quotation(markup, quote, sentence.start, cited_at_once=bool(calls or link)):
            return
        if link:
            calls = self._cite_link(link, sentence)
        elif not calls and passage.kind is not BlockKind.TABLE and not self._names_a_link(*reach):
            calls = self._few_markers_in(*reach)
        if calls:
            self._add(calls, quote.start + 1, quote.end - 1, enclosed=True)

    def _few_markers_in(self, start: int, end: int) -> Sequence[Call]:
        count = bisect_left(self._starts, end) - bisect_left(self._starts, start)
        return self._markers_in(start, end) if count <= _MOST_CANDIDATES else ()

    def _names_a_link(self, start: int, end: int) -> bool:
        """A link in the sentence may be the quotation's source just as well as its markers."""
        return end - start > 4 * _LONGEST_CLAIM or bool(self._links_in(start, end))

    def _links_in(self, start: int, end: int) -> list[Anchor]:
        return [a for a in self._markup.anchors_in(start, end) if self._text[a.start : a.end].strip()]

    def _add(self, calls: Sequence[Call], start: int, end: int, *, enclosed: bool) -> None:
        field = self._markup.enclosed(start, end) if enclosed else self._markup.field(start, end)
        if self._markers_in(start, end):
            field = field._replace(value=_GAP.sub("", squeeze(self._text[start:end])))
        self.quoted_from[tuple(calls)].append(field)

    def _chain_after(self, offset: int, limit: int) -> list[Call]:
        """The markers that follow a quotation at once, or close it from inside."""
        chain: list[Call] = []
        index = bisect_left(self._starts, offset)
        if index and self._markers[index - 1].end in (offset - 1, offset - 2):
            chain.append(self._markers[index - 1])
        for marker in self._markers[index : index + _MOST_CANDIDATES + 1]:
            between = _JOINS_MARKERS if chain else _BEFORE_ITS_MARKER
            if marker.start >= limit or not between.fullmatch(self._markup.shown, offset, marker.start):
                break
            chain.append(marker)
            offset = marker.end
        return chain if len(chain) <= _MOST_CANDIDATES else []

    def _link_for(self, quote: Span, sentence: Span, limit: int) -> Anchor | None:
        shown = self._markup.shown
        after = self._links_in(quote.end, min(limit, quote.end + 80))
        # After a mere space, the link may be the noun that the words describe: the "keep it all" [policy].
        stands_alone = after and quote.start == sentence.start and after[-1].start == quote.end + 1
        if stands_alone or (
            after and re.compile(_BEFORE_ITS_LINK).fullmatch(shown, quote.end, after[-1].start)
        ):
            closes = re.compile(r"[).,;\n]").match(shown, after[-1].end)
            return after[-1] if closes and _may_hold_quotation(after[-1]) else None
        before = self._links_in(max(sentence.start, quote.start - 200), quote.start)
        if before and _may_hold_quotation(link := before[-1]) and not self._few_markers_in(*sentence):
            according = (
                shown[max(0, link.start - 20) : link.start]
                .lower()
                .endswith(("according to ", "according to the "))
            )
            if re.compile(_LINK_SPEAKS).fullmatch(shown, link.end, quote.start) or (
                according and shown[link.end : quote.start].strip() in (",", ":")
            ):
                return link
        return None

    def _cite_link(self, link: Anchor, claimed: Span) -> list[Call]:
        call = Call(link.start, link.end, link.span)
        self.links[call] = link
        self.sentence_of.setdefault(call, self._claim(*claimed, call))
        return [call]

    def _read_block_quote(self, group: list[Passage], before: Passage | None, after: Passage | None) -> None:
        markup, shown = self._markup, self._markup.shown
        start, end = group[0].start, group[-1].end
        if start == end or not is_block_quotation(markup, start, group[0].span.start):
            return
        credit: Span | None = None
        dashes = list(ATTRIBUTION.finditer(shown, max(start + 1, end - 300), end))
        if dashes and _is_credit(
            self._text[dashes[-1].end() : end], shown[dashes[-1].start() - 1 : dashes[-1].end()]
        ):
            credit, end = Span(dashes[-1].end(), end), dashes[-1].start()
        elif len(group) > 1 and self._is_only_markers(group[-1]):
            credit, end = Span(group[-1].start, end), group[-2].end
        elif after and after.kind is BlockKind.PARAGRAPH:
            if ATTRIBUTION.match(shown, after.start, after.end) or self._is_only_markers(after):
                credit = Span(after.start, after.end)
        shared = self._credited(group, Span(start, end), credit, before)
        for passage in group:
            self._read_quoted_paragraph(passage.start, min(passage.end, end), shared)

    def _credited(
        self, group: list[Passage], words: Span, credit: Span | None, before: Passage | None
    ) -> Sequence[Call]:
        """The sources of a block quote as a whole."""
        if credit and (named := self._named_in(credit, words)):
            return named
        url = self._markup.quote_sources.get(group[0].holder)
        if url and _may_hold_quotation(link := Anchor(words.start, words.start, url.span, url)):
            return self._cite_link(link, words)
        if credit:
            return ()
        if (introduced := self._introduced(before, words)) or len(group) == 1:
            return introduced
        # A long quotation is cited once, at its end. If marks set off its last words, the rest is a lead-in.
        last = group[-1]
        closing = self._closing_markers(last.start, last.end)
        marks = list(quoted_stretches(self._markup, last.start, last.end))
        is_set_off = closing and marks and marks[-1].end >= closing[0].start - 2
        if is_set_off and self._text[words.start] not in '"“«„':
            return ()
        return closing if len(closing) == len(self._markers_in(*words)) else ()

    def _closing_markers(self, start: int, end: int) -> Sequence[Call]:
        """The full stop may follow them."""
        return self._few_markers_in(start + len(self._text[start:end].rstrip().rstrip(". ")), end)

    def _is_only_markers(self, passage: Passage) -> bool:
        return not self._text[passage.start : passage.end].strip(" ,.()")

    def _read_quoted_paragraph(self, start: int, end: int, shared: Sequence[Call]) -> None:
        words = self._text[start:end].rstrip()
        last = start + len(words)
        if word_count(words) < 4:
            return
        closing = len(words.rstrip(". "))
        own = self._closing_markers(start, end)
        if len(self._markers_in(start, end)) > len(own):
            return  # it cites as it goes, so it is the author's own summary
        marks = list(quoted_stretches(self._markup, start, end))
        calls = own or shared
        if not calls:
            return
        if marks and marks[0].start == start:
            if own:
                return  # read already, with its sentence
            self._add(calls, start + 1, marks[0].end - 1, enclosed=True)
        elif not (own and marks and marks[-1].end >= start + closing):
            stop_follows_marker = own and words[closing:].startswith(" ")
            self._add(calls, start, start + closing if stop_follows_marker else last, enclosed=False)
        if calls == shared:
            for call in calls:
                self.sentence_of[call] = self._claim(start, last, call)

    def _named_in(self, credit: Span, claimed: Span) -> Sequence[Call]:
        if markers := self._few_markers_in(*credit):
            return markers
        links = [link for link in self._links_in(*credit) if _may_hold_quotation(link)]
        return [call for link in links[:_MOST_CANDIDATES] for call in self._cite_link(link, claimed)]

    def _introduced(self, before: Passage | None, claimed: Span) -> Sequence[Call]:
        if not before or before.kind not in (BlockKind.PARAGRAPH, BlockKind.LIST_ITEM):
            return ()
        found = list(sentences(self._text, Span(before.start, before.end)))
        if not found or not introduces_quotation(found[-1].of(self._markup.shown)):
            return ()
        lead_in = Span(found[-1].start if len(found) > 1 else before.start, before.end)
        if markers := self._few_markers_in(*lead_in):
            return () if self._links_in(*lead_in) else markers
        links = self._links_in(*lead_in)
        if len(links) != 1:
            return ()
        opening, rest = self._text[lead_in.start : links[0].start], Span(links[0].end, lead_in.end)
        credited = re.fullmatch(_CREDITS_A_LINK, opening) and rest.of(self._text) == ":"
        speaks = credited or re.compile(_LINK_SPEAKS).fullmatch(self._text, *rest)
        return self._named_in(lead_in, claimed) if speaks else ()


def _is_credit(name: str, dash: str) -> bool:
    """After a dash on the same line, only a few words are a name and not the rest of the sentence."""
    return "\n" in dash or word_count(name) <= 12


def _may_hold_quotation(link: Anchor) -> bool:
    """A home page or a profile says who spoke, not where."""
    url = link.url.value
    host, path = host_of(url).removeprefix("www."), path_of(url).strip("/")
    if not host:
        return is_repository_path(url)
    about_someone = host.endswith(("linkedin.com", "youtube.com", "youtu.be")) or path.startswith("wiki/")
    return bool(path) and not about_someone and not (host in _PROFILE_HOSTS and "/" not in path)


def _outside_quotes(found: Iterator[Span], quotes: Sequence[Span]) -> list[Span]:
    """The sentences, joined wherever one ends inside a quotation."""
    joined: list[Span] = []
    for sentence in found:
        index = bisect_left(quotes, (sentence.start,)) - 1
        if joined and index >= 0 and sentence.start < quotes[index].end:
            joined[-1] = Span(joined[-1].start, sentence.end)
        else:
            joined.append(sentence)
    return joined
