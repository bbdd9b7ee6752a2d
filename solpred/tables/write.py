"""Write rows in the format that a file's extension names."""

import csv
import gzip
import io
import json
import re
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from solpred.errors import UsageError
from solpred.tables.numbers import is_number
from solpred.tables.outputs import whole_file
from solpred.tables.sdf import format_record
from solpred.tables.table import format_suffix, unique_names

if TYPE_CHECKING:
    import pandas as pd

_FORMATS = {
    **dict.fromkeys((".csv", ""), "csv"),
    **dict.fromkeys((".tsv", ".txt"), "tsv"),
    **dict.fromkeys((".sdf", ".sd"), "sdf"),
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    ".xlsx": "xlsx",
    ".parquet": "parquet",
}
_FORMULA = re.compile(r"\s*(=|[-+@]\s*[^\s-])")


@dataclass(frozen=True)
class Sheet:
    """Rows to write: text, numbers and flags, with None or NaN for an empty cell.

    ``types`` gives each column's Python type, for formats that declare them before the rows.
    For SDF each row has one more value at its end: its molfile.
    """

    header: list[str]
    rows: Iterable[Sequence[Any]]
    types: Sequence[type] = ()

    def to_frame(self) -> "pd.DataFrame":
        """Return the rows as a DataFrame."""
        import pandas as pd

        rows = [[float("nan") if value is None else value for value in row] for row in self.rows]
        return pd.DataFrame(rows, columns=self.header)


def rounded(values: Any, digits: int = 8) -> list[float]:
    """Keep some significant digits of each number, so that files show no rounding noise."""
    numbers = values.tolist() if hasattr(values, "tolist") else values
    return [float(f"{number:.{digits}g}") for number in numbers]


def output_format(path: Path) -> str:
    """Return the format that a path asks for."""
    suffix = format_suffix(path.name)
    if suffix not in _FORMATS:
        known = ".csv, .tsv, .sdf, .xlsx, .jsonl or .parquet"
        raise UsageError(f"Cannot write {suffix} files. Use {known}.")
    return _FORMATS[suffix]


def write_file(path: Path, sheet: Sheet) -> None:
    """Write a sheet to a file, whole or not at all; ``.gz`` compresses it."""
    kind = output_format(path)
    with whole_file(path) as staged, ExitStack() as stack:
        stream: Any = stack.enter_context(open(staged, "wb"))
        if path.suffix.lower() == ".gz":
            stream = stack.enter_context(gzip.GzipFile("", "wb", 6, stream, mtime=0))
        if kind == "xlsx":
            from solpred.tables.excel import write_excel

            write_excel(stream, sheet.header, sheet.rows)
        elif kind == "parquet":
            from solpred.tables.parquet import write_parquet

            write_parquet(stream, sheet.header, sheet.rows, sheet.types)
        else:
            text = stack.enter_context(io.TextIOWrapper(stream, "utf-8", "replace", newline=""))
            write_text(text, sheet, kind)


def write_text(stream: IO[str], sheet: Sheet, kind: str = "csv") -> None:
    """Write a sheet to an open stream as ``csv``, ``tsv``, ``jsonl`` or ``sdf``."""
    if kind == "jsonl":
        names = unique_names(sheet.header)
        for row in sheet.rows:
            record = {name: None if v != v else v for name, v in zip(names, row, strict=True)}
            stream.write(json.dumps(record, ensure_ascii=False) + "\n")
    elif kind == "sdf":
        names = unique_names(sheet.header)
        for *row, molblock in sheet.rows:
            fields = zip(names, map(spell, row), strict=True)
            stream.write(format_record(molblock, molblock.partition("\n")[0], fields))
    else:
        # With "\r\n" the csv module quotes both kinds of line break inside a cell.
        writer = csv.writer(_UnixLines(stream), delimiter="," if kind == "csv" else "\t")
        writer.writerow(map(_inert, sheet.header))
        writer.writerows(map(_inert, row) for row in sheet.rows)


@dataclass(frozen=True)
class _UnixLines:
    stream: IO[str]

    def write(self, line: str) -> None:
        self.stream.write(line[:-2] + "\n")


def spell(value: object) -> str:
    """Spell a cell: flags in lower case, and nothing for None or NaN."""
    if value is None or value != value:
        return ""
    return str(value).lower() if isinstance(value, bool) else str(value)


def _inert(value: object) -> str:
    """Spell a cell so that a spreadsheet does not run it."""
    if not isinstance(value, str):
        return spell(value)
    return "'" + value if _FORMULA.match(value) and not is_number(value.rstrip("%")) else value
