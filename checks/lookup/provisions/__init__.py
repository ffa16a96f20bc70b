"""Checks federal regulations in the eCFR, and links statutes, rules and constitutions to their text."""

from checks.config import Config
from checks.model.citations import Citation, Kind

_PROVISIONS = {Kind.STATUTE, Kind.REGULATION, Kind.RULE, Kind.CONSTITUTION}


def is_provision(citation: Citation, config: Config) -> bool:
    return citation.kind in _PROVISIONS
