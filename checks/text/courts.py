"""What kind of court a parenthetical names."""

import re
from enum import Enum
from functools import cache, lru_cache
from typing import NamedTuple

from checks.text.abbreviations import data_file, key_of, states


class Level(Enum):
    SUPREME = "the Supreme Court"
    CIRCUIT = "a federal court of appeals"
    DISTRICT = "a federal district court"
    OTHER_FEDERAL = "a federal court"
    STATE = "a state court"


class Court(NamedTuple):
    level: Level
    state: str | None = None  # of a state's own court
    seat: str = ""  # a circuit's number, "dc" or "fed"; a federal district's state
    district: str = ""  # "s" for the Southern

    @property
    def circuit(self) -> int | None:
        return int(self.seat) if self.seat.isdecimal() else None


_CIRCUIT = re.compile(r"(\d\d?|dc|fed)(?:st|d|th)?cir(?:cuit)?|ca(\d\d?|dc|fed)")
_DISTRICT = re.compile(r"([nsewmc]?)d(.+)")


@lru_cache(maxsize=2048)
def court_named(written: str) -> Court | None:
    key = key_of(written)
    if key in ("us", "scotus"):
        return Court(Level.SUPREME)
    if circuit := _CIRCUIT.fullmatch(key):
        return Court(Level.CIRCUIT, seat=circuit[1] or circuit[2])
    if state := state_named(key):
        return Court(Level.STATE, state)
    if (district := _DISTRICT.fullmatch(key)) and (state := state_named(district[2])):
        return Court(Level.DISTRICT, seat=state, district=district[1])
    return _listed_courts().get(key)


def state_named(abbreviation: str) -> str | None:
    return _states_by_key().get(key_of(abbreviation))


@cache
def _states_by_key() -> dict[str, str]:
    return {key_of(abbreviation): name for abbreviation, name in states().items()}


@cache
def _listed_courts() -> dict[str, Court]:
    courts = {}
    names = set(states().values())
    for court in data_file("courts_db", "courts.json"):
        if not (abbreviation := court.get("citation_string")):
            continue
        if court["system"] == "federal":
            courts[key_of(abbreviation)] = Court(Level.OTHER_FEDERAL)
        elif court["system"] == "state" and court["location"] in names:
            courts.setdefault(key_of(abbreviation), Court(Level.STATE, court["location"]))
    return courts
