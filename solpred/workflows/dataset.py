"""A table of measurements, read, checked and featurised."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from solpred.arrays import Array
from solpred.chem.units import unit_name
from solpred.config import Settings
from solpred.errors import RowError, SolpredError
from solpred.features.molecules import Batch, Needs, Record, Traits, featurize
from solpred.features.recipe import Features, Recipe
from solpred.parallel import map_chunks
from solpred.progress import progress_bar
from solpred.tables.columns import find_target, named_column
from solpred.tables.layout import Hints, fold
from solpred.tables.numbers import AmbiguousNumberError
from solpred.tables.read import Source, open_table
from solpred.tables.table import Row, Table, merge_headers
from solpred.workflows.labels import NOT_POSITIVE, UNREADABLE, Label, LabelReader
from solpred.workflows.records import RecordReader, strict_failure

MAX_ROWS = 1_000_000
MAX_CHARACTERS = 1_000_000_000


@dataclass(frozen=True)
class Dataset:
    """Every row with its ``status``; the fields from ``y`` on cover the usable ones.

    ``settings`` has the columns and the unit filled in.
    """

    name: str
    settings: Settings
    header: list[str]
    rows: list[Row]
    status: list[str]
    y: Array
    features: Features
    traits: list[Traits]
    smiles: list[str]
    censored: list[bool]
    split_cells: list[str]

    @property
    def used(self) -> list[int]:
        """The positions of the usable rows."""
        return [index for index, status in enumerate(self.status) if status == "ok"]

    @property
    def is_solubility(self) -> bool:
        """Whether ``y`` is in log mol/L, and not some other property."""
        return self.settings.units != "none"

    def replicate_keys(self) -> list[tuple[str, bytes]]:
        """Return keys that are equal for measurements of one substance under one condition."""
        pairs = zip(self.traits, self.features.columns, strict=True)
        return [(traits.smiles, values.tobytes()) for traits, values in pairs]

    def join(self, other: "Dataset") -> "Dataset":
        """Append another table's rows."""
        header, (first, second) = merge_headers([self.header, other.header])
        agree = self.settings.units == other.settings.units
        return Dataset(
            self.name,
            self.settings if agree else self.settings.replace(units=None),
            header,
            [*map(first, self.rows), *map(second, other.rows)],
            self.status + other.status,
            np.concatenate([self.y, other.y]),
            Features.stack([self.features, other.features]),
            self.traits + other.traits,
            self.smiles + other.smiles,
            self.censored + other.censored,
            self.split_cells + other.split_cells,
        )


def load_dataset(
    source: Source, settings: Settings, recipe: Recipe, needs: Needs, like: Settings | None = None
) -> Dataset:
    """Read measurements. The columns that ``like`` names are taken if the table has them."""
    named = (settings.smiles_column, settings.target_column, *recipe.columns)
    with open_table(source, Hints(settings.encoding, tuple(filter(None, named)))) as table:
        table.sample = rows = _all_rows(table)  # every cell may help to read the numbers
    for key in ("smiles_column", "target_column") if like else ():
        name = getattr(like, key)
        if name and not getattr(settings, key) and fold(name) in map(fold, table.header):
            settings = settings.replace(**{key: name})
    read_record = RecordReader(table, recipe, settings.smiles_column, settings.decimal)
    split_column = None
    if settings.split.startswith("column:"):
        split_column = named_column(table, settings.split.removeprefix("column:"))
    taken = {read_record.smiles, split_column, *read_record.columns}
    target = find_target(table, settings.target_column, taken, any_name=settings.units == "none")
    read_label = LabelReader(table, target, settings)

    records, labels = [], {}
    for index, row in enumerate(rows):
        record = read_record(row, stop_on=(AmbiguousNumberError,))
        try:
            if not record.problem:
                labels[index] = read_label(row)
        except RowError as error:
            record = record._replace(problem=str(error))
        records.append(record)
    status, features, traits = _featurize(records, recipe, needs, settings.jobs)
    _check_rows(table, target, status, settings.strict)

    used = [index for index, reason in enumerate(status) if reason == "ok"]
    kept: list[Label] = [labels[index] for index in used]
    weights = [found.drawn_weight_g_per_mol for found in traits]
    y = read_label.convert(kept, weights, [rows[index] for index in used])
    found = {"target_column": target, "smiles_column": read_record.smiles}
    for key, column in found.items():
        with suppress(SolpredError):  # a repeated header cannot be named
            if column is not None and named_column(table, table.header[column]) == column:
                settings = settings.replace(**{key: table.header[column]})
    if not read_label.per_row:
        settings = settings.replace(units=unit_name(read_label.unit) if read_label.unit else "none")
    return Dataset(
        table.name,
        settings,
        table.header,
        rows,
        status,
        y,
        features,
        traits,
        [records[index].smiles.strip() for index in used],
        [label.censored for label in kept],
        [] if split_column is None else [rows[index].cells[split_column] for index in used],
    )


def _all_rows(table: Table) -> list[Row]:
    rows, size = [], 0
    for row in table.rows:
        rows.append(row._replace(molblock=""))
        size += sum(map(len, row.cells)) + 8 * len(row.cells)
        if len(rows) > MAX_ROWS or size > MAX_CHARACTERS:
            limit = f"{MAX_ROWS:,} rows or {MAX_CHARACTERS // 10**9} GB"
            raise SolpredError(f"{table.name} is over the limit of {limit} of measurements.")
    if not rows:
        raise SolpredError(f"{table.name} has a header but no rows.")
    return rows


def _featurize(records: list[Record], recipe: Recipe, needs: Needs, jobs: int | None) -> Batch:
    parts = []
    task = partial(featurize, recipe, needs)
    with progress_bar("Reading structures", len(records)) as advance:
        for chunk, batch in map_chunks(task, records, _itself, jobs if recipe.blocks else 1):
            parts.append(batch)
            advance(len(chunk))
    return Batch.stack(parts)


def _itself(record: Record) -> Record:
    return record


def _check_rows(table: Table, target: int, status: list[str], strict: bool) -> None:
    if status.count(NOT_POSITIVE) > status.count("ok"):
        raise SolpredError(
            f"Most values of '{table.header[target]}' in {table.name} are zero or negative, so "
            "they are not concentrations. If they are logarithms, pass --units, such as logM."
        )
    if status.count(UNREADABLE) > status.count("ok"):
        row = table.sample[status.index(UNREADABLE)]
        raise SolpredError(
            f"Most values of '{table.header[target]}' in {table.name} are not plain numbers: "
            f"{row.place} has {row.cells[target][:40]!r}. Units belong in the header."
        )
    for row, reason in zip(table.sample, status, strict=True):
        if strict and reason != "ok":
            raise strict_failure(table.name, row, reason)
