"""Compares courts. Their abbreviations vary widely, so only a plain contradiction counts."""

import re
from typing import NamedTuple

from checks.lookup.cases.vocabulary import squashed, vocabulary

_CIRCUIT = re.compile(
    r"(?:ca)?(\d{1,2}|dc|fed)(?:st|nd|rd|th|d)?cir(?:cuit)?(?:unit[ab])?|ca(\d{1,2}|dc|fed)"
)
_DISTRICT = re.compile(r"(?:bankr)?([nsewmc]?)d([a-z]+)")
_LOWER_COURT = re.compile(r"app|super|dist|dca|commw|dept|div")


class Court(NamedTuple):
    level: str
    place: str = ""
    district: str = ""


def contradicts(cited: str, recorded: str) -> bool:
    ours, theirs = _court(cited), _court(recorded)
    if not ours or not theirs:
        return False
    if ours.level == theirs.level == "district" and not (ours.district and theirs.district):
        return ours.place != theirs.place
    if "state" in (ours.level, theirs.level):  # some court of the state: we cannot tell which
        return ours.place != theirs.place or "district" in (ours.level, theirs.level)
    return ours != theirs


def is_same_court(one: str, other: str) -> bool:
    ours = _court(one)
    return squashed(one) == squashed(other) or bool(
        ours and "state" not in ours.level and ours == _court(other)
    )


def courtlistener_id(written: str) -> str | None:
    """For the federal appellate courts, whose ids follow from their names."""
    court = _court(written)
    if court and court.level == "circuit":
        return "cafc" if court.place == "fed" else f"ca{court.place}"
    return "scotus" if court == Court("supreme") else None


def _court(written: str) -> Court | None:
    letters, states = squashed(written), vocabulary().states
    if letters in ("us", "scotus"):
        return Court("supreme")
    if circuit := _CIRCUIT.fullmatch(letters):
        return Court("circuit", circuit[1] or circuit[2])
    if letters in states:
        # Old opinions write "(SC 1967)" for the district court, without the stops.
        return Court("state high", states[letters]) if not written.isupper() or "." in written else None
    if (district := _DISTRICT.fullmatch(letters)) and district[2] in states:
        return Court("district", states[district[2]], district[1])
    state, _, rest = written.partition(" ")
    if squashed(state) in states and squashed(state) not in ("us", "dc", "sd", "nd", "md"):
        is_lower = _LOWER_COURT.search(squashed(rest)) and "crim" not in letters
        return Court("state lower" if is_lower else "state", states[squashed(state)])
    return None
