"""Where a grid of cells has its header and its data, judged from where the SMILES are."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice

from solpred.chem.parse import is_smiles
from solpred.errors import SolpredError
from solpred.tables.numbers import is_number
from solpred.tables.table import SAMPLE_ROWS, Row, Table

MAX_COLUMNS = 16_384

Record = tuple[int, list[str]]
"""A line number and the cells that start on it."""

_SMILES_NAME = re.compile(r"smiles|^smile$|^smi$")
_WORDS = re.compile(r"[^\W\d]{3}")
_ATOMS_ONLY = re.compile(r"(?:Cl|Br|[BCNOPSFIbcnops\d\W])*")


@dataclass(frozen=True)
class Hints:
    """What the caller knows of a file: its encoding, and columns that it must have."""

    encoding: str | None = None
    names: tuple[str, ...] = ()


def fold(name: str) -> str:
    """Reduce a header to what matters for matching: no case, outer spaces or underscores."""
    return " ".join(name.casefold().replace("_", " ").strip("\ufeff\u200b").split())


def names_smiles(name: str) -> bool:
    """Tell whether a header says that its column holds SMILES."""
    return bool(_SMILES_NAME.search(fold(name)))


@lru_cache(maxsize=4096)
def looks_like_smiles(cell: str) -> bool:
    """Like `is_smiles`, but remembered, since each candidate layout asks again."""
    return is_smiles(cell)


def smiles_column(grid: Iterable[Sequence[str]]) -> tuple[int, int]:
    """Return the column that is most like SMILES, and the number of them that it holds."""
    counts: Counter[int] = Counter()
    weights: Counter[int] = Counter()
    for cells in grid:
        for column, cell in enumerate(cells[:100]):
            if looks_like_smiles(cell):
                counts[column] += 1
                # A lone letter, such as N for "no", is weak evidence.
                weights[column] += min(len(cell.strip()), 3)
    best = max(weights, key=lambda column: weights[column], default=0)
    return best, counts[best]


def has_content(record: Record) -> bool:
    """Tell a row from a blank line; a lone quoted empty cell is a row."""
    return record[1] == [""] or any(map(str.strip, record[1]))


def to_table(
    name: str,
    records: Iterable[Record],
    hints: Hints,
    separator: str = "",
    unnamed: Sequence[str] = (),
) -> Table:
    """Find the header among the first records, and square the rest with it.

    ``unnamed`` gives the columns that the format has even where no header names them.
    """
    rest = filter(has_content, records)
    sample = list(islice(rest, SAMPLE_ROWS))
    if not sample:
        raise SolpredError(f"{name} is empty.")
    grid = [cells for _, cells in sample]
    if max(map(len, grid)) > MAX_COLUMNS:
        raise SolpredError(f"{name} is over the limit of {MAX_COLUMNS:,} columns.")
    start, has_header = find_header(grid, hints.names)
    body = grid[start + has_header :]
    if has_header:
        # Trailing separators make columns with neither a name nor a value.
        width = max(_used(cells[: len(grid[start])]) for cells in grid[start:])
        header = [*grid[start][:width], *unnamed[width:]]
    elif unnamed:
        header = list(unnamed)
    else:
        width = Counter(map(len, body)).most_common(1)[0][0]
        width = max(_used(cells[:width]) for cells in body)
        header = [f"column_{number + 1}" for number in range(max(width, 1))]
        column, found = smiles_column(cells[:width] for cells in body)
        if found:
            header[column] = "smiles"
    rows = _squared(chain(sample[start + has_header :], rest), len(header), separator)
    notes = [f"{name}: the table starts at line {sample[start][0]}."] if start else []
    return Table(name, header, rows, separator=separator, has_header=has_header, notes=notes)


def find_header(grid: Sequence[list[str]], names: Sequence[str] = ()) -> tuple[int, bool]:
    """Return the row at which the table starts, and whether that row is a header."""
    wanted = {fold(name) for name in names}
    for index, cells in enumerate(grid if wanted else ()):
        if wanted <= set(map(fold, cells)):
            return index, True
    column, found = smiles_column(grid)
    cell = [cells[column] if column < len(cells) else "" for cells in grid]
    first = next((i for i in range(len(grid)) if looks_like_smiles(cell[i])), len(grid))
    above = range(first if found else len(grid))
    named = [i for i in above if any(map(names_smiles, grid[i]))]
    if named and (found or len(named) == 1):
        # A title may mention SMILES too, but is narrower than the header.
        index = max(named, key=lambda i: (_filled(grid[i]), i))
        if _filled(grid[index]) > 1 or names_smiles(cell[index]) or not found:
            return index, True
    if not found:
        return max(above, key=lambda i: (min(_filled(grid[i]), _filled(grid[-1])), -i)), True
    headers = [i for i in above if _is_word(cell[i]) and not any(map(is_number, grid[i]))]
    if headers:
        index = max(headers, key=lambda i: (_filled(grid[i]), -i))
        if _filled(grid[index]) > 1 or _filled(grid[first]) == 1:
            return index, True
    # No header. A row above the first SMILES is a title, unless it is a row with a bad SMILES.
    rows = (i for i in above if _filled(grid[i]) > 1 or not _is_word(cell[i] or grid[i][0]))
    return next(rows, first), False


def _is_word(cell: str) -> bool:
    """Tell a name from a mistyped SMILES."""
    text = cell.strip()
    lettered = _WORDS.search(text) and not re.search(r"[A-Za-z]\d[a-z]|[=@\[]", text)
    return bool(lettered or text.isalpha()) and not _ATOMS_ONLY.fullmatch(text[:40])


def _filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _used(cells: Sequence[str]) -> int:
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1].strip()), 0)


def _squared(records: Iterable[Record], width: int, separator: str) -> Iterator[Row]:
    for line, cells in records:
        problem = ""
        if len(cells) != width:
            if (used := _used(cells)) > width:
                problem = f"line {line} has {used} fields where the table has {width}"
                cells = [*cells[: width - 1], (separator or ",").join(cells[width - 1 : used])]
            cells = cells[:width] + [""] * (width - len(cells))
        yield Row(cells, f"line {line}", problem)
