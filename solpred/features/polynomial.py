"""Powers and products of numeric columns."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, combinations, combinations_with_replacement, islice

import numpy as np

from solpred.arrays import Array
from solpred.errors import UsageError

MAX_TERMS = 5_000

Term = tuple[int, ...]
"""The columns that are multiplied, with repeats for powers."""


def terms(columns: int, degree: int, interaction_only: bool) -> list[Term]:
    """List the terms in the order of scikit-learn's ``PolynomialFeatures``."""
    choose = combinations if interaction_only else combinations_with_replacement
    every = chain.from_iterable(choose(range(columns), size) for size in range(1, degree + 1))
    found = list(islice(every, MAX_TERMS + 1))
    if len(found) > MAX_TERMS:
        raise UsageError(
            f"{columns} columns at --degree {degree} are over the limit of {MAX_TERMS:,} features."
        )
    return found


def term_name(term: Term, names: Sequence[str]) -> str:
    """Spell a term, such as ``mp^2*pH``."""
    powers = Counter(term).items()
    return "*".join(names[i] + (f"^{power}" if power > 1 else "") for i, power in powers)


def expand(values: Array, wanted: Sequence[Term]) -> Array:
    """Return a column per term."""
    expanded = np.empty((len(values), len(wanted)))
    for index, term in enumerate(wanted):
        expanded[:, index] = values[:, term].prod(axis=1)
    return expanded
