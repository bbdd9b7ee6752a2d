"""Take from each row of a table what a model reads."""

from solpred.errors import RowError, SolpredError
from solpred.features.molecules import Record
from solpred.features.recipe import Recipe
from solpred.progress import log
from solpred.tables.columns import find_smiles, named_column
from solpred.tables.numbers import NumberReader
from solpred.tables.table import Row, Table


class RecordReader:
    """Finds a table's SMILES column and a recipe's numeric columns."""

    def __init__(
        self, table: Table, recipe: Recipe, smiles_column: str | None, decimal: str | None
    ) -> None:
        for note in table.notes:
            log.warning(note)
        self.smiles = find_smiles(table, smiles_column) if recipe.blocks else None
        self.columns = [named_column(table, name) for name in recipe.columns]
        self._numbers = [
            (name, column, NumberReader(table.sample_cells(column), decimal, table.separator))
            for name, column in zip(recipe.columns, self.columns, strict=True)
        ]
        self._largest = 1e100 ** (1 / recipe.degree)  # its powers and their squares stay finite

    def __call__(self, row: Row, *, stop_on: tuple[type[RowError], ...] = ()) -> Record:
        """Read a row. A fault becomes the record's problem, unless it is one to ``stop_on``."""
        smiles = "" if self.smiles is None else row.cells[self.smiles]
        if row.problem or not self._numbers:
            return Record(smiles, (), row.problem)
        values = []
        try:
            for name, column, reader in self._numbers:
                value = reader.read(row.cells[column])
                if value is None:
                    fault = "is not a number" if row.cells[column].strip() else "is missing"
                    raise RowError(f"{name} {fault}")
                if abs(value) > self._largest:
                    raise RowError(f"{name} is too large")
                values.append(value)
        except stop_on as error:
            raise SolpredError(f"{row.place}, {name}: {error}.") from None
        except RowError as error:
            return Record(smiles, (), str(error))
        return Record(smiles, values)


def strict_failure(name: str, row: Row, status: str) -> SolpredError:
    """Return the error for a failed row under ``--strict``."""
    start = ", ".join(row.cells)
    return SolpredError(f"{name}, {row.place} ({start[:60]!r}): {status}. Stopped by --strict.")
