"""Which rows train, which test, and how the training rows are folded."""

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from solpred.arrays import Array
from solpred.errors import SolpredError
from solpred.progress import counted

MIN_TRAINING_ROWS = 3


@dataclass(frozen=True)
class Split:
    """Row numbers. Each fold lists the positions in ``train`` that it holds out."""

    train: Array
    test: Array
    folds: list[Array]

    def rounds(self) -> list[tuple[Array, Array]]:
        """Return each fold's rows to fit and rows to predict."""
        return [(np.delete(self.train, fold), self.train[fold]) for fold in self.folds]

    def assemble(self, by_fold: Sequence[Array]) -> Array | None:
        """Put each fold's predictions in the order of ``train``."""
        if not self.folds:
            return None
        return np.concatenate(by_fold)[np.argsort(np.concatenate(self.folds))]


def split_rows(rows: int, test_size: float, folds: int, seed: int) -> Split:
    """Split as scikit-learn's ``train_test_split`` and then its unshuffled ``KFold`` do."""
    order = np.random.RandomState(seed).permutation(rows) if test_size else np.arange(rows)
    test, train = np.split(order, [math.ceil(test_size * rows)])
    _check_enough(len(train), "row", folds)
    return Split(train, test, np.array_split(np.arange(len(train)), folds) if folds else [])


def split_groups(groups: Sequence[str], test_size: float, folds: int, seed: int) -> Split:
    """Split at random, keeping each group on one side and in one fold."""
    group, sizes = _shuffled(groups, seed)
    room = math.ceil(test_size * len(groups))
    # One large group would make the test set a test of that group alone.
    largest = max(room // 2, np.median(sizes))
    held = np.zeros(len(sizes), bool)
    for index, size in enumerate(sizes.tolist()):
        if size <= min(room, largest):
            held[index], room = True, room - size
    if test_size and not held.any():
        held[sizes.argmin()] = True
    return split_given(groups, held[group], folds, seed)


def split_given(groups: Sequence[str], is_test: Array, folds: int, seed: int) -> Split:
    """Take the test rows as given, and fold the others by group."""
    train = np.flatnonzero(~is_test)
    _check_enough(len(train), "row", folds)
    if not folds:
        return Split(train, np.flatnonzero(is_test), [])
    group, sizes = _shuffled([groups[row] for row in train.tolist()], seed)
    _check_enough(len(sizes), "distinct compound or group", folds)
    loads = [(0, fold) for fold in range(folds)]
    fold_of = np.empty(len(sizes), int)
    for index in np.argsort(-sizes, kind="stable"):
        load, fold_of[index] = loads[0]
        heapq.heapreplace(loads, (load + sizes[index], loads[0][1]))
    members = [np.flatnonzero(fold_of[group] == fold) for fold in range(folds)]
    return Split(train, np.flatnonzero(is_test), members)


def _shuffled(groups: Sequence[str], seed: int) -> tuple[Array, Array]:
    """Number the groups at random; return each row's number and each group's size."""
    names = sorted(set(groups))
    number = dict(zip(names, np.random.RandomState(seed).permutation(len(names)), strict=True))
    group = np.array([number[name] for name in groups])
    return group, np.bincount(group)


def _check_enough(count: int, noun: str, folds: int) -> None:
    if count < max(folds, MIN_TRAINING_ROWS if noun == "row" else 0):
        need = f"{folds} folds need as many" if count < folds else f"{MIN_TRAINING_ROWS} are needed"
        raise SolpredError(
            f"Too few rows: {counted(count, noun)} to train on, and {need}. "
            "Add measurements, or lower --folds or --test-size."
        )
