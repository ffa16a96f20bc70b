"""Uses the other cores to rule out files with nothing to report, which in most repositories is most files.

Sending a parsed document between processes costs as much as parsing it, so scouts send back only counts.
They work from the end of the list while the engine works from the start, and it never waits for them.
"""

import mmap
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

_FILES_FOR_A_SCOUT = 50
_MAX_SCOUTS = 7
_PATIENCE = 25  # files in a row that the engine must read anyway


class Silence(NamedTuple):
    """All that a report says of a file with no findings and no evidence."""

    citations: int
    skipped_offline: int


Examine = Callable[[str], Silence | None]


def scouted(paths: Sequence[str], examine: Examine, silences: list[Silence]) -> Iterator[str]:
    """The paths, less those that a scout has by then found silent, which are added to `silences`."""
    cores = (os.cpu_count() or 1) if hasattr(os, "fork") and threading.active_count() == 1 else 1
    count = min(cores - 1, len(paths) // _FILES_FOR_A_SCOUT, _MAX_SCOUTS)
    # One word a file, written at once: 0 until the file is known to be silent.
    board = memoryview(mmap.mmap(-1, 8 * len(paths) + 8)).cast("Q")
    scouts = []
    try:
        for first in range(count):
            if pid := os.fork():
                scouts.append(pid)
                continue
            try:
                _scout(paths, range(len(paths) - 1 - first, -1, -count), examine, board)
            finally:  # whatever went wrong, the engine will meet it too
                os._exit(0)
        for index, path in enumerate(paths):
            if word := board[index]:
                silences.append(Silence(*divmod(word - 1, 2**32)))
            else:
                yield path
    finally:
        for pid in scouts:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)


def _scout(paths: Sequence[str], indexes: range, examine: Examine, board: memoryview) -> None:
    misses = 0
    for index in indexes:
        if silence := examine(paths[index]):
            board[index], misses = 1 + silence.citations * 2**32 + silence.skipped_offline, 0
        elif (misses := misses + 1) == _PATIENCE:
            return
