"""``solpred explain``."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from solpred.cli.options import Confidence, Force, ModelPath, assignments
from solpred.cli.printing import show
from solpred.errors import UsageError
from solpred.progress import log
from solpred.tables.outputs import check_file, whole_file
from solpred.tables.write import Sheet

_DRIVERS_SHOWN = 12


def explain(
    smiles: Annotated[str, typer.Argument(help="One structure.")],
    model: ModelPath = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Draw it in a .svg, .png or .html file.")
    ] = None,
    force: Force = False,
    value: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="A numeric column of the model; repeatable."),
    ] = None,
    confidence: Confidence = 0.9,
) -> None:
    """Say why a molecule gets its prediction.

    \b
    Examples:
      solpred explain "CC(C)Cc1ccc(cc1)C(C)C(=O)O" -o ibuprofen.png
      solpred explain Oc1ccccc1Cl -m runs/mine --value mp=9
    """
    from solpred.model.storage import load_model, model_path
    from solpred.workflows.explain import explain

    if output:
        if output.suffix.lower() not in (".svg", ".png", ".html"):
            raise UsageError(f"Cannot draw in {output}. Use .svg, .png or .html.")
        check_file(output, [model_path(model)], force)
    result = explain(load_model(model), smiles, assignments("--value", value), confidence)
    if output:
        with whole_file(output) as staged:
            staged.write_bytes(result.picture(output.suffix.lower()[1:]))
    drivers = list(result.drivers.rows)
    if sys.stdout.isatty():
        if rest := drivers[_DRIVERS_SHOWN:]:
            drivers[_DRIVERS_SHOWN:] = [(f"{len(rest)} others", None, sum(row[2] for row in rest))]
        show(Sheet(list(result.prediction), [list(result.prediction.values())]))
        for sheet in (Sheet(result.drivers.header, drivers), result.neighbours):
            print()
            show(sheet)
        print()
    else:
        rows = [
            *(("prediction", *item, None, None) for item in result.prediction.items()),
            *(("driver", *row, None) for row in drivers),
            *(("neighbour", text, y, None, near) for text, near, y in result.neighbours.rows),
        ]
        show(Sheet(["section", "item", "value", "effect", "similarity"], rows))
    log.info(result.method)
