"""The tables of reporters-db and courts-db, which readers and look-ups share."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

_PUNCTUATION = str.maketrans("", "", " .,'’\x1f\xad")


def data_file(package: str, name: str) -> Any:
    """Importing reporters-db or courts-db builds much that we never use, at five times the cost."""
    spec = find_spec(package)
    assert spec and spec.origin
    return json.loads((Path(spec.origin).parent / "data" / name).read_bytes())


def key_of(abbreviation: str) -> str:
    """Equal for spellings that differ only in case, spaces and punctuation."""
    return abbreviation.lower().translate(_PUNCTUATION).replace("2nd", "2d").replace("3rd", "3d")


@cache
def states() -> dict[str, str]:
    """Names by abbreviation."""
    known: dict[str, str] = data_file("reporters_db", "state_abbreviations.json")
    return known | {"D.C.": "District of Columbia", "P.R.": "Puerto Rico", "V.I.": "Virgin Islands"}
