"""What a legal citation shows to be wrong by itself, without a look-up."""

from checks.rules.legal_format import form, provisions, scans, spelling, years

__all__ = ["form", "provisions", "scans", "spelling", "years"]
