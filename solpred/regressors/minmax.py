"""MinMax (count Tanimoto) similarity to a fixed set of rows.

With counts written in unary, the sum of minima is a product of 0/1 matrices. Common columns are
multiplied densely, and the rest are looked up. Every sum is a small integer, so the result does
not depend on the batch or on the number of threads.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from solpred.arrays import Array, Counts, ranges

_COMMON_SHARE = 0.04


@dataclass(frozen=True)
class MinMaxIndex:
    """For each unary token, in order, the ``lengths`` rows that have it; and each row's total."""

    tokens: Array
    lengths: Array
    rows: Array
    totals: Array

    @classmethod
    def of(cls, counts: Counts) -> "MinMaxIndex":
        """Index the rows of a matrix."""
        rows, tokens = _unary(counts)
        unique, lengths = np.unique(tokens, return_counts=True)
        rows = rows[np.argsort(tokens, kind="stable")].astype(np.int32)
        totals = counts.row_sums(counts.values).astype(np.float32)
        return cls(unique, lengths.astype(np.int32), rows, totals)

    def similarity(self, queries: Counts) -> Array:
        """Return a row of similarities per query, in single precision."""
        starts, slots, table = self._lookup
        query, tokens = _unary(queries)
        column = np.searchsorted(self.tokens, tokens).clip(max=len(self.tokens) - 1)
        known = self.tokens[column] == tokens
        query, column = query[known], column[known]
        common = slots[column] >= 0
        present = np.zeros((len(queries), len(table)), np.float32)
        present[query[common], slots[column[common]]] = 1
        shared = present @ table
        query, column = query[~common], column[~common]
        lengths = self.lengths[column]
        cells = self.rows[ranges(starts[column], lengths)] + np.repeat(
            query * len(self.totals), lengths
        )
        np.add.at(shared.reshape(-1), cells, np.float32(1))
        union = self.totals - shared
        union += queries.row_sums(queries.values).astype(np.float32)[:, None]
        shared /= union
        return shared

    @cached_property
    def _lookup(self) -> tuple[Array, Array, Array]:
        starts = np.cumsum(self.lengths) - self.lengths
        common = np.flatnonzero(self.lengths > _COMMON_SHARE * len(self.totals))
        slots = np.full(len(self.tokens), -1)
        slots[common] = np.arange(len(common))
        table = np.zeros((len(common), len(self.totals)), np.float32)
        for row, start, length in zip(table, starts[common], self.lengths[common], strict=True):
            row[self.rows[start : start + length]] = 1
        return starts, slots, table


def _unary(counts: Counts) -> tuple[Array, Array]:
    """Spell a count of three as the tokens (key, 0), (key, 1) and (key, 2)."""
    first = counts.keys.astype(np.int64) << 16
    return np.repeat(counts.rows, counts.values), ranges(first, counts.values)
