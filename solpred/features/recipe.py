"""Which features a model uses, and the matrices that they make."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from solpred.arrays import Array, Counts
from solpred.features import descriptors, morgan, polynomial

# Block: the prefix of its feature names, and how it is folded from the environments.
FINGERPRINTS: dict[str, tuple[str, Callable[[Counts, int], Counts]]] = {
    "morgan": ("morgan_", partial(morgan.fold, binary=True)),
    "morgan-counts": ("morgan_count_", partial(morgan.fold, binary=False)),
}


@dataclass(frozen=True)
class Features:
    """The raw material of every block, a row per usable input.

    ``prior`` has one column, another model's prediction, or none.
    """

    environments: Counts
    descriptors: Array
    columns: Array
    prior: Array

    def __len__(self) -> int:
        return len(self.columns)

    def __getitem__(self, rows: Array | slice) -> "Features":
        parts = self.descriptors[rows], self.columns[rows], self.prior[rows]
        return Features(self.environments[rows], *parts)

    @property
    def trend(self) -> Array:
        """The inputs that a user supplies because the target follows them."""
        return np.hstack([self.columns, self.prior])

    @classmethod
    def stack(cls, parts: Sequence["Features"]) -> "Features":
        """Put several one below the other."""
        dense = zip(*((p.descriptors, p.columns, p.prior) for p in parts), strict=True)
        return cls(Counts.stack([p.environments for p in parts]), *map(np.concatenate, dense))


@dataclass(frozen=True)
class Recipe:
    """The settings that turn a row into features, alike in training and prediction.

    Features are ordered: fingerprints, descriptors, terms of the columns, the prior.
    """

    blocks: Sequence[str]
    radius: int = 2
    bits: int = 2048
    standardize: bool = True
    strip_salts: bool = False
    columns: Sequence[str] = ()
    degree: int = 1
    interaction_only: bool = False
    has_prior: bool = False

    @property
    def fingerprints(self) -> list[str]:
        """The blocks that are sparse."""
        return [block for block in self.blocks if block in FINGERPRINTS]

    @property
    def descriptor_names(self) -> Sequence[str]:
        """The descriptors that are features."""
        return descriptors.NAMES if "descriptors" in self.blocks else ()

    @cached_property
    def terms(self) -> list[polynomial.Term]:
        """The products of columns that are features."""
        return polynomial.terms(len(self.columns), self.degree, self.interaction_only)

    @property
    def names(self) -> list[str]:
        """The name of each feature."""
        prefixes = [FINGERPRINTS[block][0] for block in self.fingerprints]
        molecular = [f"{prefix}{bit}" for prefix in prefixes for bit in range(self.bits)]
        molecular += self.descriptor_names
        taken = {*molecular, "intercept", *["prior"] * self.has_prior}
        columns = [f"{name} (column)" if name in taken else name for name in self.columns]
        return [
            *molecular,
            *(polynomial.term_name(term, columns) for term in self.terms),
            *["prior"] * self.has_prior,
        ]

    def sparse(self, features: Features) -> list[Counts]:
        """Return each fingerprint block."""
        return [FINGERPRINTS[b][1](features.environments, self.bits) for b in self.fingerprints]

    def dense(self, features: Features) -> Array:
        """Return all other features."""
        described = features.descriptors[:, : len(self.descriptor_names)]
        return np.hstack(
            [described, polynomial.expand(features.columns, self.terms), features.prior]
        )
