"""Compares one party as a brief names it with one party as a reporter names it."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA, LCSseq

from checks.lookup.cases.vocabulary import FILLER, PUBLIC, SOVEREIGN, vocabulary
from checks.text.words import fold

_MAX_WORDS = 40  # a caption can list hundreds of parties, and a citation names the first
_WORD = re.compile(r"(?:\b[a-z]\. ?){2,}|[^\W_]+(?:['’][^\W_]+)?\.?")
_END_OF_HEAD = re.compile(r"[,;(]|\bet\.? (?:al|ux|vir)\b|\b[dfa]/[bk]/a\b")
_RELATOR = re.compile(r"\b(?:ex\.? ?rel\b|on (?:the )?relation of|(?:for|to) (?:the )?use of)")
_BUSINESS = re.compile(r"&|\b(?:co|company|corp|corporation|inc|llc|ltd|llp)\b")
# What scanners take for each other.
_LOOKALIKES = (("rn", "m"), ("cl", "d"), ("ii", "h"), ("il", "h"), ("li", "h"), ("vv", "w"))
_LOOKALIKE_LETTERS = str.maketrans("i105cb", "lloseh")


class Agreement(IntEnum):
    NONE = 0
    OVERLAP = 1  # a telling word in common, and others that conflict
    LOOSE = 2  # nothing conflicts, but what is shared could belong to anybody
    PUBLIC = 3  # the same government or public body, as in thousands of other cases
    DISTINCT = 4


class Word(NamedTuple):
    text: str
    abbreviated: bool
    in_head: bool  # before the titles and further parties that citations leave out

    @property
    def required(self) -> bool:
        """Initials come and go."""
        return len(self.text) > 2 or not self.abbreviated

    @property
    def telling(self) -> bool:
        common = vocabulary().common
        return self.required and self.text not in common and self.text.removesuffix("s") not in common


class Party(NamedTuple):
    words: tuple[Word, ...]
    initials: str  # of every word, the filler too
    sovereign: str | None  # the state's name, or "" for a bare "State" or "People"
    only_sovereign: bool  # False where it sues for a relator
    business: bool

    @property
    def public(self) -> bool:
        return self.only_sovereign or any(word.in_head and word.text in PUBLIC for word in self.words)


class Comparison(NamedTuple):
    agreement: Agreement
    slips: tuple[tuple[str, str], ...] = ()  # a word as cited and as recorded, a letter or two apart


@lru_cache(maxsize=20_000)
def read_party(written: str) -> Party:
    text = fold(written[:1000])
    government, *relator = _RELATOR.split(text, maxsplit=1)
    sovereign = _sovereign(government)
    if sovereign is not None and relator:
        text = relator[0]
    head = _END_OF_HEAD.split(text, maxsplit=1)[0]
    found = [
        Word(_letters(word[0]), bool(re.search(r"\.|['’](?!s$)", word[0][1:])), word.start() < len(head))
        for word in _WORD.finditer(text)
    ][:_MAX_WORDS]
    kept = [word for word in found if word.text not in FILLER]
    if not any(word.required for word in kept):  # "In re A.N.", "Le"
        kept = [word._replace(abbreviated=False) for word in kept or found]
    initials = "".join(word.text[0] for word in found)
    return Party(
        tuple(kept), initials, sovereign, sovereign is not None and not relator, bool(_BUSINESS.search(text))
    )


def compare_parties(cited: Party, recorded: Party) -> Comparison:
    if cited.sovereign is not None and recorded.sovereign is not None:
        if cited.only_sovereign or recorded.only_sovereign:
            return Comparison(_compare_sovereigns(cited.sovereign, recorded.sovereign))
    ours: set[Word] = set()
    theirs: set[Word] = set()
    telling = False
    for our_run, their_run in _equivalents(cited, recorded):
        ours.update(our_run)
        theirs.update(their_run)
        telling |= any(word.telling for word in our_run) and any(word.telling for word in their_run)
    slips = [
        (mine, yours)
        for mine in cited.words
        for yours in recorded.words
        if mine not in ours and yours not in theirs and _is_slip(mine.text, yours.text)
    ]
    for mine, yours in slips:
        ours.add(mine)
        theirs.add(yours)
        telling |= mine.telling or yours.telling
    agreement = _agreement(cited, ours, recorded, theirs, telling)
    if agreement is Agreement.NONE and _nearly(cited, recorded):
        agreement = Agreement.OVERLAP
    return Comparison(agreement, tuple((mine.text, yours.text) for mine, yours in slips))


def _agreement(cited: Party, ours: set[Word], recorded: Party, theirs: set[Word], telling: bool) -> Agreement:
    if not any(word.required for word in ours | theirs):
        return Agreement.NONE
    our_rest, their_rest = _unmatched(cited, ours), _unmatched(recorded, theirs)
    if cited.only_sovereign or recorded.only_sovereign:  # "Washington" is a surname too, and a city
        sovereign_rest, rest = (our_rest, their_rest) if cited.only_sovereign else (their_rest, our_rest)
        if any(word.text not in SOVEREIGN for word in sovereign_rest):
            return Agreement.NONE
        return Agreement.LOOSE if rest else Agreement.PUBLIC
    same = Agreement.PUBLIC if cited.public or recorded.public else Agreement.DISTINCT
    if telling:
        conflict = any(word.telling for word in our_rest) and any(word.telling for word in their_rest)
        if conflict or _only_given_name(recorded, theirs) or _only_given_name(cited, ours):
            return Agreement.OVERLAP
        return same if min(len(our_rest), len(their_rest)) <= len(ours) else Agreement.OVERLAP
    if our_rest and their_rest:
        return Agreement.OVERLAP if len(ours) > 2 * min(len(our_rest), len(their_rest)) else Agreement.NONE
    whole = not our_rest and not their_rest
    return same if whole or len(ours) > 1 or _ends_in(recorded, theirs) else Agreement.LOOSE


def _unmatched(party: Party, matched: set[Word]) -> list[Word]:
    """Past the head, words count only if the comparison got that far."""
    beyond = not any(word.in_head for word in matched)
    return [
        word for word in party.words if word.required and word not in matched and (word.in_head or beyond)
    ]


def _ends_in(party: Party, matched: set[Word]) -> bool:
    head = [word for word in party.words if word.in_head and word.required]
    return bool(head) and head[-1] in matched


def _only_given_name(party: Party, matched: set[Word]) -> bool:
    """Whether it looks like a person's name, of which the surname found no counterpart."""
    head = [word for word in party.words if word.in_head and word.required]
    is_person = not party.business and len(head) > 1 and all(word.telling for word in head)
    return is_person and head[-1] not in matched


def _equivalents(cited: Party, recorded: Party) -> Iterator[tuple[Sequence[Word], Sequence[Word]]]:
    for mine in cited.words:
        for yours in recorded.words:
            if _abbreviates(mine, yours) or _abbreviates(yours, mine) or _same(mine.text, yours.text):
                yield [mine], [yours]
        for run in _runs_spelling(mine.text, recorded):
            yield [mine], run
    for yours in recorded.words:
        for run in _runs_spelling(yours.text, cited):
            yield run, [yours]


def _same(one: str, other: str) -> bool:
    return _as_scanned(one) == _as_scanned(other)


@lru_cache(maxsize=50_000)
def _as_scanned(word: str) -> str:
    """Equal for a word, its plural, and what a scanner makes of them."""
    if len(word) < 5 or word.isdigit():
        return word
    for misread, letter in _LOOKALIKES:
        word = word.replace(misread, letter)
    return word.translate(_LOOKALIKE_LETTERS)


def _abbreviates(short: Word, full: Word) -> bool:
    stem = short.text.removesuffix("s")
    expansions = vocabulary().expansions
    if not short.telling and not full.telling and stem == full.text.removesuffix("s"):
        return True
    for spelling in (short.text, stem):
        if not expansions.get(spelling, frozenset()).isdisjoint((full.text, full.text.removesuffix("s"))):
            return True
    if not short.abbreviated or short.text[0] != full.text[0] or len(short.text) >= len(full.text):
        return False
    # A closing full stop is no abbreviation, so "Ross." must not become "Rosenbaums".
    return full.text.startswith(stem) or (
        LCSseq.similarity(short.text, full.text) == len(short.text)
        and (not short.telling or not full.telling or short.text[-1] == full.text[-1])
    )


def _runs_spelling(word: str, party: Party) -> Iterator[Sequence[Word]]:
    """Runs of words that make this one by their initials (NLRB), or without their spaces (Air Lines)."""
    spellings = {word, *vocabulary().expansions.get(word, ())}
    for start, first in enumerate(party.words):
        if first.text[0] != word[0]:
            continue
        for end in range(start + 2, min(start + 8, len(party.words)) + 1):
            run = party.words[start:end]
            if "".join(part.text for part in run) in spellings or "".join(p.text[0] for p in run) == word:
                yield run
    # With the filler that both spellings may keep: "De Stefano", "DOJ", "LTV Corp." for "LTVC".
    for other in party.words:
        if word.endswith(other.text) and word.removesuffix(other.text) in (
            "de",
            "del",
            "du",
            "el",
            "la",
            "le",
        ):
            yield [other]
    if len(word) > 2 and party.initials.startswith(word):
        yield party.words[: len(word)]


def _is_slip(one: str, other: str) -> bool:
    shorter, longer = sorted((len(one), len(other)))
    if longer < 5 or one.isdigit():
        return False
    allowed = 1 if shorter < 7 else 2
    return OSA.distance(one, other, score_cutoff=allowed) <= allowed


def _nearly(cited: Party, recorded: Party) -> bool:
    """Too little to confirm a party, too much to call it another: Hall for Hill, UAW for its long name."""
    for one, other in ((cited, recorded), (recorded, cited)):
        if len(one.words) == 1 and len(word := one.words[0].text) > 2 and not one.only_sovereign:
            if (
                len(word) < 6
                and len(other.initials) > 3
                and LCSseq.similarity(word, other.initials) == len(word)
            ):
                return True
            if len(word) > 3 and any(OSA.distance(word, yours.text) == 1 for yours in other.words):
                return True
    return False


def _sovereign(text: str) -> str | None:
    head = [_letters(word) for word in _WORD.findall(_END_OF_HEAD.split(text, maxsplit=1)[0])]
    states = vocabulary().states
    if named := states.get("".join(word for word in head if word != "the")):
        return named
    rest = [word for word in head if word not in SOVEREIGN and word not in ("the", "of")]
    if not rest:
        return "" if head else None
    return states.get("".join(rest)) if head[0] in SOVEREIGN | {"the"} else None


def _compare_sovereigns(one: str, other: str) -> Agreement:
    if one == other:
        return Agreement.PUBLIC
    return Agreement.LOOSE if "" in (one, other) and "unitedstates" not in (one, other) else Agreement.NONE


def _letters(word: str) -> str:
    return "".join(filter(str.isalnum, word))
