"""Looks cases up in the Caselaw Access Project and in CourtListener."""

from checks.config import Config
from checks.model.citations import Citation, Kind


def is_case(citation: Citation, config: Config) -> bool:
    return citation.kind is Kind.CASE
