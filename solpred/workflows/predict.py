"""``predict``: stream rows through a model."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from typing import Any

from solpred.chem.parse import smiles_to_molblock
from solpred.errors import UsageError
from solpred.model.model import Model
from solpred.parallel import map_chunks
from solpred.progress import counted, log, progress_bar
from solpred.tables.layout import Hints
from solpred.tables.read import Source, open_table
from solpred.tables.table import Table, merge_headers, output_header, typed_rows
from solpred.tables.write import Sheet
from solpred.workflows.outputs import CONFIDENCE, Outputs
from solpred.workflows.records import RecordReader, strict_failure

_FILE_NAME = re.compile(
    r"\.(csv|tsv|txt|smi|smiles|sdf?|mol|xlsx?|parquet|gz|json|jsonl|dat)$|^(\.{0,2}/|~|[a-z]:\\)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class PredictOptions:
    """Each field is the command-line option of that name, but ``progress``, which allows a bar."""

    smiles_column: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    strip_salts: bool = False
    confidence: float = CONFIDENCE
    brief: bool = False
    strict: bool = False
    jobs: int | None = None
    scheduler: str | None = None
    progress: bool = True

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise UsageError("--jobs is at least 1.")
        if self.decimal not in (None, "point", "comma"):
            raise UsageError("--decimal is point or comma.")


def smiles_table(smiles: Iterable[object]) -> Table:
    """Make a table of one column from SMILES."""
    rows = typed_rows(([text] for text in smiles), "SMILES")
    return Table("the input", ["smiles"], rows, structure_column=0)


def classify(arguments: Sequence[str]) -> list["Source | Table"]:
    """Tell files from SMILES; a run of SMILES becomes one table."""

    def is_file(text: str) -> bool:
        found = os.path.exists(text) and not (os.path.isdir(text) and text.isupper())
        return text == "-" or found or bool(_FILE_NAME.search(text))

    sources: list[Source | Table] = []
    for files, group in groupby(arguments, is_file):
        run = list(group)
        sources += run if files else [smiles_table(run)]
    return sources


@contextmanager
def predict(
    model: Model, sources: Sequence["Source | Table"], options: PredictOptions, *, sdf: bool = False
) -> Iterator[Sheet]:
    """Give every input row with its prediction, computed as the rows are taken."""
    if options.strip_salts:
        model = replace(model, recipe=replace(model.recipe, strip_salts=True))
    named = (options.smiles_column, *model.recipe.columns)
    hints = Hints(options.encoding, tuple(filter(None, named)))
    with ExitStack() as stack:
        tables, readers = [], []
        for source in sources:
            table = (
                source
                if isinstance(source, Table)
                else stack.enter_context(open_table(source, hints))
            )
            column = None if table is source else options.smiles_column
            readers.append(RecordReader(table, model.recipe, column, options.decimal))
            tables.append(table)
        drawn = all(any(row.molblock for row in table.sample) for table in tables)
        outputs = Outputs(model, options.confidence, options.brief, sdf and not drawn)
        header, aligners = merge_headers([table.header for table in tables])
        items = (
            (table.name, align(row), read(row))
            for table, align, read in zip(tables, aligners, readers, strict=True)
            for row in table.rows
        )
        rows = stack.enter_context(closing(_rows(items, header, outputs, options, sdf)))
        types = [str] * len(header) + list(outputs.types.values())
        yield Sheet(output_header(header, outputs.names), rows, types)


def _rows(
    items: Iterable[Any], header: list[str], outputs: Outputs, options: PredictOptions, sdf: bool
) -> Any:
    cluster = None
    if options.scheduler:
        from solpred.cluster import dask_pool

        cluster = partial(dask_pool, options.scheduler)
    status, width = outputs.names.index("status"), len(outputs.names)
    counts: Counter[str] = Counter()
    no_atoms = smiles_to_molblock("") if sdf else ""
    chunks = map_chunks(outputs, items, lambda item: item[2], options.jobs, cluster)
    with progress_bar("Predicting", wanted=options.progress) as advance, closing(chunks):
        for chunk, results in chunks:
            for (name, row, _), result in zip(chunk, results, strict=True):
                counts[result[status]] += 1
                if options.strict and result[status] != "ok":
                    raise strict_failure(name, row, result[status])
                if sdf:
                    molblock = row.molblock or row.title(header) + (
                        result[-1] if outputs.molblocks else no_atoms
                    )
                    yield [*row.cells, *result[:width], molblock]
                else:
                    yield [*row.cells, *result]
            advance(len(chunk))
    total = counts.total()
    del counts["ok"]
    if counts:
        reasons = "; ".join(f"{reason} ({n:,})" for reason, n in counts.most_common(3))
        log.warning(f"No prediction for {counts.total():,} of {counted(total, 'row')}: {reasons}.")
