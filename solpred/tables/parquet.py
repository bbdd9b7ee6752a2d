"""Parquet, with the ``parquet`` extra."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO

from solpred.errors import SolpredError
from solpred.tables.table import Table, typed_rows, unique_names

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
except ImportError:
    raise SolpredError("Parquet needs the parquet extra: pip install '.[parquet]'") from None

MAX_ROW_GROUP_BYTES = 1_000_000_000
_BATCH_ROWS = 2_000


def read_parquet(name: str, stream: IO[bytes]) -> Table:
    """Read a file batch by batch."""
    file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    if any(group.total_byte_size > MAX_ROW_GROUP_BYTES for group in groups):
        limit = f"{MAX_ROW_GROUP_BYTES // 10**6:,} MB"
        raise SolpredError(f"{name} has a row group that unpacks to over the limit of {limit}.")

    def values() -> Iterator[tuple[object, ...]]:
        for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
            yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)

    return Table(name, list(file.schema_arrow.names), typed_rows(values()))


def write_parquet(
    stream: IO[bytes], header: list[str], rows: Iterable[Sequence[object]], types: Sequence[type]
) -> None:
    """Write rows whose columns have the given Python types."""
    arrow = {str: pa.string(), float: pa.float64(), int: pa.int64(), bool: pa.bool_()}
    schema = pa.schema(zip(unique_names(header), map(arrow.get, types), strict=True))
    rows = iter(rows)
    with pq.ParquetWriter(stream, schema) as writer:
        while batch := list(islice(rows, _BATCH_ROWS)):
            columns = [[None if v != v else v for v in col] for col in zip(*batch, strict=True)]
            writer.write_batch(pa.record_batch(columns, schema=schema))
