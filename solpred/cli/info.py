"""``solpred info``."""

from typing import Annotated

import typer

from solpred.cli.options import ModelPath
from solpred.cli.printing import show
from solpred.tables.write import Sheet, spell


def info(
    path: Annotated[
        str | None, typer.Argument(metavar="MODEL", help="A model file or run folder.")
    ] = None,
    model: ModelPath = None,
) -> None:
    """Say what a model is, what it was trained on and how it scored.

    \b
    Examples:
      solpred info
      solpred info runs/mine
    """
    from solpred.model.storage import load_model
    from solpred.workflows.info import info

    facts = info(load_model(path or model))
    show(Sheet(["property", "value"], [(name, spell(value)) for name, value in facts.items()]))
