"""``solpred predict``."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from solpred.cli.options import READING, Confidence, Force, ModelPath, with_settings
from solpred.cli.printing import show
from solpred.tables.outputs import check_file
from solpred.tables.write import output_format, write_file

_OPTIONAL = (
    *("nearest_smiles", "pred_uM", "nearest_logS", "nearest"),
    *("nearest_similarity", "pred_class", "pred_mg_per_mL"),
)


@with_settings(READING)
def predict(
    inputs: Annotated[
        list[str],
        typer.Argument(metavar="INPUT", help="Files, - for standard input, or SMILES."),
    ],
    model: ModelPath = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A .csv, .tsv, .sdf, .xlsx, .jsonl or .parquet file."),
    ] = None,
    force: Force = False,
    brief: Annotated[
        bool, typer.Option("--brief", help="Give the number and status only.")
    ] = False,
    confidence: Confidence = 0.9,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    **flags: Any,
) -> None:
    """Predict solubility, and say how far to trust each number.

    \b
    Examples:
      solpred predict "CC(=O)Oc1ccccc1C(=O)O" CCCCCCO
      solpred predict compounds.sdf -m runs/mine -o predicted.xlsx
      zcat library.smi.gz | solpred predict - --brief
    """
    from solpred.model.storage import load_model, model_path
    from solpred.workflows.predict import PredictOptions, classify, predict

    given = {name: value for name, value in flags.items() if value is not None}
    given["progress"] = bool(output) or not sys.stdout.isatty()  # else the rows show it
    options = PredictOptions(brief=brief, confidence=confidence, scheduler=scheduler, **given)
    output = None if output == Path("-") else output
    sdf = output is not None and output_format(output) == "sdf"
    if output:
        check_file(output, [*inputs, model_path(model)], force)
    with predict(load_model(model), classify(inputs), options, sdf=sdf) as sheet:
        if output:
            write_file(output, sheet)
        else:
            show(sheet, _OPTIONAL)
