"""Array types that features and regressors share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]


def ranges(starts: Array, lengths: Array) -> Array:
    """Concatenate ``arange(start, start + length)`` over each pair."""
    return np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())


@dataclass(frozen=True)
class Counts:
    """A sparse matrix whose columns are 32-bit keys; row ``i`` has the next ``lengths[i]`` entries.

    Predicting needs no more than this, which saves it the import of SciPy.
    """

    lengths: Array
    keys: Array
    values: Array

    @classmethod
    def of(cls, rows: Sequence[Mapping[int, int]]) -> "Counts":
        """Build the matrix from a dictionary per row."""
        return cls(
            np.fromiter(map(len, rows), np.int64),
            np.fromiter(chain.from_iterable(rows), np.uint32),
            np.fromiter(chain.from_iterable(row.values() for row in rows), np.int32),
        )

    @classmethod
    def stack(cls, parts: Sequence["Counts"]) -> "Counts":
        """Put matrices one below the other."""
        columns = zip(*((part.lengths, part.keys, part.values) for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, rows: Array | slice) -> "Counts":
        entries = ranges((np.cumsum(self.lengths) - self.lengths)[rows], self.lengths[rows])
        return Counts(self.lengths[rows], self.keys[entries], self.values[entries])

    @property
    def rows(self) -> Array:
        """The row of each entry."""
        return np.repeat(np.arange(len(self)), self.lengths)

    def row_sums(self, entries: Array) -> Array:
        """Add up a value per entry, row by row."""
        return np.bincount(self.rows, entries, len(self))
