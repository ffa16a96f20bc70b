"""What opening a web page or a repository file showed."""

from dataclasses import dataclass
from datetime import date

from checks.model.evidence import Evidence
from checks.model.spans import Field


@dataclass(frozen=True, eq=False, kw_only=True)
class PageEvidence(Evidence):
    address: Field  # the citation's `url`, or its `onlineUrl` where that was read in its place
    read_on: date | None = None  # None unless the source was really read
    missing: bool = False  # nothing is at the address; that is proven only if the status is REFUTED
    archived: str | None = None  # a copy of a missing page
    moved_to: str | None = None
    other_title: str | None = None  # the page's title, if the cited one has nothing to do with the page
    section_missing: bool = False
    likely_section: str | None = None  # the heading over the quotation, or the one most like the cited one
    earlier: bool = False  # the source cannot be read now, and the refutation is from an earlier run
    reportable: bool = True  # False where nothing new could be learned and another finding says why
