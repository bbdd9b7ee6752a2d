"""The Python API. Keyword options are those of the command line, with ``_`` for ``-``."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from solpred.config import Settings, load_settings
from solpred.model import storage
from solpred.model.model import Model
from solpred.tables.outputs import check_file, whole_file
from solpred.tables.read import Source
from solpred.tables.table import output_header
from solpred.workflows.explain import Explanation, explain
from solpred.workflows.info import info
from solpred.workflows.outputs import CONFIDENCE
from solpred.workflows.predict import PredictOptions, classify, predict, smiles_table

PathLike: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True, repr=False)
class Predictor:
    """A trained model, from `load` or `train`."""

    _model: Model

    def __repr__(self) -> str:
        return f"<solpred model: {self._model}>"

    def predict(self, data: "Source | Iterable[str | None]", **options: Any) -> pd.DataFrame:
        """Predict every row, in order.

        Parameters
        ----------
        data
            One SMILES, several, a DataFrame or a file. A DataFrame or Series keeps its index.
        **options
            ``smiles_column``, ``encoding``, ``decimal``, ``strip_salts``, ``confidence``,
            ``brief``, ``strict``, ``jobs`` and ``scheduler``.

        Returns
        -------
        pandas.DataFrame
            The input's columns, then the predictions. A row that fails says why in ``status``.
        """
        if isinstance(data, str):
            sources = classify([data])
        else:
            sources = [data if isinstance(data, os.PathLike | pd.DataFrame) else smiles_table(data)]
        with predict(self._model, sources, PredictOptions(**options)) as sheet:
            frame = sheet.to_frame()
        if isinstance(data, pd.Series | pd.DataFrame):
            frame.index = data.index
        if isinstance(data, pd.DataFrame):  # give the caller's columns back with their own types
            results = frame.iloc[:, data.shape[1] :]
            frame = pd.concat([data, results], axis=1)
            frame.columns = output_header(data.columns, list(results.columns))
        return frame

    def evaluate(
        self, data: Source, *, confidence: float = CONFIDENCE, **options: Any
    ) -> pd.DataFrame:
        """Score the model on measurements: all of them, unseen compounds, and those in domain."""
        from solpred.workflows.evaluate import evaluate

        return evaluate(self._model, data, load_settings(None, options), confidence).to_frame()

    def explain(
        self,
        smiles: str,
        *,
        values: Mapping[str, float] | None = None,
        confidence: float = CONFIDENCE,
    ) -> Explanation:
        """Say what drives one prediction. ``values`` gives the model's numeric columns."""
        return explain(self._model, smiles, values or {}, confidence)

    def info(self) -> dict[str, object]:
        """Say what the model is, what it was trained on and how it scored."""
        return info(self._model)

    def save(self, path: PathLike, *, force: bool = False) -> None:
        """Write the model file. It holds the training structures and measurements."""
        check_file(Path(path), (), force)
        with whole_file(Path(path)) as staged:
            staged.write_bytes(storage.to_bytes(self._model))


@dataclass(frozen=True)
class TrainResult:
    """The chosen model, and the tables of a run folder."""

    model: Predictor
    scores: pd.DataFrame
    coefficients: pd.DataFrame
    predictions: pd.DataFrame


@dataclass(frozen=True)
class SweepResult:
    """The alpha table, and the coefficients along each path."""

    table: pd.DataFrame
    paths: pd.DataFrame


def load(path: PathLike | None = None) -> Predictor:
    """Open a model file or a run folder; with no path, the built-in model."""
    return Predictor(storage.load_model(path))


def train(
    data: Source,
    output: PathLike | None = None,
    *,
    config: PathLike | Settings | None = None,
    force: bool = False,
    **options: Any,
) -> TrainResult:
    """Compare models, choose one by cross-validation, score it, and refit it on every row.

    Parameters
    ----------
    data
        A DataFrame or a file of measurements.
    output
        The run folder. Nothing is written without one.
    config
        A TOML file or a `Settings`.
    force
        Overwrite the files of an earlier run.
    **options
        Fields of `Settings`, which win over ``config``. ``test_data`` may be a DataFrame.
    """
    from solpred.workflows.train import train

    run = train(data, *_arguments(output, config, options), force)
    tables = (sheet.to_frame() for sheet in (run.scores, run.coefficients, run.predictions))
    return TrainResult(Predictor(run.model), *tables)


def sweep(
    data: Source,
    output: PathLike | None = None,
    *,
    config: PathLike | Settings | None = None,
    force: bool = False,
    **options: Any,
) -> SweepResult:
    """Score linear models at every alpha. The parameters are those of `train`."""
    from solpred.workflows.sweep import sweep

    run = sweep(data, *_arguments(output, config, options), force)
    return SweepResult(run.table.to_frame(), run.paths.to_frame())


def _arguments(
    output: PathLike | None, config: PathLike | Settings | None, options: dict[str, Any]
) -> tuple["Source | None", Settings, Path | None]:
    frame = options.get("test_data")
    is_frame = isinstance(frame, pd.DataFrame)
    settings = load_settings(config, options | ({"test_data": "a DataFrame"} if is_frame else {}))
    return (
        frame if is_frame else settings.test_data,
        settings,
        None if output is None else Path(output),
    )
