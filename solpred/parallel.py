"""One ordered, bounded map over this process, local workers or a cluster."""

import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from tempfile import TemporaryDirectory, gettempdir
from typing import Any, TypeVar

from solpred import interrupts
from solpred.errors import SolpredError

Item = TypeVar("Item")
Result = TypeVar("Result")

CHUNK_ROWS = 250
_SMALL_CHUNKS = 6  # starting a worker costs about as much as this many chunks
_READ_AHEAD = 4
_WORKER_ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    # glibc would hand each block of kernel values back to the system, and fault it in again.
    **dict.fromkeys(("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"), str(32 << 20)),
}
_task: Any = None


@dataclass(frozen=True)
class Pool:
    """Workers that hold a task: how to give them a chunk, and how to wait for its result.

    ``helper`` is the task again, if this process should work on chunks while it would wait.
    """

    workers: int
    submit: Callable[[Any], Any]
    result: Callable[[Any], Any]
    helper: Callable[[Any], Any] | None = None


def map_chunks(
    task: Callable[[list[Any]], Result],
    items: Iterable[Item],
    payload: Callable[[Item], object],
    jobs: int | None,
    cluster: Callable[[Any], AbstractContextManager[Pool]] | None = None,
) -> Generator[tuple[list[Item], Result], None, None]:
    """Yield each chunk of items, in order, with the task's result for their payloads."""
    source = iter(items)
    chunks: Iterator[list[Item]] = iter(lambda: list(islice(source, CHUNK_ROWS)), [])
    head = list(islice(chunks, _SMALL_CHUNKS + 1))
    chunks = chain(head, chunks)
    small, workers = len(head) <= _SMALL_CHUNKS, _cores(jobs) - 1
    if not cluster and (small or not workers):
        with nullcontext() if small else _one_blas_thread():
            yield from ((chunk, task(list(map(payload, chunk)))) for chunk in chunks)
        return
    finished = 0
    try:
        with cluster(task) if cluster else _local_pool(task, workers) as pool:
            for chunk, result in _ordered(pool, chunks, payload):
                finished += len(chunk)
                yield chunk, result
    except BrokenExecutor:
        raise SolpredError(
            f"A worker process died on a row after the first {finished:,}, perhaps for lack of "
            "memory. Try fewer --jobs."
        ) from None


def map_threads(
    function: Callable[[Item], Result], items: Sequence[Item], jobs: int | None
) -> list[Result]:
    """Map over threads, each with one BLAS thread, so that ``jobs`` cannot change a result."""
    with _one_blas_thread():
        executor = ThreadPoolExecutor(_cores(jobs))
        try:
            return list(executor.map(function, items))
        finally:
            executor.shutdown(wait=False, cancel_futures=True)


def _ordered(
    pool: Pool, chunks: Iterator[list[Item]], payload: Callable[[Item], object]
) -> Iterator[tuple[list[Item], Any]]:
    pending: deque[tuple[list[Item], Any]] = deque()
    for chunk in chunks:
        work = list(map(payload, chunk))
        busy = sum(not future.done() for _, future in pending)
        if pool.helper and busy >= 2 * pool.workers:
            done: Future[Any] = Future()
            done.set_result(pool.helper(work))
            pending.append((chunk, done))
        else:
            pending.append((chunk, pool.submit(work)))
        while pending and (pending[0][1].done() or len(pending) > _READ_AHEAD * (pool.workers + 2)):
            chunk, future = pending.popleft()
            yield chunk, pool.result(future)
    for chunk, future in pending:
        yield chunk, pool.result(future)


@contextmanager
def _local_pool(task: Any, workers: int) -> Iterator[Pool]:
    # loky starts fresh interpreters on every system, and does not import the caller's script.
    import joblib
    from loky import ProcessPoolExecutor

    # Workers map the task from a file, and so share its arrays. Sent as an argument, it would
    # also fill each one's pipe, and they would start one after another.
    with TemporaryDirectory(prefix="solpred-", ignore_cleanup_errors=True) as folder:
        path = os.path.join(folder, "task")
        try:
            joblib.dump(task, path)
        except OSError as error:
            raise SolpredError(
                f"Workers need a temporary file in {gettempdir()}: {error.strerror}. "
                "Set TMPDIR to another folder, or use --jobs 1."
            ) from None
        with interrupts.blocked():
            executor = ProcessPoolExecutor(
                workers, timeout=60, initializer=_install, initargs=(path,), env=_WORKER_ENVIRONMENT
            )
        try:
            with _one_blas_thread():
                yield Pool(workers, partial(_submit, executor), Future.result, task)
        finally:
            executor.shutdown(kill_workers=True)


def _submit(executor: Any, work: Any) -> Any:
    with interrupts.blocked():
        return executor.submit(_run, work)


def _install(path: str) -> None:
    global _task
    if os.name == "nt":  # elsewhere it is blocked
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    import joblib

    _task = joblib.load(path, mmap_mode="r")


def _run(work: Any) -> Any:
    result = _task(work)
    interrupts.raise_if_pressed()
    return result


def _one_blas_thread() -> AbstractContextManager[object]:
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1)


def _cores(jobs: int | None) -> int:
    available = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    return jobs or len(available) or os.cpu_count() or 1
