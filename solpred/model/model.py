"""Features, regressor, intervals and domain as one object."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from solpred.arrays import Array
from solpred.features.molecules import Batch, Needs, Record, Traits, featurize
from solpred.features.recipe import Features, Recipe
from solpred.model.domain import Domain, Nearest
from solpred.model.intervals import Calibration, difficulty
from solpred.regressors.kernel import GaussianProcess
from solpred.regressors.linear import Linear


class Assessment(NamedTuple):
    """Predictions with what they are worth. ``half_width`` is None if there is no interval."""

    value: Array
    half_width: Array | None
    nearest: Nearest
    objections: list[list[str]]


@dataclass(frozen=True)
class Model:
    """A trained model. ``about`` holds what ``solpred info`` shows; ``prior`` feeds a feature."""

    recipe: Recipe
    regressor: Linear | GaussianProcess
    domain: Domain
    calibration: Calibration | None
    is_solubility: bool
    about: dict[str, Any]
    prior: "Model | None" = None

    def __str__(self) -> str:
        return "{} trained on {} rows of {}".format(*map(self.about.get, ("model", "rows", "data")))

    def featurize(self, records: Sequence[Record], needs: Needs) -> Batch:
        """Compute the features of some rows, without the prior's."""
        return featurize(self.recipe, needs, records)

    def predict(self, features: Features) -> Array:
        """Return the predictions alone."""
        return self._predict(self.with_prior(features))

    def assess(self, features: Features, traits: Sequence[Traits], confidence: float) -> Assessment:
        """Predict, and judge each prediction."""
        neighbourhood = self.domain.neighbourhood
        values, found = [], []
        for block, similarity in neighbourhood.blocks(self.with_prior(features)):
            values.append(self._regress(block, similarity))
            found.append(neighbourhood.nearest(block, similarity))
        nearest = Nearest.stack(found)
        terms = difficulty(nearest, np.array([t.heavy_atoms for t in traits]))
        half_width = self.calibration.half_width(terms, confidence) if self.calibration else None
        objections = self.domain.objections(traits, features, nearest, self.recipe.columns)
        return Assessment(np.concatenate(values), half_width, nearest, objections)

    def with_prior(self, features: Features) -> Features:
        """Fill in the prior's predictions."""
        if self.prior is None:
            return features
        return replace(features, prior=self.prior.predict(_structures(features))[:, None])

    def predict_as_unseen(self, features: Features, compounds: Sequence[str]) -> Array:
        """Predict structures; training compounds get the value that they had when held out."""
        features = _structures(features)
        if self.prior:
            features = replace(
                features, prior=self.prior.predict_as_unseen(features, compounds)[:, None]
            )
        held_out = dict(zip(self.domain.compounds, self.domain.held_out, strict=True))
        return np.array(list(map(held_out.get, compounds, self._predict(features))))

    @cached_property
    def seen(self) -> frozenset[str]:
        """The compounds that this model or its prior was trained on."""
        return frozenset(self.domain.compounds).union(self.prior.seen if self.prior else ())

    def _predict(self, features: Features) -> Array:
        if isinstance(self.regressor, Linear):
            return self._regress(features, None)
        blocks = self.domain.neighbourhood.blocks(features)
        return np.concatenate([self._regress(block, similarity) for block, similarity in blocks])

    def _regress(self, features: Features, similarity: Array | None) -> Array:
        dense = self.recipe.dense(features)
        if isinstance(self.regressor, Linear):
            return self.regressor.predict(self.recipe.sparse(features), dense)
        return self.regressor.predict(dense, features.trend, similarity)


def _structures(features: Features) -> Features:
    return replace(features, columns=features.columns[:, :0], prior=features.prior[:, :0])
