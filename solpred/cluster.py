"""A Dask cluster as a pool of workers, with the ``cluster`` extra."""

import logging
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from rdkit import rdBase

from solpred.errors import SolpredError
from solpred.parallel import Pool
from solpred.version import __version__

CONNECT_SECONDS = 5
WORKER_SECONDS = 60


@contextmanager
def dask_pool(address: str, task: Any) -> Iterator[Pool]:
    """Connect to a scheduler, and send the task to each of its workers once."""
    try:
        import distributed
    except ImportError:
        raise SolpredError(
            "--scheduler needs the cluster extra: pip install '.[cluster]'"
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise SolpredError(f"No Dask scheduler answers at {address}.") from None

    def threads() -> int:
        deadline = time.monotonic() + WORKER_SECONDS
        while not (count := sum(client.nthreads().values())):
            if time.monotonic() > deadline:
                raise SolpredError(f"The scheduler at {address} has no workers.")
            time.sleep(0.2)
        return count

    def result(future: Any) -> Any:
        while True:
            try:
                return future.result(timeout=5)
            except TimeoutError:
                threads()

    try:
        workers, expected = threads(), _versions()
        try:
            client.run(_check, expected)
        except (ImportError, AttributeError):
            raise SolpredError(f"A worker at {address} lacks {expected}.") from None
        (held,) = client.scatter([task], broadcast=True, hash=False)
        yield Pool(workers, lambda w: client.submit(_run, held, expected, (w,), pure=False), result)
    except (distributed.KilledWorker, CancelledError, distributed.comm.CommClosedError):
        raise SolpredError(f"The cluster at {address} lost its scheduler or workers.") from None
    finally:
        client.close(timeout=CONNECT_SECONDS)


def _versions() -> str:
    return f"solpred {__version__} with RDKit {rdBase.rdkitVersion}"


def _check(expected: str) -> None:
    if _versions() != expected:
        raise SolpredError(f"A worker has {_versions()}, but this is {expected}.")


def _run(task: Any, expected: str, work: tuple[Any]) -> Any:
    _check(expected)  # a worker may join at any time
    return task(work[0])
