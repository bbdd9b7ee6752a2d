"""Turn ``--split`` and ``--test-data`` into rows."""

import numpy as np

from solpred.chem.scaffolds import scaffold_groups
from solpred.config import Settings
from solpred.errors import SolpredError
from solpred.progress import counted, log
from solpred.validation.splits import Split, split_given, split_groups, split_rows
from solpred.workflows.dataset import Dataset

_MIN_COMPOSITIONS = 20
_IS_TEST = dict.fromkeys(("train", "training", "val", "valid", "validation"), False) | {
    "test": True,
    "testing": True,
}


def make_split(data: Dataset, own_rows: int, settings: Settings) -> tuple[Split, list[str]]:
    """Split the usable rows, and say how. Those after ``own_rows`` came from ``--test-data``."""
    rows = len(data.y)
    size, folds, seed = settings.test_size or 0, settings.folds, settings.seed
    groups = _families(data)
    is_test = np.arange(rows) >= own_rows
    cells = [cell.strip().casefold() for cell in data.split_cells]
    labelled = any(cell in _IS_TEST for cell in cells)
    if labelled:
        for cell in sorted(set(cells) - _IS_TEST.keys()):
            raise SolpredError(f"The split column has '{cell}' among its train and test labels.")
        is_test[:own_rows] = [_IS_TEST[cell] for cell in cells]
    elif cells:
        groups = cells
    elif settings.split == "scaffold":
        groups = scaffold_groups(groups, data.smiles)

    if settings.split == "rows":
        split = split_rows(own_rows, size, folds, seed)
        split = Split(split.train, np.flatnonzero(is_test), split.folds) if is_test.any() else split
    elif labelled or is_test.any():
        split = split_given(groups, is_test, folds, seed)
    else:
        split = split_groups(groups, size, folds, seed)

    if not np.ptp(data.y[split.train]):
        raise SolpredError(
            f"The target is constant: every training row has {data.y[split.train[0]]:g}."
        )
    lines = [
        f"Split ({settings.split}): {counted(len(split.train), 'training row')}, "
        f"{counted(len(split.test), 'test row')}, {counted(folds, 'fold')}."
    ]
    trained = {data.traits[row].compound for row in split.train} - {""}
    if shared := sum(data.traits[row].compound in trained for row in split.test):
        lines.append(f"The training rows hold the compound of {counted(shared, 'test row')}.")
    for line in lines:
        log.info(line)
    return split, lines


def _families(data: Dataset) -> list[str]:
    """Return a key per row that copies share: of one compound, or else of one composition."""
    if data.traits[0].family:
        return [traits.family for traits in data.traits]
    keys = [values.hex() for _, values in data.replicate_keys()]
    # A few distinct values are the levels of a design, which every fold needs.
    return keys if len(set(keys)) >= _MIN_COMPOSITIONS else list(map(str, range(len(keys))))
