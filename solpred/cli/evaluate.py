"""``solpred evaluate``."""

from pathlib import Path
from typing import Annotated, Any

import typer

from solpred.cli.options import READING, Confidence, Data, Force, ModelPath, with_settings
from solpred.cli.printing import show
from solpred.errors import UsageError
from solpred.tables.outputs import check_file
from solpred.tables.write import output_format, write_file


@with_settings(("target_column", "units", "censored", *READING))
def evaluate(
    data: Data,
    model: ModelPath = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A file for the scores.")
    ] = None,
    force: Force = False,
    confidence: Confidence = 0.9,
    **flags: Any,
) -> None:
    """Score a saved model on measurements.

    \b
    Examples:
      solpred evaluate assay.csv --units uM
      solpred evaluate new-series.sdf -m runs/mine
    """
    from solpred.config import load_settings
    from solpred.model.storage import load_model, model_path
    from solpred.workflows.evaluate import evaluate

    if output:
        if output_format(output) == "sdf":
            raise UsageError("Scores are not structures: use another format than SDF.")
        check_file(output, [data, model_path(model)], force)
    scores = evaluate(load_model(model), data, load_settings(None, flags), confidence)
    if output:
        write_file(output, scores)
    else:
        show(scores)
