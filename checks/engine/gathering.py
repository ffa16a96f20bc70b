"""Looks up and reviews the citations that a run is about, and no others."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from checks.config import Config
from checks.engine.reading import Revision, Version
from checks.model.citations import Citation
from checks.model.evidence import Evidence
from checks.model.report import CitationResult
from checks.model.review import Reviewed
from checks.services import Services

if TYPE_CHECKING:
    from checks.lookup.requests import Request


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
    head: list[Request] = []
    base: list[Request] = []
    for revision in revisions:
        citations = [citation for citation in revision.head.document.citations if citation in changed]
        head += _requests(revision.head, citations, config)
        if revision.base:
            # The same sources as they were cited before, so that an old fault is not called new.
            sources = {citation.source_key for citation in citations}
            # One that still stands untouched excuses nothing: a copy of it is a new citation.
            standing = {c.content_key for c in revision.head.document.citations if c not in changed}
            earlier = [
                citation
                for citation in revision.base.document.citations
                if citation.source_key in sources and citation.content_key not in standing
            ]
            base += _requests(revision.base, earlier, config)

    skipped: set[Citation] = set()
    if services.environment.offline:
        skipped = {request.citation for request in head if request.look_up.needs_network}
        head, base = ([r for r in side if not r.look_up.needs_network] for side in (head, base))
    if not head:
        return Gathered(changed, {}, {}, len(skipped))

    from checks.lookup.run import answer
    from checks.lookup.shared_quotations import settle_shared_quotations

    answers = answer([*head, *base], config, services)
    gathered = Gathered(changed, {}, {}, len(skipped), notes=answers.notes)
    for index, (request, evidence) in enumerate(zip([*head, *base], answers.evidence, strict=True)):
        side = gathered.head_evidence if index < len(head) else gathered.base_evidence
        if evidence:
            side.setdefault(request.citation, []).append(evidence)
    for revision in revisions:
        settle_shared_quotations(revision.head.document.citations, gathered.head_evidence)
        if revision.base:
            settle_shared_quotations(revision.base.document.citations, gathered.base_evidence)
    unattempted = {head[index].citation for index in answers.unattempted if index < len(head)}
    return gathered._replace(unattempted=len(unattempted))


def _requests(version: Version, citations: Sequence[Citation], config: Config) -> list["Request"]:
    from checks.lookup import LOOK_UPS
    from checks.lookup.requests import Place, Request

    place = Place(version.document.path, version.files)
    return [
        Request(look_up, citation, place)
        for citation in citations
        for look_up in LOOK_UPS
        if look_up.wants(citation, config)
    ]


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
