"""Files on the disk."""

import os
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from checks.files import MAX_READ_BYTES

_NOT_THE_PROJECTS = {"node_modules", "__pycache__", "site-packages"}


class DiskFiles:
    """The files under `root`. Nothing outside it is read, but for the documents that the user chose."""

    def __init__(self, root: Path, in_repository: bool) -> None:
        self.root = root
        self.chosen: set[str] = set()
        self.only: Container[str] | None = None  # limits the other files that may be read
        self._in_repository = in_repository

    def read(self, paths: Sequence[str]) -> Iterator[tuple[str, bytes]]:
        for path in paths:
            file = self.root / path
            if (path in self.chosen or self._is_inside(file)) and file.is_file():
                with file.open("rb") as stream:
                    yield path, stream.read(min(file.stat().st_size, MAX_READ_BYTES))

    def paths(self) -> Iterable[str]:
        return self.under(self.root)

    def under(self, folder: Path) -> list[str]:
        """The files in a folder, less symbolic links and what git ignores."""
        prefix = self.name_of(folder) + "/" if folder != self.root else ""
        names: list[str] = []
        if self._in_repository and folder.is_relative_to(self.root):
            from bot.cli.git import listed_files

            names = listed_files(folder)
        # Git lists nothing in a folder that it ignores, but the user asked for this one.
        if not names and not (self._in_repository and folder == self.root):
            names = list(_walk(folder))
        return [prefix + name for name in names if not os.path.islink(f"{folder}/{name}")]  # noqa: PTH114

    def hold_more_than(self, size: int, paths: Iterable[str]) -> bool:
        files = (self.root / path for path in paths)
        return any(total > size for total in accumulate(f.stat().st_size for f in files if f.is_file()))

    def permits(self, path: str) -> bool:
        return self.only is None or path in self.only

    def name_of(self, file: Path) -> str:
        return os.path.relpath(file, self.root).replace(os.sep, "/")

    def write(self, path: str, data: bytes) -> None:
        """Replaces a file in one step, so that a failure leaves the old one whole."""
        import shutil
        import tempfile

        file = (self.root / path).resolve()
        with tempfile.TemporaryDirectory(dir=file.parent, prefix=".citewarden-") as folder:
            draft = Path(folder, file.name)
            draft.write_bytes(data)
            shutil.copymode(file, draft)
            draft.replace(file)

    def _is_inside(self, file: Path) -> bool:
        try:
            real = file.resolve(strict=True)
        except (OSError, RuntimeError, ValueError):
            return False
        if not real.is_relative_to(self.root) or ".git" in real.relative_to(self.root).parts:
            return False
        return self.permits(self.name_of(real))


def _walk(folder: Path) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _NOT_THE_PROJECTS]
        prefix = Path(parent).relative_to(folder).as_posix()
        yield from (name if prefix == "." else f"{prefix}/{name}" for name in names)
