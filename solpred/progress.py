"""Messages and progress bars. Both go to stderr, and only if the ``solpred`` logger is at INFO."""

import logging
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

log = logging.getLogger("solpred")


@contextmanager
def progress_bar(
    description: str, total: int | None = None, *, wanted: bool = True
) -> Iterator[Callable[[int], None]]:
    """Give a function that counts finished work. A bar appears on a terminal after a second."""
    if not (wanted and log.isEnabledFor(logging.INFO) and sys.stderr.isatty()):
        yield lambda amount: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = description, BarColumn(), "{task.completed:,.0f}", TimeElapsedColumn()
    console = Console(stderr=True)
    bar = Progress(*columns, console=console, transient=True, redirect_stdout=False)
    task, timer = bar.add_task(description, total=total), threading.Timer(1, bar.start)
    timer.start()
    try:
        yield lambda amount: bar.advance(task, amount)
    finally:
        timer.cancel()
        timer.join()
        if bar.live.is_started:
            bar.stop()


def counted(number: int, noun: str) -> str:
    """Spell ``1 row`` or ``1,200 rows``."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
