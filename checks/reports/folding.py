"""Keeps one repeated finding from hiding the others."""

from collections import Counter
from collections.abc import Iterable

from checks.model.findings import Finding, Severity

FOLD_FROM = 4


def fold(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Rows in file order. Many findings of one rule and severity in one file share a row."""
    groups: dict[tuple[str, str, Severity], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.path, finding.rule, finding.severity), []).append(finding)
    rows = [group for group in groups.values() if len(group) >= FOLD_FROM]
    rows += [[finding] for group in groups.values() if len(group) < FOLD_FROM for finding in group]
    return sorted(rows, key=lambda row: (row[0].path, row[0].span))


def most_telling_first(findings: Iterable[Finding]) -> list[Finding]:
    """The gravest first, and among those each rule in each file before any repeat."""
    seen: Counter[tuple[str, str]] = Counter()

    def turn(finding: Finding) -> tuple[int, int]:
        seen[finding.path, finding.rule] += 1
        return -finding.severity.weight, seen[finding.path, finding.rule]

    return sorted(findings, key=turn)
