"""Excel workbooks (.xlsx)."""

import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from solpred.errors import SolpredError
from solpred.tables.layout import Hints, Record, smiles_column, to_table
from solpred.tables.table import SAMPLE_ROWS, Table, cell_text

MAX_UNPACKED_BYTES = 500_000_000
MAX_ROWS = 1_048_576
MAX_CELL_CHARACTERS = 32_767

# Spellings that a number cell shows unchanged; 007, 1E5 and 1.50 stay text.
_NUMBER = re.compile(r"(?!-0$)-?(0|[1-9][0-9]{0,8})(\.[0-9]{0,5}[1-9])?")


def read_excel(name: str, stream: IO[bytes], hints: Hints) -> Table:
    """Read the sheet that has the most SMILES at its top, or else the first that has cells."""
    if sum(part.file_size for part in zipfile.ZipFile(stream).infolist()) > MAX_UNPACKED_BYTES:
        limit = f"{MAX_UNPACKED_BYTES // 10**6} MB"
        raise SolpredError(f"{name} unpacks to over the limit of {limit}. Save it as CSV.")
    with warnings.catch_warnings(action="ignore"):
        sheets = openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets

    def promise(sheet: Any) -> tuple[int, bool]:
        grid = [cells for _, cells in islice(_records(sheet), SAMPLE_ROWS)]
        return smiles_column(grid)[1], any(map(any, grid))

    sheet = max(sheets, key=promise)
    table = to_table(name, _records(sheet), hints)
    if len(sheets) > 1:
        table.notes.append(f"{name} has {len(sheets)} sheets; only '{sheet.title}' is read.")
    return table


def write_excel(stream: IO[bytes], header: list[str], rows: Iterable[Sequence[object]]) -> None:
    """Write one sheet, in which text is never a formula."""
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("solpred")
    sheet.freeze_panes = "A2"

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return None if value != value else value
        if _NUMBER.fullmatch(value):
            return float(value)
        if len(value) > MAX_CELL_CHARACTERS:
            raise SolpredError(f"An Excel cell holds {MAX_CELL_CHARACTERS:,} characters. Use CSV.")
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(_escape, value))
        text.data_type = "s"
        return text if value else None

    try:
        sheet.append([cell(name) for name in header])
        for number, row in enumerate(rows, start=2):
            if number > MAX_ROWS:
                raise SolpredError(f"An Excel sheet holds {MAX_ROWS:,} rows. Use CSV.")
            sheet.append([cell(value) for value in row])
    finally:
        sheet.close()
    book.save(stream)


def _escape(match: re.Match[str]) -> str:
    return f"_x{ord(match[0]):04X}_"


def _records(sheet: Any) -> Iterator[Record]:
    sheet.reset_dimensions()  # some programs write wrong ones, and rows would be lost
    for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
        if number > MAX_ROWS:
            raise SolpredError(f"The sheet is over the limit of {MAX_ROWS:,} rows.")
        if any(value is not None for value in values):
            yield number, [cell_text(value) for value in values]
