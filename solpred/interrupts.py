"""Keep Ctrl-C away from RDKit.

During each substructure search, RDKit takes SIGINT for itself and returns the matches so far: the
run would go on, with a wrong row. Its handler is the whole process's, so every thread has to block
the signal. Windows cannot block one.
"""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_CAN_BLOCK = os.name == "posix"


def take_over() -> None:
    """Make Ctrl-C and SIGTERM raise in the main thread. Call it before any other thread starts."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if _CAN_BLOCK:
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        if _heeded():
            threading.Thread(target=_relay, args=(threading.get_ident(),), daemon=True).start()


@contextmanager
def blocked() -> Iterator[None]:
    """Block Ctrl-C in this thread for now, and for good in the workers that it starts."""
    if not _CAN_BLOCK:
        yield
        return
    from multiprocessing import resource_tracker

    before = signal.pthread_sigmask(signal.SIG_BLOCK, ())
    try:
        resource_tracker.ensure_running()  # first, since starting it lifts the block
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def raise_if_pressed() -> None:
    """Pass on a worker's Ctrl-C, which a parent that is a user's program may have lost."""
    if _CAN_BLOCK and _heeded() and signal.SIGINT in signal.sigpending():
        raise KeyboardInterrupt


def _heeded() -> bool:
    return signal.getsignal(signal.SIGINT) != signal.SIG_IGN  # as in a script's background job


def _relay(thread: int) -> None:
    while signal.sigwait({signal.SIGINT}):
        signal.pthread_kill(thread, signal.SIGTERM)
