"""What each citation is cited for, and which quotations are attributed to it.

A quotation that is given to the wrong case becomes an error, so a doubtful one is given to none.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from checks.model.citations import Claim
from checks.model.documents import BlockKind
from checks.model.legal import CaseCitation, Form, LegalCitation, WordDocument
from checks.model.spans import Field, Span
from checks.readers.legal.parentheticals import PARENTHETICAL, SUBSEQUENT_HISTORY
from checks.readers.legal.prose import GAP, Prose, plain
from checks.readers.legal.quotations import (
    RECORD,
    has_other_voice,
    party_speaks,
    quotation_in,
    quoted_stretches,
)
from checks.text.sentences import sentences

_REACH = 2500  # characters from a citation to the far end of its sentence
_NEAR = 500  # from an `Id.` without a page to what it repeats
_SIGNAL = re.compile(
    r"(?:[(\[]\s*+)?(?P<signal>(?:\b(?:see|also|generally|but|cf|e\.\s?g|accord|compare|contra)\b[.,\s]*+){0,4})\Z",
    re.I,
)
_PLAIN_SEE = re.compile(r"see[\s,]*+(?:e\.\s?g\.[\s,]*+)?", re.IGNORECASE)
_ENDS_A_SENTENCE = re.compile(r"[.?!][\s\"”’')\]]*+\d{0,3}\Z")
_ENDS_A_CLAUSE = re.compile(r"[\"”][,;]?\Z")
_JOINS_A_STRING = re.compile(r"[\s.,;)\]]*+(?:(?:and|with|or|quoted\s++in|citing|quoting)\s*+)?")
_STANDS_ALONE = re.compile(r"\s*+(?:[.;)\]]|\Z)")
_ONLY_PUNCTUATION = re.compile(r"[\s.,;:)\]\d]*+")
_NOT_ITS_OWN_WORDS = re.compile(
    r"\b(?:quoting|citing|hereinafter|paraphras|alter(?:ed|ation)|omitted|added|replac|substitut|chang|without|never|not\s++us)",
    re.IGNORECASE,
)
_SAYS = (
    r"(?:h[eo]lds?|said|stat(?:ed|es)|explain(?:ed|s)|wr[oi]tes?|observed|noted|conclud(?:ed|es)|declared"
    r"|emphasi[sz]ed|reasoned|ruled|warned|cautioned|recogni[sz]ed|teaches|made\s++clear|puts?\s++it"
    r"|says|found|requires|instructs|announced|established|determined)\b"
)
_COURT_SPEAKS = re.compile(
    r"\s*+,?\s*+(?:(?:where|in\s++which)\s++)?"
    r"(?:(?:[Tt]he|this|our)\s++(?:\w++\s++){0,3}?(?:[Cc]ourt|Circuit|panel)\s++|we\s++)?"
    rf"(?:\w+ly\s++)?{_SAYS}|\s*+:\s*+[\"“]"
)
_COURT_SAYS = re.compile(rf"\b(?:[Cc]ourt|Circuit)\s++(?:has\s++)?(?:\w+ly\s++)?{_SAYS}")
_CREDITS = re.compile(r"(?<=[\"”])\s*+(?:[—–]|--|(?P<within>in))\Z")  # "…" — X, and: the Court said "…" in X
_TURNS_AWAY = re.compile(r"\b(?:so|but|yet|whereas|while|unlike|nothing)\b")
_SHORT_NAME = re.compile(r"(?:the\s++)?[\"“](?>(?:[A-Z][^\s\"”]*+\s*+|(?:v\.|of|the|re)\s++)+)[\"”]")
_COURT_SPOKE_IN = re.compile(rf"\b(?:{_SAYS}\s++in|[Uu]nder|[Aa]ccording\s++to|[Pp]er)\s*+\Z")
_LEADS_TO_A_QUOTATION = re.compile(r"\s*+(?:[,:]?\s*+(?:that\s++)?[\"“]|:)")
# A parenthetical that says what the case held, unlike "(quoting …)", "(en banc)" or "(citations omitted)".
_EXPLAINS = re.compile(
    r"\((?!\s*+(?:quoting|citing|internal|emphasis|citations?|footnotes?|alterations?|opinion|plurality)\b)"
    r"(?:[\"“]|[a-z]++(?:\s++[^\s()]++){3}|[a-z]+ing\s)"
)
_CALLOUT = re.compile(r"\s*+(?:\[!|\w++(?:\s\w++)?\s*+:)")
_NOTE_CALL = re.compile(r"\[\^[^\]\s]{1,40}+\]")


def claims_in(prose: Prose, citations: Sequence[LegalCitation]) -> dict[LegalCitation, Claim]:
    outer: list[LegalCitation] = []
    holders = {}
    for citation in citations:
        if outer and citation.span.start < outer[-1].reach:
            holders[citation] = outer[-1]
        else:
            outer.append(citation)
    claims = _Attribution(prose, outer, [citation.span.start for citation in holders]).claims()
    # What a case quotes or cites in a parenthetical backs the same point, in words that may differ.
    nested = {
        cited: claims[holder]._replace(quotations=()) for cited, holder in holders.items() if holder in claims
    }
    return claims | nested


class _Attribution:
    def __init__(self, prose: Prose, citations: Sequence[LegalCitation], nested: Sequence[int]) -> None:
        self._prose = prose
        self._text = prose.text
        self._citations = citations
        self._nested = nested
        self._starts = [citation.span.start for citation in citations]
        self._doubted: set[LegalCitation] = set()  # each `Id.` that may stand for the record
        for earlier, citation in pairwise(citations):
            if citation.form is Form.ID and (
                earlier in self._doubted or RECORD.search(self._text, earlier.reach, citation.span.start)
            ):
                self._doubted.add(citation)

    def claims(self) -> dict[LegalCitation, Claim]:
        claims: dict[LegalCitation, Claim] = {}
        previous: Claim | None = None
        for citation in self._citations:
            claim = previous = self._claim(citation, previous)
            quotations = tuple(self._in_parentheticals(citation))
            if quotations or _EXPLAINS.search(citation.parentheticals):
                claim = claim or Claim("", Span(citation.span.end, citation.reach))
                explained = f"{claim.text} {plain(citation.parentheticals)}".lstrip()
                claim = claim._replace(text=explained, quotations=claim.quotations + quotations)
            if claim:
                claims[citation] = claim._replace(quotations=()) if citation in self._doubted else claim
        return claims

    def _claim(self, citation: LegalCitation, previous: Claim | None) -> Claim | None:
        text, start = self._text, citation.span.start
        floor, follows_another = self._floor(start)
        signal = _SIGNAL.search(text, max(floor, start - 60), start)
        assert signal
        end = floor + len(text[floor : signal.start()].rstrip())
        if follows_another:
            if _JOINS_A_STRING.fullmatch(text, floor, end) or SUBSEQUENT_HISTORY.fullmatch(
                text, floor, start
            ):
                return previous and previous._replace(quotations=())
        elif not text[floor:end].strip("—–- "):
            if (mark := self._note_mark(floor)) is not None:
                floor = self._floor(mark)[0]
                return self._before(citation, floor, floor + len(text[floor:mark].rstrip()), signal["signal"])
            if _STANDS_ALONE.match(text, citation.reach) and not signal["signal"]:
                return self._block_quotation(self._prose.block_index(start) - 1, -1, citation)
        if not signal["signal"] and (block := self._credited(citation, end)):
            return block
        credit = _CREDITS.search(text, max(floor, end - 8), end)
        if credit and (not credit["within"] or _COURT_SAYS.search(text, max(floor, end - 300), end)):
            end = credit.start()
        tail = text[max(floor, end - 12) : end]
        is_set_off = signal[0] or _ENDS_A_SENTENCE.search(tail) or _ENDS_A_CLAUSE.search(tail)
        if is_set_off and not _COURT_SPEAKS.match(text, citation.reach):
            return self._before(citation, floor, end, signal["signal"])
        return self._around(citation, floor)

    def _floor(self, offset: int) -> tuple[int, bool]:
        """Where the words before an offset begin, and whether another citation ends there."""
        index = bisect_right(self._starts, offset - 1) - 1
        since = min(offset, self._citations[index].reach) if index >= 0 else 0
        floor = max(self._prose.floor(offset, since), offset - _REACH)
        return floor, index >= 0 and floor == since

    def _before(self, citation: LegalCitation, floor: int, end: int, signal: str) -> Claim | None:
        """A citation that follows its proposition."""
        text = self._text
        quotes = quoted_stretches(text, floor, end) or []
        start = floor
        for sentence in self._sentences(floor, end)[1:]:
            is_quoted = any(quote.start < sentence.start <= quote.end + 1 for quote in quotes)
            if not is_quoted and not _ONLY_PUNCTUATION.fullmatch(text, sentence.start, end):
                start = sentence.start
        start += len(text[start:end]) - len(text[start:end].lstrip(".,;) \n"))
        if start >= end:
            return None
        quotes = [quote for quote in quotes if quote.start > start]
        attributed = self._attributed(citation, Span(start, end), quotes, signal) if quotes else ()
        return Claim(plain(text[start:end]), Span(start, end), quotations=tuple(attributed))

    def _attributed(
        self, citation: LegalCitation, sentence: Span, quotes: list[Span], signal: str
    ) -> Iterator[Field]:
        text = self._text
        edges = [sentence.start, *(edge for quote in quotes for edge in quote), sentence.end]
        own_words = " “ ".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        if party_speaks(own_words) or not self._is_certain(citation):
            return
        is_pinned = citation.form is Form.ID or not isinstance(citation, CaseCitation) or _has_pin(citation)
        is_pinned = is_pinned or not own_words.strip(f' “”"{GAP}') or bool(_COURT_SAYS.search(own_words))
        is_alone = not text[citation.reach : citation.reach + 9].lstrip().startswith(";")
        is_only_voice = is_alone and is_pinned and not has_other_voice(own_words)
        is_adjacent = _ONLY_PUNCTUATION.fullmatch(text, quotes[-1].end + 1, sentence.end) is not None
        for quote in quotes:
            is_last = is_adjacent and quote is quotes[-1]
            if signal:
                fewest = 6 if is_last and is_only_voice and _PLAIN_SEE.fullmatch(signal) else None
            else:
                fewest = 3 if is_last else 4 if is_only_voice else None
            if fewest and (quotation := quotation_in(self._prose, quote, fewest)):
                yield quotation

    def _is_certain(self, citation: LegalCitation) -> bool:
        """An `Id.` with no page has nothing to confirm its authority, unless that is just before it."""
        if citation.form is not Form.ID or citation.text[-1] != ".":
            return True
        start = citation.span.start
        floor, follows_another = self._floor(start)
        if not follows_another or start - floor > _NEAR:
            return False
        # After a string of citations it could mean any of them.
        before = self._citations[bisect_right(self._starts, start - 1) - 1].span.start
        return ";" not in self._text[max(self._floor(before)[0], before - 30) : before]

    def _around(self, citation: LegalCitation, floor: int) -> Claim:
        """A citation that is part of its sentence: "In *Iqbal*, 556 U.S. 662, the Court held…"."""
        text, reach = self._text, citation.reach
        index = self._prose.block_index(citation.span.start)
        block_end = self._prose.blocks[index].span.end if index >= 0 else reach
        following = bisect_right(self._starts, citation.span.start)
        next_start = self._starts[following] if following < len(self._starts) else len(text) + _REACH
        ceiling = max(reach, min(block_end, next_start, reach + _REACH))
        start = self._sentences(floor, citation.span.start + 1)[-1].start
        quotes = quoted_stretches(text, reach, ceiling) or []
        ends = (sentence.end for sentence in self._sentences(reach, ceiling))
        end = next((end for end in ends if not any(q.start < end <= q.end for q in quotes)), ceiling)
        name = citation.name.value if isinstance(citation, CaseCitation) and citation.name else citation.text
        claim = Claim(plain(text[start : citation.span.start] + name + text[reach:end]), Span(start, end))
        spoke = _COURT_SPOKE_IN.search(text, start, citation.span.start)
        speaks = (spoke and _LEADS_TO_A_QUOTATION.match(text, reach)) or _COURT_SPEAKS.match(text, reach)
        if not speaks or citation.form is Form.ID:
            return claim
        if next_start <= block_end and _SIGNAL.match(text[end:next_start].strip()[:80]):
            return claim  # the next citation speaks for this sentence
        if end == block_end and text[end - 1] == ":":
            block = self._block_quotation(index + 1, +1, citation)
            uncredited = block and next_start > block.span.end + 80
            return claim._replace(quotations=block.quotations) if block and uncredited else claim
        quotations = []
        for quote in quotes:
            own_words = text[reach : quote.start]
            if quote.end > end or has_other_voice(own_words) or _TURNS_AWAY.search(own_words):
                break
            quotations.append(quotation_in(self._prose, quote, 4))
            reach = quote.end
        return claim._replace(quotations=tuple(filter(None, quotations)))

    def _block_quotation(self, index: int, step: int, citation: LegalCitation) -> Claim | None:
        """The block quotation whose nearest paragraph is at `index`."""
        blocks = self._prose.blocks
        spans: list[Span] = []
        while 0 <= index < len(blocks) and blocks[index].kind is BlockKind.QUOTE and len(spans) < 12:
            span = blocks[index].span
            last = self._citations[bisect_right(self._starts, span.end) - 1]
            if span.start <= last.span.start and _ONLY_PUNCTUATION.fullmatch(
                self._text, last.reach, span.end
            ):
                break  # it carries its own credit
            spans.append(span)
            index += step
        return self._quoting(sorted(spans), citation)

    def _credited(self, citation: LegalCitation, end: int) -> Claim | None:
        """A block quotation whose last line is the citation, with or without a dash."""
        block = self._prose.block_at(citation.span.start)
        if not block or block.kind is not BlockKind.QUOTE:
            return None
        has_own_line = self._prose.document.text.startswith("\n>", end) and self._text[end - 1] in ".?!"
        if not has_own_line and self._text[end - 1 : end] not in ("—", "–", "-"):
            return None
        if not _ONLY_PUNCTUATION.fullmatch(self._text, citation.reach, block.span.end):
            return None
        quoted = self._text[block.span.start : end].rstrip("—–-").rstrip()
        return self._quoting([Span(block.span.start, block.span.start + len(quoted))], citation)

    def _quoting(self, spans: list[Span], citation: LegalCitation) -> Claim | None:
        if not spans or _CALLOUT.match(self._text, *spans[0]):
            return None
        whole = Span(spans[0].start, spans[-1].end)
        claim = Claim(plain(whole.of(self._text))[:_REACH], whole)
        if (
            citation.form is Form.ID
            and citation.text[-1] == "."
            and whole.start - self._since(whole.start) > _NEAR
        ):
            return claim
        quotations = (quotation_in(self._prose, self._unwrapped(span), 4) for span in spans)
        return claim._replace(quotations=tuple(filter(None, quotations)))

    def _since(self, offset: int) -> int:
        index = bisect_right(self._starts, offset) - 1
        return self._citations[index].reach if index >= 0 else 0

    def _unwrapped(self, span: Span) -> Span:
        quotes = quoted_stretches(self._text, *span) or []
        is_wrapped = len(quotes) == 1 and quotes[0].start - span.start < 4 and span.end - quotes[0].end < 5
        return quotes[0] if is_wrapped else span

    def _in_parentheticals(self, citation: LegalCitation) -> Iterator[Field]:
        text = self._text
        for parenthetical in PARENTHETICAL.finditer(text, citation.span.end, citation.reach):
            start, end = parenthetical.span(1)
            for quote in quoted_stretches(text, start, end) or []:
                lead = text[start + 1 : quote.start - 1]
                is_after_a_citation = bisect_right(self._nested, quote.start) > bisect_right(
                    self._nested, start
                )
                if is_after_a_citation or _NOT_ITS_OWN_WORDS.search(lead.partition('"')[0].partition("“")[0]):
                    break
                is_short_name = _SHORT_NAME.match(plain(text[start + 1 : end]))
                if not is_short_name and (quotation := quotation_in(self._prose, quote, 4)):
                    yield quotation

    def _sentences(self, start: int, end: int) -> list[Span]:
        unwrapped = self._text[start:end].replace("\n", " ")  # a blank line may be only double spacing
        return [Span(start + first, start + last) for first, last in sentences(unwrapped)]

    def _note_mark(self, start: int) -> int | None:
        """Where the text calls the footnote that starts here."""
        document = self._prose.document
        if isinstance(document, WordDocument):
            return document.note_marks.get(start)
        label = _NOTE_CALL.search(document.text[max(0, start - 50) : start].rpartition("\n")[2])
        return self._note_calls.get(label[0]) if label else None

    @cached_property
    def _note_calls(self) -> dict[str, int]:
        prose = self._prose.document.layout.prose
        calls = [call for call in _NOTE_CALL.finditer(prose) if not prose.startswith(":", call.end())]
        return {call[0]: call.start() for call in reversed(calls)}


def _has_pin(citation: CaseCitation) -> bool:
    return any(reference.pin_cite for reference in citation.references)
