"""The result of a run, from which every output is rendered."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from checks.model.citations import Citation
from checks.model.documents import Document
from checks.model.evidence import REFUTING, Evidence, QuoteVerdict, Status
from checks.model.findings import Finding, Severity

if TYPE_CHECKING:
    from checks.model.review import Review, Usage


class CitationResult(NamedTuple):
    citation: Citation
    evidence: Sequence[Evidence] = ()
    review: "Review | None" = None
    changed: bool = True  # False where a pull request left it alone, so that nobody looked it up

    @property
    def status(self) -> Status:
        """Verified only if the source and every quotation were."""
        statuses = {evidence.status for evidence in self.evidence}
        matches = [match for evidence in self.evidence for match in evidence.quotes]
        if Status.REFUTED in statuses or any(match.verdict in REFUTING for match in matches):
            return Status.REFUTED
        exact = {match.quotation for match in matches if match.verdict is QuoteVerdict.VERIFIED}
        if Status.VERIFIED in statuses and exact.issuperset(self.citation.quotations):
            return Status.VERIFIED
        return Status.UNVERIFIED


class CheckedDocument(NamedTuple):
    document: Document
    results: Sequence[CitationResult]
    findings: Sequence[Finding]  # in a comparison, only the new ones
    older: Sequence[Finding] = ()  # those that the merge base has too


class AddedIgnore(NamedTuple):
    path: str
    line: int
    rule: str
    reason: str
    limitation: str | None = None  # why it does not silence errors in this run


@dataclass(frozen=True, kw_only=True)
class Report:
    """The documents are in the order of their paths."""

    documents: Sequence[CheckedDocument]
    today: date
    fail_on: Severity | None
    unlisted_citations: int = 0  # left out of `documents`, for speed; none of them was looked up
    added_ignores: Sequence[AddedIgnore] = ()
    skipped_offline: int = 0  # citations that need the network
    unattempted: int = 0  # citations that the run had no time for
    notes: Sequence[str] = ()  # said once for the whole run, such as "no network"
    review_usage: "Usage | None" = None  # None while model review is off

    @cached_property
    def findings(self) -> list[Finding]:
        return [finding for checked in self.documents for finding in checked.findings]

    @cached_property
    def older(self) -> list[Finding]:
        return [finding for checked in self.documents for finding in checked.older]

    @cached_property
    def severities(self) -> Counter[Severity]:
        return Counter(finding.severity for finding in self.findings)

    @cached_property
    def statuses(self) -> Counter[Status]:
        statuses = Counter(result.status for _, result in self.results() if result.changed)
        return statuses + Counter({Status.UNVERIFIED: self.unlisted_citations})

    def results(self) -> Iterator[tuple[Document, CitationResult]]:
        for checked in self.documents:
            for result in checked.results:
                yield checked.document, result

    def blocks(self, finding: Finding) -> bool:
        return self.fail_on is not None and finding.severity.weight >= self.fail_on.weight

    @property
    def passed(self) -> bool:
        incomplete = self.unattempted and self.fail_on is not None
        return not incomplete and not any(map(self.blocks, self.findings))
