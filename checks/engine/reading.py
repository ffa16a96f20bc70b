"""Decides which files to read, and under which conventions."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from posixpath import splitext
from typing import NamedTuple

from checks.config import SETTINGS_PATH, Config
from checks.files import Change, Files
from checks.model.citations import Convention, Link
from checks.model.documents import Document, SourceFile, UnreadableDocument
from checks.readers import read_document, reader_for

# A file that used one of these keeps its reader when it is renamed, whatever its new ending.
_BOUND_TO_A_FORMAT = frozenset(Convention) - {Convention.LEGAL}
_QUOTABLE = {".md", ".markdown", ".mdx", ".txt", ".html", ".htm", ".pdf", ".rst", ".json", ""}


class Version(NamedTuple):
    document: Document
    files: Files  # the repository at the same commit


class Revision(NamedTuple):
    """A document to report on, and what it was at the merge base."""

    head: Version
    base: Version | None = None
    compared: bool = False
    touched: frozenset[str] = frozenset()  # paths that the change edits, moves or deletes


def read_files(files: Files, paths: Sequence[str], config: Config, named: Collection[str]) -> list[Revision]:
    wanted = [path for path in paths if _is_checked(path, config)]
    documents = (_read(path, data, config, named=path in named) for path, data in files.read(wanted))
    return _in_order([Revision(Version(document, files)) for document in documents if document])


def read_changes(base: Files, head: Files, changes: Sequence[Change], config: Config) -> list[Revision]:
    old_path = {after: before for before, after in changes if before and after}
    old_paths = [path for path in old_path.values() if _is_checked(path, config)]
    old = {path: _read(path, data, config) for path, data in base.read(old_paths)}
    earlier = {after: document for after, before in old_path.items() if (document := old.get(before))}
    wanted = [after for _, after in changes if after and (after in earlier or _is_checked(after, config))]
    touched = frozenset(before for before, _ in changes if before)

    revisions = []
    for path, data in head.read(wanted):
        before = earlier.get(path)
        if document := _read(path, data, config, before=before):
            revisions.append(
                Revision(Version(document, head), Version(before, base) if before else None, True, touched)
            )
    revisions += (
        Revision(Version(document, head), Version(document, base), True, touched)
        for document in _dependents(head, touched, set(wanted), config)
    )
    return _in_order(revisions)


def _dependents(
    head: Files, touched: frozenset[str], changed: set[str], config: Config
) -> Iterator[Document]:
    """Unchanged quizzes and evidence files that cite a file which the change edits or removes."""
    if not any(splitext(path)[1].lower() in _QUOTABLE for path in touched):
        return
    from checks.locators import repository_paths

    unchanged = (path for path in head.paths() if path not in changed and reader_for(path) == "json_files")
    for path, data in head.read([path for path in unchanged if _is_checked(path, config)]):
        document = _read(path, data, config)
        if document and any(
            not touched.isdisjoint(repository_paths(citation, path, config))
            for citation in document.citations
        ):
            yield document


def _is_checked(path: str, config: Config) -> bool:
    return path == SETTINGS_PATH or (reader_for(path) is not None and not config.excludes(path))


def _read(
    path: str, data: bytes, config: Config, *, named: bool = False, before: Document | None = None
) -> Document | None:
    reader = reader_for(path)
    held_to = config.conventions_for(path)
    if before and path != SETTINGS_PATH:
        held_to |= before.conventions
        if reader is None or before.conventions & _BOUND_TO_A_FORMAT:
            reader = reader_for(before.path)
    document = read_document(SourceFile(path, data, held_to, named), reader) if reader else None
    if document and config.links == "all" and not isinstance(document, UnreadableDocument):
        return _with_links(document)
    return document


def _with_links(document: Document) -> Document:
    layout = document.layout
    cited = {citation.url.value for citation in document.citations if citation.url}
    links = [Link(span=url.span, text=url.value, url=url) for url in layout.links if url.value not in cited]
    citations = sorted([*document.citations, *links], key=lambda citation: citation.span)
    return replace(document, citations=citations, lay_out=lambda: layout)


def _in_order(revisions: list[Revision]) -> list[Revision]:
    return sorted(revisions, key=lambda revision: revision.head.document.path)
