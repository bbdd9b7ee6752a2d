"""``solpred train``."""

from pathlib import Path
from typing import Annotated, Any

import typer

from solpred.cli.options import FITTING, Config, Data, Force, fitting_settings, with_settings
from solpred.cli.printing import show


@with_settings(FITTING)
def train(
    data: Data,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The run folder. [default: runs/<data name>]"),
    ] = None,
    force: Force = False,
    config: Config = None,
    **flags: Any,
) -> None:
    """Compare models, pick one, score it and save it.

    \b
    Examples:
      solpred train data/delaney.csv
      solpred train assay.xlsx --units uM --prior builtin -o runs/assay
      solpred train measured.csv --split scaffold --columns mp --model lasso --select 1se
    """
    settings = fitting_settings(config, flags)
    from solpred.workflows.train import default_folder, train

    show(train(data, settings.test_data, settings, output or default_folder(data), force).scores)
