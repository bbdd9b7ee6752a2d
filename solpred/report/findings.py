"""What a report is made from."""

from dataclasses import dataclass

from solpred.arrays import Array
from solpred.features.descriptors import MEANINGS
from solpred.features.recipe import Recipe
from solpred.features.substructures import Substructure
from solpred.regressors.linear import Linear
from solpred.tables.table import Row
from solpred.tables.write import Sheet
from solpred.validation.candidates import Candidate
from solpred.validation.search import Curve
from solpred.validation.splits import Split


@dataclass(frozen=True)
class Coefficients:
    """Linear fits, and each feature's substructure, support and standard deviation."""

    names: list[str]
    substructures: dict[int, Substructure]
    support: Array
    deviation: Array
    fits: dict[str, Linear]

    def label(self, feature: int) -> str:
        """Name a feature for a plot."""
        found = self.substructures.get(feature)
        name = self.names[feature]
        text = found.text if found else MEANINGS.get(name, name) if "crippen" in name else name
        return text if len(text) <= 26 else text[:25] + "…"


@dataclass(frozen=True)
class Findings:
    """A comparison of models.

    ``alone`` has the substructures' coefficients in a fit without descriptors, if that differs.
    ``one_column`` has a lone column, a grid, and each fit over that.
    """

    name: str
    target: str
    quantity: str
    verdict: str
    scores: Sheet
    y: Array
    split: Split
    winner: Candidate
    candidates: list[Candidate]
    curves: list[Curve]
    recipe: Recipe
    coefficients: Coefficients
    alone: Array | None
    smiles: list[str]
    header: list[str]
    rows: list[Row]
    audit: list[str]
    dropped: list[tuple[Row, str]]
    one_column: tuple[Array, Array, dict[str, Array]] | None

    def predictions(self) -> dict[str, tuple[Array, Array]]:
        """Return rows and the winner's predictions for them, with the most telling set last."""
        winner, split = self.winner, self.split
        if winner.held_out is None:
            sets = {"training": (split.train, winner.fitted[split.train])}
        else:
            sets = {"cross-validated": (split.train, winner.held_out)}
        return sets | ({"test": (split.test, winner.fitted[split.test])} if len(split.test) else {})

    def best_linear(self) -> str | None:
        """Name the linear model whose coefficients say the most."""
        linear = [c for c in self.candidates if c.name in self.coefficients.fits]
        key = "cv_rmse" if self.split.folds else "ebic"
        return min(linear, key=lambda c: c.scores[key]).name if linear else None
