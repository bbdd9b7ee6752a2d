"""Predict aqueous solubility from SMILES: see `load`, `train` and `sweep`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from solpred.errors import SolpredError, UsageError
from solpred.version import __version__

if TYPE_CHECKING:
    from solpred.api import Predictor, SweepResult, TrainResult, load, sweep, train
    from solpred.config import Settings
    from solpred.estimator import SolubilityRegressor

__all__ = [
    "Predictor",
    "Settings",
    "SolpredError",
    "SolubilityRegressor",
    "SweepResult",
    "TrainResult",
    "UsageError",
    "__version__",
    "load",
    "sweep",
    "train",
]
_MODULES = {"Settings": "config", "SolubilityRegressor": "estimator"}


def __getattr__(name: str) -> Any:
    # Lazy, so that the command line and the workers import only what they use.
    if name not in __all__:
        raise AttributeError(f"module 'solpred' has no attribute '{name}'")
    return getattr(import_module(f"solpred.{_MODULES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
