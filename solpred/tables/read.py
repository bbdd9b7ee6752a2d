"""Open any supported input as a `Table`."""

import codecs
import gzip
import io
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, TYPE_CHECKING, Any, TypeAlias

from solpred.errors import SolpredError, UsageError
from solpred.tables.delimited import read_delimited
from solpred.tables.layout import Hints
from solpred.tables.sdf import COUNTS_LINE, read_sdf
from solpred.tables.table import Row, Table, format_suffix, typed_rows

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = "str | os.PathLike[str] | pd.DataFrame"

MAX_LINE_CHARACTERS = 1_000_000
_HEAD_BYTES = 4 << 20
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")
_SMI = (".smi", ".smiles", ".ism", ".cxsmiles", ".can")


@contextmanager
def open_table(source: Source, hints: Hints) -> Iterator[Table]:
    """Open a file, ``-`` for standard input, or a DataFrame. The format is told by content."""
    if not isinstance(source, str | os.PathLike):
        yield _frame_table(source)
        return
    try:
        codecs.lookup(hints.encoding or "utf-8")
    except LookupError:
        raise UsageError(f"Bad value for 'encoding': '{hints.encoding}'.") from None
    name = "standard input" if source == "-" else os.fspath(source)
    with ExitStack() as stack:
        with _naming_faults(name):
            raw = sys.stdin.buffer if source == "-" else stack.enter_context(open(source, "rb"))
            table = _read(name, raw, hints, stack)
        table.rows = _guarded(name, table.rows)
        yield table


def _read(name: str, raw: Any, hints: Hints, stack: ExitStack) -> Table:
    stream = io.BufferedReader(raw, _HEAD_BYTES)
    if stream.peek().startswith(b"\x1f\x8b"):
        stream = io.BufferedReader(gzip.GzipFile(fileobj=stream), _HEAD_BYTES)
    head = stream.peek()

    def seekable() -> IO[bytes]:
        if raw.seekable():
            return stream
        copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        return copy

    if head.startswith(b"PK\x03\x04"):
        from solpred.tables.excel import read_excel

        return read_excel(name, seekable(), hints)
    if head.startswith(b"PAR1"):
        from solpred.tables.parquet import read_parquet

        return read_parquet(name, seekable())
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise SolpredError(f"{name} is an old or encrypted Excel file. Save it as .xlsx or CSV.")

    import chardet

    encoding = (
        hints.encoding
        or (chardet.detect(head, max_bytes=_HEAD_BYTES, include_encodings=_ENCODINGS)["encoding"])
    )
    if encoding is None:
        raise SolpredError(f"{name} is not text, Excel or Parquet. If it is text, pass --encoding.")
    if encoding == "ascii":  # so far: UTF-8 reads that alike, and fails rather than misreads
        encoding = "utf-8"
    suffix = format_suffix(name)
    if suffix in (".sdf", ".sd", ".mol") or COUNTS_LINE.search(
        head[:2000].decode(encoding, "ignore")
    ):
        text = stack.enter_context(io.TextIOWrapper(seekable(), encoding))

        def from_start() -> Iterator[str]:
            text.seek(0)
            return _lines(name, text)

        return read_sdf(name, from_start)
    lines = _lines(name, stack.enter_context(io.TextIOWrapper(stream, encoding, newline="")))
    return read_delimited(name, lines, hints, smi=suffix in _SMI)


def _lines(name: str, text: IO[str]) -> Iterator[str]:
    number = 0
    while line := text.readline(MAX_LINE_CHARACTERS + 1):
        number += 1
        if len(line) > MAX_LINE_CHARACTERS:
            limit = f"{MAX_LINE_CHARACTERS:,} characters"
            raise SolpredError(f"{name}: line {number} is over the limit of {limit}.")
        yield line.removeprefix("\ufeff")


def _guarded(name: str, rows: Iterator[Row]) -> Iterator[Row]:
    with _naming_faults(name):
        yield from rows


@contextmanager
def _naming_faults(name: str) -> Iterator[None]:
    try:
        yield
    except SolpredError:
        raise
    except FileNotFoundError:
        raise UsageError(f"There is no file {name}.") from None
    except UnicodeError:
        hint = "Pass --encoding, for example cp1252"
        raise SolpredError(f"{name} is not all in one text encoding. {hint}.") from None
    except Exception as error:  # zip, XML, gzip and Arrow each have their own many kinds
        reason = getattr(error, "strerror", None) or error
        raise SolpredError(f"Cannot read {name}: {reason}") from error


def _frame_table(frame: "pd.DataFrame") -> Table:
    if not hasattr(frame, "itertuples"):
        raise UsageError(f"Expected a path or a DataFrame, not {type(frame).__name__}.")
    values = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    return Table("the DataFrame", [str(name) for name in frame.columns], typed_rows(values))
