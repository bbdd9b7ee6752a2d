"""``solpred sweep``."""

from pathlib import Path
from typing import Annotated, Any

import typer

from solpred.cli.options import FITTING, Config, Data, Force, fitting_settings, with_settings
from solpred.cli.printing import show


@with_settings(FITTING)
def sweep(
    data: Data,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A folder for the table, paths and report."),
    ] = None,
    force: Force = False,
    config: Config = None,
    **flags: Any,
) -> None:
    """Print the score of linear models at each alpha.

    \b
    Examples:
      solpred sweep data/delaney.csv --config configs/morgan-linear.toml
      solpred sweep data/delaney.csv --model elastic-net --l1-ratio 0.2,0.8 -o runs/net
      solpred sweep glass.csv --features none --units none --columns SiO2,Na2O --degree 2
    """
    settings = fitting_settings(config, flags)
    from solpred.workflows.sweep import sweep

    show(
        sweep(data, settings.test_data, settings, output, force).table, ("train_rmse", "test_rmse")
    )
