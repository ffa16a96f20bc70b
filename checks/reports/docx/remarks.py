"""What each comment says, and which words it belongs on."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from checks.model.findings import Finding, Severity
from checks.model.report import CheckedDocument, CitationResult
from checks.model.spans import Span
from checks.reports.grouping import by_citation, gravest, recommendations_for


class Line(NamedTuple):
    lead: str  # in bold
    text: str


class Remark(NamedTuple):
    span: Span
    severity: Severity
    lines: Sequence[Line]  # none for words that are only highlighted


def remarks_on(checked: CheckedDocument) -> list[Remark]:
    findings = by_citation(checked.findings)
    remarks = [
        remark for one in checked.results for remark in _on_citation(one, findings.pop(one.citation, []))
    ]
    remarks += [
        Remark(one.span, one.severity, list(_told(one))) for group in findings.values() for one in group
    ]
    return sorted(remarks, key=lambda remark: remark.span)


def _on_citation(result: CitationResult, findings: Sequence[Finding]) -> Iterator[Remark]:
    """One comment on the citation, and one on each quotation or claim elsewhere that has a fault."""
    cited = result.citation.span
    places: dict[Span, list[Finding]] = {}
    for finding in findings:
        places.setdefault(cited if cited.contains(finding.span) else finding.span, []).append(finding)
    if not places and result.review and result.review.analysis:
        places[cited] = []
    if places and cited not in places:
        yield Remark(cited, gravest(findings) or Severity.NOTICE, ())
    for index, (span, there) in enumerate(places.items()):
        lines = [line for finding in there for line in _told(finding)]
        yield Remark(span, gravest(there) or Severity.NOTICE, lines if index else [*lines, *_advice(result)])


def _told(finding: Finding) -> Iterator[Line]:
    yield Line(f"{finding.severity.capitalize()} ({finding.rule}):", finding.message)
    if finding.link:
        yield Line("See:", finding.link)


def _advice(result: CitationResult) -> Iterator[Line]:
    if result.review and (analysis := result.review.analysis):
        yield Line(f"Model analysis ({analysis.severity.lower()} severity):", analysis.text)
    for text, reason, link in recommendations_for(result):
        yield Line("Consider:", f"{text}. {reason} {link or ''}".strip())
