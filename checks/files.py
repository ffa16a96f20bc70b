"""The engine's view of a repository at one commit."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

# Past every reader's own limit, so a file cut here is always refused.
MAX_READ_BYTES = 100_000_000


class Files(Protocol):
    """Paths are relative to the root, with forward slashes. Nothing outside the root is ever read."""

    def read(self, paths: Sequence[str]) -> Iterator[tuple[str, bytes]]:
        """Those of the paths that are files, in any order. Ask for many at once: a call can be a request."""

    def paths(self) -> Iterable[str]:
        """Every file."""


class Change(NamedTuple):
    """One file that differs between the merge base and the head."""

    before: str | None  # None if it was added
    after: str | None  # None if it was deleted
