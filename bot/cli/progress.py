"""A progress bar, drawn on a terminal only, once a run has turned out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE_SECONDS = 0.7


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    started = time.monotonic()

    @cache
    def bar() -> "Progress":
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress

        columns = ("Checking citations", BarColumn(), MofNCompleteColumn())
        progress = Progress(*columns, console=Console(stderr=True), transient=True)
        progress.add_task("")
        return drawn.enter_context(progress)

    def update(done: int, total: int) -> None:
        if time.monotonic() - started > _PATIENCE_SECONDS:
            bar().update(bar().task_ids[0], completed=done, total=total)

    with ExitStack() as drawn:
        yield update if sys.stderr.isatty() else None
