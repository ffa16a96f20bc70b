"""Looks up and reviews the citations that a run is about, and no others."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from checks.config import Config
from checks.engine.reading import Revision, Version
from checks.model.citations import Citation
from checks.model.evidence import Evidence
from checks.model.report import CitationResult
from checks.model.review import Reviewed
from checks.services import Services


class Gathered(NamedTuple):
    changed: set[Citation]
    # Kept apart, because an unchanged document has the same citations at both commits.
    head_evidence: dict[Citation, list[Evidence]]
    base_evidence: dict[Citation, list[Evidence]]
    skipped_offline: int = 0
    unattempted: int = 0
    notes: Sequence[str] = ()
    reviewed: Reviewed | None = None


def gather(revisions: Sequence[Revision], config: Config, services: Services) -> Gathered:
    changed = {citation for revision in revisions for citation in _changed_citations(revision, config)}
    gathered = _look_up(revisions, changed, config, services) if changed else Gathered(changed, {}, {})
    environment = services.environment
    if environment.model and config.review and not environment.offline:
        gathered = gathered._replace(reviewed=_review(revisions, gathered, config, services))
    return gathered


def _changed_citations(revision: Revision, config: Config) -> Iterator[Citation]:
    document = revision.head.document
    if not revision.base or not document.citations:
        yield from document.citations
        return
    from checks.locators import repository_paths

    before = revision.base.document
    known = {citation.content_key for citation in before.citations}
    for citation in document.citations:
        paths = repository_paths(citation, document.path, config)
        moved = document.path != before.path and paths != repository_paths(citation, before.path, config)
        if citation.content_key not in known or moved or not revision.touched.isdisjoint(paths):
            yield citation


def _look_up(
    revisions: Sequence[Revision], changed: set[Citation], config: Config, services: Services
) -> Gathered:
    from checks.lookup import LOOK_UPS
    from checks.lookup.requests import Place, Request

    offline = services.environment.offline
    usable = [look_up for look_up in LOOK_UPS if not (offline and look_up.needs_network)]
    unusable = [look_up for look_up in LOOK_UPS if look_up not in usable]
    skipped = sum(any(look_up.wants(citation, config) for look_up in unusable) for citation in changed)

    def requests(version: Version, citations: Iterable[Citation]) -> list[Request]:
        place = Place(version.document.path, version.files)
        return [
            Request(each, cited, place) for cited in citations for each in usable if each.wants(cited, config)
        ]

    head: list[Request] = []
    base: list[Request] = []
    for revision in revisions:
        wanted = requests(revision.head, (c for c in revision.head.document.citations if c in changed))
        head += wanted
        if wanted and revision.base:
            base += requests(revision.base, _earlier_forms(revision, changed))
    gathered = Gathered(changed, {}, {}, skipped)
    if not head:
        return gathered

    from checks.lookup.run import answer
    from checks.lookup.shared_quotations import settle_shared_quotations

    answers = answer([*head, *base], config, services)
    for index, (request, evidence) in enumerate(zip([*head, *base], answers.evidence, strict=True)):
        side = gathered.head_evidence if index < len(head) else gathered.base_evidence
        if evidence:
            side.setdefault(request.citation, []).append(evidence)
    for revision in revisions:
        settle_shared_quotations(revision.head.document.citations, gathered.head_evidence)
        if revision.base:
            settle_shared_quotations(revision.base.document.citations, gathered.base_evidence)
    unattempted = {head[index].citation for index in answers.unattempted if index < len(head)}
    return gathered._replace(unattempted=len(unattempted), notes=answers.notes)


def _earlier_forms(revision: Revision, changed: set[Citation]) -> list[Citation]:
    """The changed sources as they were cited before, so that an old fault is not called new."""
    citations = revision.head.document.citations
    sources = {citation.source_key for citation in citations if citation in changed}
    # One that still stands untouched excuses nothing: a copy of it is a new citation.
    standing = {citation.content_key for citation in citations if citation not in changed}
    earlier = revision.base.document.citations if revision.base else ()
    return [c for c in earlier if c.source_key in sources and c.content_key not in standing]


def _review(
    revisions: Sequence[Revision], gathered: Gathered, config: Config, services: Services
) -> Reviewed:
    from checks.review import Submission, review

    submissions = [
        Submission(
            revision.head.document,
            revision.base.document if revision.base else None,
            [
                CitationResult(citation, gathered.head_evidence.get(citation, ()))
                for citation in revision.head.document.citations
                if citation in gathered.changed
            ],
        )
        for revision in revisions
    ]
    return review(submissions, config, services)
