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
from checks.text.numerals import NUMBER_WORDS
from checks.text.wording import quoted
from checks.text.words import STOP_WORDS, stems, word_set

_QUANTITY = re.compile(
    r"(?<![\w.,:/–-])(?P<figure>(?P<currency>[$€£]?)(?P<number>(?:\d{1,3}(?:,\d{3}){1,5}|\d{1,15})(?:\.\d{1,9})?)"
    rf"|(?P<spelled>{'|'.join(NUMBER_WORDS)})\b)"
    r"(?![.,:/–-]?\d)(?:[ \xa0-]?(?P<unit>%|per ?cent\b|[a-z]{1,30}\b)(?= ?(?P<next>[a-z]{0,30})))?",
    re.I,
)
_BOUND = re.compile(r"(?:\b(?:over|under|\w+ than|at least|at most|within)\s|[<>≤≥]\s?)\Z", re.I)
_ONE_OF_SEVERAL = re.compile(r"\b(?:and|or|between|from|not|\d\S{0,9} (?:\w+ )?to)\s\Z", re.I)
_ROUGHLY = re.compile(
    r"(?:\b(?:about|around|roughly|approximately|nearly|almost|some|estimated)\s|[~≈]\s?)\Z", re.I
)
_NOT_UNITS = STOP_WORDS | word_set("st nd rd th s when after before while per he she")
_ASKING = {"what", "how", "many", "much", "long", "does", "do", "answer"}
_MOST_NUMBERS = 20
_SUBJECT_WORDS = 6
_FEWEST_WORDS = 2
# The share of a number's subject that the source's sentence must have. Less will do where the passages
# offer only one figure of that kind, and never ours.
_SAME_SUBJECT, _LIKE_SUBJECT = 0.6, 0.3
_YEAR = "a year"


class _Quantity(NamedTuple):
    value: Decimal
    unit: str  # "" for a bare number, such as a port or a version
    next_word: str  # the unit proper, in "12 adult patients"
    label: str  # the stem of the last word of substance before it
    written: str
    bound: str  # "within", "at least" and the like
    stands_alone: bool  # not one end of a range, or one of a list
    is_rough: bool
    sentence: str
    offset: int

    def measures_as(self, other: "_Quantity") -> bool:
        if self.unit == other.unit and self.unit not in ("", _YEAR):
            return True
        same_kind = self.unit == other.unit or self.unit == other.next_word != ""
        return same_kind and self.label == other.label != ""

    def excludes(self, other: "_Quantity") -> bool:
        """Whether both cannot be right, if they differ. "Over 100" is true of what is over 120."""
        understates = self.bound in ("over", "more than") and self.value < other.value
        return other.stands_alone and self.bound == other.bound and not understates

    def is_borne_out_by(self, equal: "_Quantity", shortfall: float) -> bool:
        """`shortfall` is the share of the subject that its sentence has less than the closest one."""
        same_thing = shortfall <= _LIKE_SUBJECT or self.next_word == equal.next_word != ""
        return not shortfall or (self.unit == equal.unit and same_thing)


@rule("number-mismatch", Severity.WARNING)
def number_mismatch(evidence: Evidence, context: Context) -> Iterator[Problem]:
    """A number in the citing sentence that the source's matching sentence contradicts.

    Why: A paraphrase needs no quotation marks, but it still has to get the figures right.

    It is reported when a sentence of the source says much the same as yours, with another number of the
    same kind, and no passage on that subject has your number. Rounded figures and ranges are left
    alone, and "about" allows a quarter either way.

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
        for ours, theirs in _contradictions(claim, passages):
            message = (
                f"The source says {quoted(theirs.written)} where this says {quoted(ours.written)}: "
                f"{quoted(theirs.sentence, 300)} Correct the number, or cite the source that has it."
            )
            span = _place(ours.written, claim.span, context.document.text)
            yield Problem(span, message, link=evidence.link, key=f"{ours.written} for {theirs.written}")


def _contradictions(claim: Claim, passages: Sequence[str]) -> Iterator[tuple[_Quantity, _Quantity]]:
    if not re.search(r"\d", claim.text):
        return
    quoted_values = {found.value for quotation in claim.quotations for found in _quantities(quotation.value)}
    stated = [found for found in _quantities(claim.text) if found.value not in quoted_values]
    values = {found.value for found in stated}
    given = [found for passage in passages for found in _quantities(passage)]
    figures = [found for found in stated if found.stands_alone and not found.written[0].isalpha()]
    for ours in figures[:_MOST_NUMBERS]:
        subject = _subject(ours)
        shared = {passage: len(subject.intersection(_topic_words(passage))) for passage in passages}
        best = max(shared.values(), default=0)
        rivals = [found for found in given if ours.measures_as(found)]
        agreeing = [found for found in given if _rounds_to(found, ours)]
        unrivalled = not agreeing and len({found.value for found in rivals}) == 1
        if best < max(_FEWEST_WORDS, len(subject) * (_LIKE_SUBJECT if unrivalled else _SAME_SUBJECT)):
            continue
        if not any(
            ours.is_borne_out_by(found, (best - shared[found.sentence]) / len(subject)) for found in agreeing
        ):
            closest = (found for found in rivals if shared[found.sentence] == best and ours.excludes(found))
            if theirs := next((found for found in closest if found.value not in values), None):
                yield ours, theirs


def _subject(quantity: _Quantity) -> set[str]:
    """The words nearest a number, which say what it counts."""
    sentence, offset = quantity.sentence, quantity.offset
    before, after = _topic_words(sentence[:offset]), _topic_words(sentence[offset:])
    following = after[: max(_SUBJECT_WORDS // 2, _SUBJECT_WORDS - len(before))]
    return {*before[len(following) - _SUBJECT_WORDS :], *following}


def _quantities(text: str) -> Iterator[_Quantity]:
    for found in _QUANTITY.finditer(text):
        word, currency = (found["unit"] or "").lower(), found["currency"] or ""
        if found["spelled"] and (word in NUMBER_WORDS or re.fullmatch(r"one|hundred|thousand|.illion", word)):
            continue
        number = found["number"] or NUMBER_WORDS.get(found["spelled"].lower(), "0")
        is_year = re.fullmatch(r"(?:1[6-9]|20)\d\d", found["figure"]) and not word.endswith(("s", "%"))
        has_unit = word not in _NOT_UNITS and not is_year and (not currency or word.endswith("illion"))
        unit = re.sub(r"per ?cent", "%", word).removesuffix("s").replace("tre", "ter") if has_unit else ""
        following = (found["next"] or "").lower()
        before = text[max(0, found.start() - 40) : found.start()]
        yield _Quantity(
            value=Decimal(number.replace(",", "")),
            unit=_YEAR if is_year else currency + unit,
            next_word=following.removesuffix("s") if has_unit and following not in _NOT_UNITS else "",
            label="".join(_topic_words(before)[-1:]),
            written=found[0] if has_unit else found["figure"],
            bound="".join(_BOUND.findall(before)).strip().lower(),
            stands_alone=not _ONE_OF_SEVERAL.search(before),
            is_rough=bool(_ROUGHLY.search(before)),
            sentence=text,
            offset=found.start(),
        )


def _rounds_to(precise: _Quantity, stated: _Quantity) -> bool:
    """Whether the stated figure is the precise one, with fewer digits: 4.96 as 5, or 1,230 as 1,200."""
    step = Decimal(1).scaleb(int(stated.value.normalize().as_tuple().exponent))
    slack = 0 if stated.unit in ("", _YEAR) else min(step / 2, stated.value / 20)
    if precise.is_rough or stated.is_rough:
        slack = stated.value / 4
    return abs(precise.value - stated.value) <= slack


def _topic_words(text: str) -> list[str]:
    return [stem.removesuffix("s") for stem in stems(text, ignoring=_ASKING) if not stem[0].isdigit()]


def _place(written: str, sentence: Span, text: str) -> Span:
    found = re.compile(rf"(?<![\d.,]){re.escape(written)}").search(text, *sentence)
    return Span(*found.span()) if found else sentence
