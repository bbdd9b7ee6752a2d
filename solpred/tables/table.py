"""What every reader returns."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import PurePath
from typing import NamedTuple

SAMPLE_ROWS = 200
_TITLE = re.compile(r"name|title|(?<![a-z])id$|^compound$", re.IGNORECASE)


class Row(NamedTuple):
    """One record: a cell per column, as typed.

    ``place`` names it in messages ("line 7"), ``problem`` says why it cannot be trusted, and
    ``molblock`` keeps an SDF record's own drawing.
    """

    cells: list[str]
    place: str
    problem: str = ""
    molblock: str = ""

    def title(self, header: list[str]) -> str:
        """Return the compound's name or identifier, on one line, if a column seems to hold it."""
        pairs = zip(header, self.cells, strict=True)
        return " ".join(next((cell for name, cell in pairs if _TITLE.search(name)), "").split())


@dataclass
class Table:
    """A header and rows that can be read once; ``sample`` holds a copy of the first ones."""

    name: str
    header: list[str]
    rows: Iterator[Row]
    structure_column: int | None = None
    separator: str = ""
    has_header: bool = True
    notes: list[str] = field(default_factory=list)
    sample: list[Row] = field(init=False)

    def __post_init__(self) -> None:
        self.sample = list(islice(self.rows, SAMPLE_ROWS))
        self.rows = chain(self.sample, self.rows)

    def sample_cells(self, column: int) -> list[str]:
        """Return the first cells of a column that are not blank."""
        return [row.cells[column] for row in self.sample if row.cells[column].strip()]


def unique_names(names: Iterable[str]) -> list[str]:
    """Number repeated names: ``a, a`` becomes ``a, a_2``."""
    result: dict[str, None] = {}
    for name in names:
        candidate, number = name, 1
        while candidate in result:
            number += 1
            candidate = f"{name}_{number}"
        result[candidate] = None
    return list(result)


def output_header(inputs: Iterable[str], outputs: list[str]) -> list[str]:
    """Join two headers. Scripts rely on the outputs' names, so an input gives way on a clash."""
    inputs = list(inputs)
    taken = {*inputs, *outputs}
    renamed = []
    for name in inputs:
        if name in outputs:
            while name in taken:
                name += "_input"
        renamed.append(name)
    return renamed + outputs


def cell_text(value: object) -> str:
    """Spell a typed cell, from Excel, Parquet or a DataFrame, as a person would have."""
    if isinstance(value, float):
        return "" if value != value else repr(float(value)).removesuffix(".0")
    return "" if value is None else str(value).removesuffix(" 00:00:00")


def typed_rows(records: Iterable[Iterable[object]], noun: str = "row") -> Iterator[Row]:
    """Spell records of typed cells as rows, placed as ``row 1`` and so on."""
    for number, values in enumerate(records, start=1):
        yield Row(list(map(cell_text, values)), f"{noun} {number}")


def format_suffix(name: str) -> str:
    """Return the extension that names a file's format: ``.csv`` for ``A.CSV.gz``."""
    return PurePath(name.lower().removesuffix(".gz")).suffix


def merge_headers(headers: Sequence[list[str]]) -> tuple[list[str], list[Callable[[Row], Row]]]:
    """Return one header for several tables, and for each a function that lays its rows out so."""
    keyed = [unique_names(header) for header in headers]
    merged = dict(zip(chain(*keyed), chain(*headers), strict=True))

    def aligner(keys: list[str]) -> Callable[[Row], Row]:
        def align(row: Row) -> Row:
            cells = dict(zip(keys, row.cells, strict=True))
            return row._replace(cells=[cells.get(key, "") for key in merged])

        return (lambda row: row) if keys == list(merged) else align

    return list(merged.values()), list(map(aligner, keyed))
