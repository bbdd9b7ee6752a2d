"""CSV, TSV and .smi text. General sniffers take ``=`` or ``s`` for the separator of SMILES."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from solpred.tables.layout import (
    Hints,
    Record,
    find_header,
    has_content,
    names_smiles,
    smiles_column,
    to_table,
)
from solpred.tables.numbers import is_number
from solpred.tables.table import SAMPLE_ROWS, Table

_SEPARATORS = ",\t;|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)
_SMI_LINE = re.compile(r"\s*(\S+(?:\s+\|[^|]*\|(?!\S))?)\s*(.*)", re.DOTALL)
_MAX_LINES_IN_A_CELL = 1_000

Lines = Iterable[tuple[int, str]]


def read_delimited(name: str, text: Iterator[str], hints: Hints, *, smi: bool) -> Table:
    """Read lines of text as a table; ``smi`` says that spaces are the expected separator."""
    numbered = enumerate(text, start=1)
    head = list(islice(((n, line) for n, line in numbered if line.strip()), 1))
    head += islice(numbered, SAMPLE_ROWS)
    if head and (declared := _DECLARED.fullmatch(head[0][1].strip("\r\n"))):
        head, separator = head[1:], declared[1]
    else:
        separator = _find_separator(head, smi)
    if separator != " ":
        return to_table(name, _records(chain(head, numbered), separator), hints, separator)
    # A name may hold spaces, so only a header can say that there are more than two columns.
    grid = [cells for _, cells in _spaced(head, 2)]
    start, has_header = find_header(grid, hints.names) if grid else (0, False)
    width = max(len(" ".join(grid[start]).split()), 2) if has_header else 2
    records = _spaced(chain(head, numbered), width)
    return to_table(name, records, hints, separator, unnamed=("smiles", "name"))


def _find_separator(head: Lines, smi: bool) -> str:
    scores = {
        separator: _score([r[1] for r in _records(head, separator) if has_content(r)])
        for separator in _SEPARATORS
    }
    best = max(scores, key=lambda separator: scores[separator])
    found, _, _, width = scores[best]
    spaced = smiles_column(cells[:1] for _, cells in _spaced(head, 2))[1]
    if smi:
        return best if width > 1 and found >= spaced else " "
    # Elsewhere a space inside a SMILES is a slip, unless it is the rule.
    return " " if spaced > 2 * found and (width == 1 or not found) and not _titled(head) else best


def _titled(head: Lines) -> bool:
    """Tell whether a line is the header of a lone SMILES column."""
    return any(len(line.split()) == 1 and names_smiles(line) for _, line in head)


def _score(grid: list[list[str]]) -> tuple[int, int, float, int]:
    """Rate a split by its SMILES, then its rows of equal width, then its share of numbers."""
    width, rows = Counter(map(len, grid)).most_common(1)[0] if grid else (0, 0)
    cells = [cell for row in grid[:50] for cell in row[:50]]
    numbers = sum(map(is_number, cells)) / max(len(cells), 1)
    return smiles_column(grid)[1], rows if width > 1 else 0, numbers, width


def _spaced(lines: Lines, width: int) -> Iterator[Record]:
    for number, line in lines:
        if match := _SMI_LINE.match(line.rstrip()):
            yield number, [match[1], *match[2].split(None, width - 2)]


def _records(lines: Lines, separator: str) -> Iterator[Record]:
    """Split lines into cells. A quote that is never closed is text, and swallows no rows."""
    source = iter(lines)
    ahead: deque[tuple[int, str]] = deque()

    def continued(first: str) -> Iterator[str]:
        yield first
        for index in range(_MAX_LINES_IN_A_CELL):
            if index == len(ahead):
                ahead.extend(islice(source, 1))
            if index < len(ahead):
                yield ahead[index][1]

    while item := (ahead.popleft() if ahead else next(source, None)):
        number, line = item
        bare = line.rstrip("\r\n")
        cells = bare.split(separator) if bare else []
        if '"' in line:
            spaced = f'{separator} "' in line
            reader = csv.reader(
                continued(line), delimiter=separator, strict=True, skipinitialspace=spaced
            )
            try:
                cells = next(reader)
            except csv.Error:
                pass
            else:
                for _ in range(reader.line_num - 1):
                    ahead.popleft()
        yield number, cells
