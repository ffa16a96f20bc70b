"""Papers that are invented, misattributed or retracted."""

from checks.rules.scholarly import bibliographies, identity, particulars  # noqa: F401
