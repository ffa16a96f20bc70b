"""Which of a document's citations a change adds or alters, and what they were before."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from checks.config import Config
from checks.engine.reading import Revision
from checks.model.citations import Citation
from checks.model.spans import Field


class Difference(NamedTuple):
    changed: Sequence[Citation]
    earlier: Sequence[Citation] = ()  # the same sources at the merge base, so that an old fault is not new


def difference(revision: Revision, config: Config) -> Difference:
    document = revision.head.document
    if not revision.base or not document.citations:
        return Difference(document.citations)
    from checks.locators import repository_paths

    before = revision.base.document

    def has_another_source(citation: Citation) -> bool:
        paths = repository_paths(citation, document.path, config)
        moved = document.path != before.path and paths != repository_paths(citation, before.path, config)
        return moved or not revision.touched.isdisjoint(paths)

    keys, old_keys = _keys(document.citations), _keys(before.citations)
    added = Counter(keys.values()) - Counter(old_keys.values())
    changed = _with_partners([c for c in keys if keys[c] in added or has_another_source(c)], list(keys))
    sources = {citation.source_key for citation in changed}
    # One that still stands untouched excuses nothing: a copy of it is a new citation.
    standing = set(keys.values()) - {keys[citation] for citation in changed}
    earlier = [c for c in old_keys if old_keys[c] not in standing and c.source_key in sources]
    return Difference(changed, _with_partners(earlier, list(old_keys)))


def _keys(citations: Sequence[Citation]) -> dict[Citation, Hashable]:
    """A quotation that loses one of its citations rests on the others, so they have changed too."""
    holders = Counter(quotation for citation in citations for quotation in citation.quotations)
    return {c: (c.content_key, frozenset((q.value, holders[q]) for q in c.quotations)) for c in citations}


def _with_partners(chosen: Sequence[Citation], citations: Sequence[Citation]) -> list[Citation]:
    """A quotation with several citations can be judged only by all of them together."""
    holders: dict[Field, list[Citation]] = defaultdict(list)
    for citation in citations if chosen else ():
        for quotation in citation.quotations:
            holders[quotation].append(citation)
    wanted = {*chosen, *(other for c in chosen for q in c.quotations for other in holders.pop(q, ()))}
    return [citation for citation in citations if citation in wanted]
