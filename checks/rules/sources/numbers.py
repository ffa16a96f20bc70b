"""A number in the citing sentence, against the source's matching sentence."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from checks.model.citations import Claim, Kind
from checks.model.evidence import Evidence
from checks.model.findings import Problem, Severity
from checks.model.quiz import QuizCitation, Slot
from checks.model.spans import Span
from checks.rules.registry import Context, rule
from checks.text.wording import quoted
from checks.text.words import STOP_WORDS, content_words

_QUANTITY = re.compile(
    r"(?<![\w.,:/–-])(?P<currency>[$€£]?)(?P<number>\d{1,3}(?:,\d{3}){1,5}|\d{1,15})(?P<fraction>\.\d{1,9})?"
    r"(?![.,:/–-]?\d)(?:[ \xa0-]?(?P<unit>%|per ?cent\b|[A-Za-z]{1,30}\b))?"
)
_INEXACT = re.compile(
    r"(?:\b(?:about|around|roughly|approximately|nearly|almost|some|over|under|than|least|estimated|to|and|or"
    r"|between|from|within|not)\s|[~≈<>≤≥]\s?)\Z",
    re.I,
)
_NOT_UNITS = STOP_WORDS | {
    "st",
    "nd",
    "rd",
    "th",
    "s",
    "when",
    "after",
    "before",
    "while",
    "per",
    "he",
    "she",
}
_ASKING = {"what", "how", "many", "much", "long", "does", "do", "answer"}
_MOST_NUMBERS = 20
_SUBJECT_WORDS = 6
_FEWEST_WORDS = 3
_SAME_SUBJECT = 0.6  # the share of those words that the source's sentence must have
_STEM = 5


class _Quantity(NamedTuple):
    value: Decimal
    unit: str
    written: str
    exact: bool
    offset: int


@rule("number-mismatch", Severity.WARNING)
def number_mismatch(evidence: Evidence, context: Context) -> Iterator[Problem]:
    """A number in the citing sentence that the source's matching sentence contradicts.

    Why: A paraphrase needs no quotation marks, but it still has to get the figures right.

    It is reported when a sentence of the source says much the same as yours, with another number of the
    same unit, and no passage on that subject has your number. Rounded figures and ranges are left alone.

    Bad (notes.md):
        Audit logs are retained for 90 days [1].

        ## Sources

        1. Example Docs. "Log retention". https://docs.example.com/retention

    Good (notes.md):
        Audit logs are retained for 30 days [1].

        ## Sources

        1. Example Docs. "Log retention". https://docs.example.com/retention
    """
    citation = evidence.citation
    # A brief's figures are its own case's, and a wrong option is meant to be wrong.
    if citation.kind is not Kind.SOURCE or (
        isinstance(citation, QuizCitation) and citation.slot is not Slot.CORRECT_ANSWER
    ):
        return
    for claim, passages in evidence.support:
        for ours, theirs, passage in _contradictions(claim, passages):
            message = (
                f"The source says {quoted(theirs.written)} where this says {quoted(ours.written)}: "
                f"{quoted(passage, 300)} Correct the number, or cite the source that has it."
            )
            span = _place(ours.written, claim.span, context.document.text)
            yield Problem(span, message, link=evidence.link, key=f"{ours.written} for {theirs.written}")


def _contradictions(claim: Claim, passages: Sequence[str]) -> Iterator[tuple[_Quantity, _Quantity, str]]:
    quoted_values = {found.value for quotation in claim.quotations for found in _quantities(quotation.value)}
    stated = [found for found in _quantities(claim.text) if found.unit and found.value not in quoted_values]
    for ours in [found for found in stated if found.exact][:_MOST_NUMBERS]:
        if len(subject := _subject(ours, claim.text)) < _FEWEST_WORDS:
            continue
        shares = {passage: len(subject & set(_stems(passage))) / len(subject) for passage in passages}
        if (best := max(shares.values(), default=0)) < _SAME_SUBJECT:
            continue
        agrees = any(
            _rounds_to(found.value, ours.value) and (found.unit == ours.unit or share == best)
            for text, share in shares.items()
            if share >= best - 0.3
            for found in _quantities(text)
        )
        passage = max(shares, key=shares.__getitem__)
        rivals = [found for found in _quantities(passage) if found.unit == ours.unit and found.exact]
        rivals = [rival for rival in rivals if all(rival.value != other.value for other in stated)]
        if rivals and not agrees:
            yield ours, rivals[0], passage


def _subject(quantity: _Quantity, sentence: str) -> set[str]:
    """The words nearest a number, which say what it counts."""
    before, after = _stems(sentence[: quantity.offset]), _stems(sentence[quantity.offset :])
    following = after[: max(_SUBJECT_WORDS // 2, _SUBJECT_WORDS - len(before))]
    return {*before[len(following) - _SUBJECT_WORDS :], *following}


def _quantities(text: str) -> Iterator[_Quantity]:
    for found in _QUANTITY.finditer(text):
        word = (found["unit"] or "").lower()
        is_unit = word not in _NOT_UNITS and (not found["currency"] or word.endswith("illion"))
        unit = found["currency"] + (re.sub(r"per ?cent", "%", word).removesuffix("s") if is_unit else "")
        written = (
            found[0] if is_unit else text[found.start() : max(found.end("number"), found.end("fraction"))]
        )
        exact = not _INEXACT.search(text[max(0, found.start() - 20) : found.start()].replace("up to ", ""))
        is_year = not found["currency"] and re.fullmatch(r"(?:1[6-9]|20)\d\d", found["number"])
        value = Decimal(found["number"].replace(",", "") + (found["fraction"] or ""))
        yield _Quantity(
            value,
            "" if is_year and unit[:1] != "%" and not word.endswith("s") else unit,
            written,
            exact,
            found.start(),
        )


def _rounds_to(precise: Decimal, stated: Decimal) -> bool:
    """Whether the stated figure is the precise one, with fewer digits: 4.96 as 5, or 1,230 as 1,200."""
    step = Decimal(1).scaleb(int(stated.normalize().as_tuple().exponent))
    return precise == stated or abs(precise - stated) <= min(step / 2, stated / 20)


def _stems(text: str) -> list[str]:
    words = (word for word in content_words(text) if not word[0].isdigit() and word not in _ASKING)
    return [word[:_STEM].removesuffix("s") for word in words]


def _place(written: str, sentence: Span, text: str) -> Span:
    found = re.compile(rf"(?<![\d.,]){re.escape(written)}").search(text, *sentence)
    return Span(*found.span()) if found else sentence
