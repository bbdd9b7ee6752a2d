"""Tables for people to read."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from solpred.tables.table import SAMPLE_ROWS
from solpred.tables.write import Sheet, spell

_MAX_WIDTH = 44


def readable(value: object) -> str:
    """Spell a cell briefly, with no character that could steer a terminal."""
    if isinstance(value, float) and value == value:
        if 0.01 <= abs(value) < 100 or not value:
            return f"{value:.3f}"
        return f"{value:.0f}" if 100 <= abs(value) < 1e7 else f"{value:.3g}"
    text = spell(value)
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def lines(sheet: Sheet, width: int, optional: Sequence[str] = ()) -> Iterator[str]:
    """Lay a sheet out in columns, which are sized on its first rows.

    A lone row is listed downward if it is wider than ``width``. Otherwise the ``optional`` columns
    are left out, in that order, until the rest fit.
    """
    rows = iter(sheet.rows)
    head = list(islice(rows, SAMPLE_ROWS))
    header = list(map(readable, sheet.header))
    columns = [[row[index] for row in head] for index in range(len(header))]
    widths = {
        index: max(len(header[index]), *(min(len(readable(v)), _MAX_WIDTH) for v in cells), 0)
        for index, cells in enumerate(columns)
        if len(head) == SAMPLE_ROWS or not head or any(map(readable, cells))
    }
    if len(head) == 1 and sum(widths.values()) + 2 * len(widths) > width:
        label = max(len(header[index]) for index in widths)
        yield from (f"{header[i]:<{label}}  {readable(head[0][i])}" for i in widths)
        return
    hidden = []
    for name in optional:
        if (
            name in header
            and header.index(name) in widths
            and sum(widths.values()) + 2 * len(widths) > width
        ):
            del widths[header.index(name)]
            hidden.append(name)
    numeric = [any(type(value) in (int, float) for value in cells) for cells in columns]
    for row in chain([header], head, rows):
        cells = [(readable(row[i]), size, numeric[i]) for i, size in widths.items()]
        shown = [
            text.rjust(size) if right else _fitted(text, size) for text, size, right in cells[:-1]
        ]
        text, size, right = cells[-1]
        yield "  ".join([*shown, text.rjust(size) if right else text]).rstrip()
    if hidden:
        yield f"(Use -o FILE or a pipe to see {', '.join(hidden)}.)"


def _fitted(text: str, size: int) -> str:
    return text.ljust(size) if len(text) <= _MAX_WIDTH else text[: _MAX_WIDTH - 3] + "..."
