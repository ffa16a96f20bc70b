"""Looks up papers by DOI, by arXiv id or by title."""

from checks.config import Config
from checks.model.citations import Citation, Kind


def is_scholarly(citation: Citation, config: Config) -> bool:
    if citation.kind is not Kind.SOURCE:
        return False
    from checks.lookup.works.identifiers import identifiers_of

    return bool(identifiers_of(citation))
