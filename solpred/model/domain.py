"""What a model was trained on, and how far a new row lies from it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from solpred.arrays import Array
from solpred.chem.formula import NONMETALS
from solpred.features.molecules import Traits
from solpred.features.recipe import Features
from solpred.regressors.minmax import MinMaxIndex

MIN_SIMILARITY = 0.3
_BLOCK_ROWS = 50  # keeps a block of kernel values in the processor's cache


class Nearest(NamedTuple):
    """For each query: the most similar training row, that similarity (1 without molecules), and
    the distance to the closest training row in standardised columns (0 without columns).
    """

    row: Array
    similarity: Array
    column_distance: Array

    @classmethod
    def stack(cls, parts: Iterable["Nearest"]) -> "Nearest":
        """Put several one below the other."""
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


@dataclass(frozen=True)
class Neighbourhood:
    """Training rows, searchable by structure and by numeric columns."""

    index: MinMaxIndex | None
    columns: Array

    @classmethod
    def of(cls, features: Features) -> "Neighbourhood":
        """Index some rows."""
        molecular = len(features.environments.keys)
        return cls(MinMaxIndex.of(features.environments) if molecular else None, features.columns)

    def similarity(self, features: Features) -> Array | None:
        """Return each query's similarity to each training row, if they are molecules."""
        return self.index.similarity(features.environments) if self.index else None

    def nearest(self, features: Features, similarity: Array | None) -> Nearest:
        """Find each query's nearest training row, given its `similarity`."""
        count = len(features)
        distance = np.zeros(count)
        if self.columns.shape[1]:
            scale, tree = self._tree
            distance = tree.query(features.columns / scale)[0] / self.columns.shape[1] ** 0.5
        if similarity is None:
            return Nearest(np.zeros(count, int), np.ones(count), distance)
        row = similarity.argmax(axis=1)
        return Nearest(row, similarity[np.arange(count), row].astype(float), distance)

    def blocks(self, features: Features) -> Iterator[tuple[Features, Array | None]]:
        """Give the queries a block at a time, each with its `similarity`."""
        for start in range(0, max(len(features), 1), _BLOCK_ROWS):
            block = features[start : start + _BLOCK_ROWS]
            yield block, self.similarity(block)

    @cached_property
    def _tree(self) -> tuple[Array, Any]:
        from scipy.spatial import KDTree

        scale = np.where(np.ptp(self.columns, axis=0) > 0, self.columns.std(axis=0), 1)
        return scale, KDTree(self.columns / scale)


@dataclass(frozen=True)
class Domain:
    """The training rows, and the kinds of structure among them.

    ``measured`` is the mean of a row's replicates. ``held_out`` is a prediction of each row by
    a model that had not seen it, or NaN.
    """

    neighbourhood: Neighbourhood
    smiles: Sequence[str]
    compounds: Sequence[str]
    measured: Array
    held_out: Array
    elements: Sequence[str]
    has_salts: bool
    max_heavy_atoms: int

    def objections(
        self, traits: Sequence[Traits], features: Features, nearest: Nearest, names: Sequence[str]
    ) -> list[list[str]]:
        """List the reasons why each row is out of the domain; ``names`` are the columns'."""
        pairs = zip(traits, nearest.similarity.tolist(), strict=True)
        reasons = [self._structural(*pair) if self.smiles else [] for pair in pairs]
        low, high = self._ranges
        for row, column in np.argwhere((features.columns < low) | (features.columns > high)):
            span = f"{low[column]:g} to {high[column]:g}"
            reasons[row].append(f"{names[column]} outside the training range ({span})")
        return reasons

    def _structural(self, traits: Traits, similarity: float) -> list[str]:
        reasons = []
        if not self._ordinary.issuperset(traits.elements):
            odd = [symbol for symbol in traits.elements if symbol not in self._ordinary]
            if metals := [symbol for symbol in odd if symbol not in NONMETALS]:
                reasons.append(f"contains a metal ({' '.join(metals)})")
            if unseen := [symbol for symbol in odd if symbol in NONMETALS]:
                reasons.append(f"element not in the training data ({' '.join(unseen)})")
        if traits.radical:
            reasons.append("radical")
        if traits.components > 1 and not self.has_salts:
            reasons.append("no salt or mixture in the training data")
        if traits.heavy_atoms > self.max_heavy_atoms:
            reasons.append("larger than any training compound")
        if similarity < MIN_SIMILARITY:
            reasons.append("no similar training compound")
        return reasons

    @cached_property
    def _ordinary(self) -> frozenset[str]:
        return NONMETALS.intersection([*self.elements, "H"])

    @cached_property
    def _ranges(self) -> tuple[Array, Array]:
        return self.neighbourhood.columns.min(axis=0), self.neighbourhood.columns.max(axis=0)
