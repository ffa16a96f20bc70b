"""Uses the other cores to rule out files that cite nothing, which in most repositories is most files.

Sending a parsed document between processes costs as much as parsing it, so scouts send one bit a file.
They work from the end of the list while the engine works from the start, and it never waits for them.
"""

import mmap
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence

_FILES_FOR_A_SCOUT = 50
_MAX_SCOUTS = 7
_PATIENCE = 25  # files in a row that the engine must read anyway


def scouted(paths: Sequence[str], is_silent: Callable[[str], bool], skipped: list[str]) -> Iterator[str]:
    """The paths, less those that a scout has by then found silent, which are added to `skipped`."""
    cores = (os.cpu_count() or 1) if hasattr(os, "fork") and threading.active_count() == 1 else 1
    count = min(cores - 1, len(paths) // _FILES_FOR_A_SCOUT, _MAX_SCOUTS)
    silent = mmap.mmap(-1, len(paths) + 1)
    scouts = []
    try:
        for first in range(count):
            if pid := os.fork():
                scouts.append(pid)
                continue
            try:
                _scout(paths, range(len(paths) - 1 - first, -1, -count), is_silent, silent)
            finally:  # whatever went wrong, the engine will meet it too
                os._exit(0)
        for index, path in enumerate(paths):
            if silent[index]:
                skipped.append(path)
            else:
                yield path
    finally:
        for pid in scouts:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)


def _scout(paths: Sequence[str], indexes: range, is_silent: Callable[[str], bool], silent: mmap.mmap) -> None:
    misses = 0
    for index in indexes:
        silent[index] = is_silent(paths[index])
        misses = 0 if silent[index] else misses + 1
        if misses == _PATIENCE:
            return
