"""SD files, split into records as text, so that a damaged one costs only itself."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from solpred.chem.parse import molblock_to_smiles
from solpred.errors import RowError, SolpredError
from solpred.tables.layout import MAX_COLUMNS, names_smiles
from solpred.tables.table import Row, Table, unique_names

MAX_RECORD_CHARACTERS = 10_000_000

COUNTS_LINE = re.compile(r"^[ \d]{6}[ \d]*V[23]000\s*$", re.MULTILINE)
_TAG = re.compile(r">[^<]*<(.*)>")


def read_sdf(name: str, lines: Callable[[], Iterator[str]]) -> Table:
    """Read an SD file, whose lines ``lines()`` gives afresh: any record may add a column."""
    tags: dict[str, None] = {}
    if not any(_records(name, lines())):
        raise SolpredError(f"{name} is empty.")
    for record in _records(name, lines()):
        tags.update(dict.fromkeys(_split(record)[2]))
        if len(tags) > MAX_COLUMNS:
            raise SolpredError(f"{name} is over the limit of {MAX_COLUMNS:,} columns.")
    own = ["name", "structure" if any(map(names_smiles, tags)) else "smiles"]
    header = [*unique_names([*tags, *own])[-2:], *tags]
    return Table(name, header, _rows(_records(name, lines()), list(tags)), structure_column=1)


def format_record(molblock: str, title: str, fields: Iterable[tuple[str, str]]) -> str:
    """Spell one record. No text can end the record or its field early."""
    parts = [_safe(" ".join(title.splitlines())), "\n", molblock.partition("\n")[2]]
    for tag, value in fields:
        lines = [_safe(line) + "\n" for line in value.splitlines() if line.strip()]
        parts += [f">  <{' '.join(tag.splitlines())}>\n", *lines, "\n"]
    return "".join(parts) + "$$$$\n"


def _safe(line: str) -> str:
    return " " + line if line.startswith("$$$$") else line


def _rows(records: Iterable[list[str]], tags: Sequence[str]) -> Iterator[Row]:
    for number, record in enumerate(records, start=1):
        title, molblock, values = _split(record)
        smiles = problem = ""
        try:
            smiles = molblock_to_smiles(molblock)
        except RowError as error:
            problem, molblock = str(error), ""
        cells = [title, smiles, *(values.get(tag, "") for tag in tags)]
        yield Row(cells, f"record {number}", problem, molblock)


def _records(name: str, lines: Iterable[str]) -> Iterator[list[str]]:
    record: list[str] = []
    size, counted = 0, False
    for raw in lines:
        line = raw.rstrip("\r\n")
        size += len(raw)
        if size > MAX_RECORD_CHARACTERS:
            limit = f"{MAX_RECORD_CHARACTERS:,} characters"
            raise SolpredError(f"{name} has a record over the limit of {limit}.")
        if line.startswith("$$$$"):
            if any(record):
                yield record
            record, size, counted = [], 0, False
            continue
        if "000" in line[-8:] and COUNTS_LINE.match(line):
            if counted:  # the last record has lost its terminator
                yield record[:-3]
                size = 0
            # Stray or missing blank lines before the three-line header do not matter.
            record, counted = ["", "", "", *record][-3:], True
        record.append(line)
    if any(map(str.strip, record)):
        yield record


def _split(record: list[str]) -> tuple[str, str, dict[str, str]]:
    """Return a record's title, molfile and fields."""
    end = next((i for i in range(3, len(record)) if record[i].startswith(">")), len(record))
    fields: dict[str, list[str]] = {}
    value: list[str] | None = None
    for line in record[end:]:
        if not value and (tag := _TAG.match(line)):
            value = fields.setdefault(tag[1], [])
        elif not line.strip():
            value = None
        elif value is not None:
            value.append(line)
    molblock = "\n".join(record[:end]).rstrip() + "\n"
    title = record[0] if record else ""
    return title, molblock, {tag: "\n".join(lines) for tag, lines in fields.items()}
