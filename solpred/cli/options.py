"""Options that several commands share. None leaves a setting to the config file or the default."""

import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from solpred.errors import UsageError

Command = TypeVar("Command", bound=Callable[..., None])

Data = Annotated[str, typer.Argument(help="A table of measurements, or - for standard input.")]
ModelPath = Annotated[
    str | None,
    typer.Option(
        "--model", "-m", metavar="PATH", help="A model file or run folder. [default: built-in]"
    ),
]
Force = Annotated[bool, typer.Option("--force", help="Overwrite existing output.")]
Confidence = Annotated[float, typer.Option(help="The interval's level.")]
Config = Annotated[Path | None, typer.Option(help="A TOML file of these options; flags win.")]

# Name: (type, placeholder, help). The values are checked where the Python API's are.
_SETTINGS: dict[str, tuple[Any, str, str]] = {
    "smiles_column": (str, "NAME", "The column of structures. [default: by header]"),
    "target_column": (str, "NAME", "The column of measurements. [default: by header]"),
    "units": (
        str,
        "UNIT",
        "logM; M, mM, uM, nM, mg/mL, ug/mL, g/L or mg/L, each also as log-...; none for another "
        "property. [default: by header, else logM]",
    ),
    "censored": (str, "limit|drop", "What to do with a label such as <-6. [default: limit]"),
    "encoding": (str, "NAME", "The text encoding. [default: detected]"),
    "decimal": (str, "point|comma", "The decimal mark, where a number could be read two ways."),
    "strip_salts": (bool, "", "Remove counter-ions and solvents."),
    "strict": (bool, "", "Stop at the first row that cannot be used."),
    "jobs": (int, "N", "Worker processes and threads. [default: all cores]"),
    "no_standardize": (bool, "", "Keep charges and tautomers as drawn."),
    "features": (
        str,
        "LIST",
        "Of morgan, morgan-counts, descriptors; or none. [default: morgan-counts,descriptors]",
    ),
    "radius": (int, "N", "The Morgan radius. [default: 2]"),
    "bits": (int, "N", "The Morgan length. [default: 2048]"),
    "columns": (str, "LIST", "Numeric columns to use as features."),
    "degree": (int, "N", "Expand the columns to a polynomial. [default: 1]"),
    "interaction_only": (bool, "", "Expand to products only, without powers."),
    "no_scale": (bool, "", "Penalise the columns in their own units."),
    "prior": (str, "builtin|PATH", "Learn a correction to this model."),
    "model": (
        str,
        "LIST",
        "Of ols, ridge, lasso, elastic-net, gp. [default: ols,ridge,lasso, and gp in train]",
    ),
    "alpha": (str, "LIST", "Penalty strengths, as in scikit-learn. [default: an automatic grid]"),
    "l1_ratio": (str, "LIST", "The elastic net's L1 shares. [default: 0.1,0.5,0.9]"),
    "loss": (str, "squared|absolute", "Absolute loss resists gross errors. [default: squared]"),
    "fix": (list[str], "NAME=VALUE", "Hold a coefficient at a value; repeatable."),
    "select": (str, "min|1se|ebic", "The rule that picks alpha. [default: min]"),
    "split": (str, "KIND", "random, scaffold, rows or column:NAME. [default: random]"),
    "test_size": (float, "SHARE", "The share of test rows; 0 for none. [default: 0.25]"),
    "test_data": (str, "FILE", "Take the test rows from this table."),
    "folds": (int, "N", "Cross-validation folds; 0 for none. [default: 5]"),
    "seed": (int, "N", "The seed of the split. [default: 0]"),
    "no_report": (bool, "", "Write no report.html."),
}
READING = ("smiles_column", "encoding", "decimal", "strip_salts", "strict", "jobs")
FITTING = tuple(_SETTINGS)


def with_settings(names: Iterable[str]) -> Callable[[Command], Command]:
    """Give a command's ``**flags`` the options with these names."""

    def parameter(name: str) -> inspect.Parameter:
        kind, placeholder, text = _SETTINGS[name]
        option = typer.Option("--" + name.replace("_", "-"), metavar=placeholder or None, help=text)
        annotation = Annotated[kind | None, option]  # type: ignore[valid-type]
        return inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
        )

    def decorate(command: Command) -> Command:
        *own, _ = inspect.signature(command).parameters.values()
        command.__signature__ = inspect.Signature([*own, *map(parameter, names)])  # type: ignore[attr-defined]
        return command

    return decorate


def assignments(option: str, items: Iterable[str] | None) -> dict[str, float]:
    """Read repeated ``NAME=VALUE`` arguments."""
    values = {}
    for item in items or ():
        name, _, number = item.rpartition("=")
        try:
            values[name.strip()] = float(number if name else "")
        except ValueError:
            raise UsageError(f"{option} takes NAME=NUMBER, not '{item}'.") from None
    return values


def fitting_settings(config: Path | None, flags: dict[str, Any]) -> Any:
    """Combine the config file and the flags of ``train`` or ``sweep``."""
    from solpred.config import load_settings

    return load_settings(config, flags | {"fix": assignments("--fix", flags["fix"]) or None})
