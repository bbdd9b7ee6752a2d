"""Files and folders that appear whole or not at all, and never in place of an input."""

import os
import shutil
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from solpred.errors import SolpredError, UsageError


def check_file(path: Path, inputs: Iterable[object], force: bool) -> None:
    """Refuse to write over an input, or over anything without ``force``."""
    if not path.exists() or path.is_char_device() or path.is_fifo():
        return
    paths = [os.fspath(source) for source in inputs if isinstance(source, str | os.PathLike)]
    if any(map(path.samefile, filter(os.path.exists, paths))):
        raise UsageError(f"{path} is an input, and is never overwritten.")
    if path.is_dir():
        raise UsageError(f"{path} is a folder; the output is a file.")
    if not force:
        raise UsageError(f"{path} exists. Pass --force to overwrite it.")


def check_folder(path: Path, names: Iterable[str], inputs: Collection[object], force: bool) -> None:
    """Apply `check_file` to each file that will be written into a folder."""
    if path.exists() and not path.is_dir():
        raise UsageError(f"{path} is a file; the output is a folder.")
    for name in names:
        check_file(path / name, inputs, force)


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Give a path to write to, which takes the place of ``path`` if all goes well."""
    if path.is_char_device() or path.is_fifo():
        yield path
        return
    path = path.resolve()
    with _scratch(path.parent) as scratch:
        yield scratch / path.name
        if path.exists():
            shutil.copymode(path, scratch / path.name)
        os.replace(scratch / path.name, path)


@contextmanager
def whole_folder(path: Path, names: Iterable[str]) -> Iterator[Path]:
    """Give a folder to write to, whose files take the place of ``names`` in ``path``.

    Other files in an existing folder are left alone.
    """
    path = path.resolve()
    with _scratch(path if path.exists() else path.parent) as scratch:
        staged = scratch / "staged"
        staged.mkdir()
        yield staged
        if not path.exists():
            os.replace(staged, path)
            return
        for name in names:
            if (staged / name).exists():
                os.replace(staged / name, path / name)
            else:
                (path / name).unlink(missing_ok=True)


@contextmanager
def _scratch(parent: Path) -> Iterator[Path]:
    try:
        parent.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(prefix=".solpred-", dir=parent)
    except OSError as error:
        raise SolpredError(f"Cannot write in {parent}: {error.strerror}.") from None
    with scratch as folder:
        yield Path(folder)
