"""Shares jobs among the processor's cores.

`concurrent.futures` is slow to start, and its processes outlive a parent that is killed.
"""

import os
import pickle
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

_MOST_CORES = 8


def usable_cores() -> int:
    if not hasattr(os, "fork") or threading.active_count() > 1:  # a fork would copy other threads' locks
        return 1
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(count or 1, _MOST_CORES)


def map_on_cores(work: Callable[[Job], Result], jobs: Sequence[Job], cores: int) -> list[Result]:
    """Each process, this one too, takes the next job when it is free. There may be 256 jobs at most."""
    queue, filler = os.pipe()
    os.write(filler, bytes(range(len(jobs))))
    os.close(filler)

    def take_turns() -> Iterator[tuple[int, Result]]:
        while ticket := os.read(queue, 1):
            yield ticket[0], work(jobs[ticket[0]])

    children = {}
    try:
        for _ in range(min(cores, len(jobs)) - 1):
            reader, writer = os.pipe()
            if not (pid := os.fork()):
                try:
                    os.close(reader)
                    pickled = b"".join(map(pickle.dumps, take_turns()))
                    with os.fdopen(writer, "wb") as parent:
                        parent.write(pickled)
                finally:
                    os._exit(0)
            os.close(writer)
            children[pid] = os.fdopen(reader, "rb")
        done = dict(take_turns())
        for pipe in children.values():
            while pipe.peek(1):
                done.update([pickle.load(pipe)])
    finally:
        os.close(queue)
        for pid, pipe in children.items():
            pipe.close()
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
    # A child that failed sent nothing, so its error is met again here.
    return [done[index] if index in done else work(job) for index, job in enumerate(jobs)]
