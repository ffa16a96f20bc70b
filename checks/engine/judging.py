"""Turns one document and its evidence into the findings to report."""

from collections.abc import Callable
from datetime import date

from checks.config import SETTINGS_PATH, Config
from checks.engine.gathering import Gathered
from checks.engine.ignores import Silencer, settings_ignores_added
from checks.engine.linting import run_rules
from checks.engine.novelty import already_there
from checks.engine.reading import Revision
from checks.model.citations import Citation
from checks.model.documents import Document
from checks.model.evidence import Evidence
from checks.model.findings import Finding
from checks.model.report import AddedIgnore, CheckedDocument, CitationResult
from checks.model.review import Review
from checks.rules.registry import Context


def judge(
    revision: Revision, gathered: Gathered, config: Config, today: date, may_ignore: Callable[[], bool]
) -> tuple[CheckedDocument, list[AddedIgnore]]:
    document = revision.head.document
    opinions = gathered.reviewed.subjects.get(document.path, []) if gathered.reviewed else []
    learned = [*_evidence_in(document, gathered.head_evidence), *opinions]
    findings = run_rules(Context(document, config, today), learned)

    silencer = Silencer(revision, config, may_ignore)
    old: set[int] = set()
    if revision.base and findings:
        before = revision.base.document
        earlier = run_rules(Context(before, config, today), _evidence_in(before, gathered.base_evidence))
        old = already_there(findings, document, silencer.excuses(earlier, before, findings), before)
    if revision.base:
        revision.base.release()

    new: list[Finding] = []
    older: list[Finding] = []
    for index, finding in enumerate(findings):
        if not silencer.silences(finding):
            (older if index in old else new).append(finding)

    reviews = {opinion.citation: opinion for opinion in opinions if isinstance(opinion, Review)}
    results = [
        CitationResult(
            cited, gathered.head_evidence.get(cited, ()), reviews.get(cited), cited in gathered.changed
        )
        for cited in document.citations
    ]
    added = silencer.added
    if revision.compared and document.path == SETTINGS_PATH:
        added = settings_ignores_added(document, config)
    return CheckedDocument(document, results, new, older), added


def _evidence_in(document: Document, evidence: dict[Citation, list[Evidence]]) -> list[Evidence]:
    return [piece for citation in document.citations for piece in evidence.get(citation, ())]
