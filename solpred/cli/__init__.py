"""The command line. Each command imports its workflow when it runs, so that help is instant."""

import logging
import os
import sys
from typing import Annotated

import typer

from solpred import interrupts
from solpred.cli.evaluate import evaluate
from solpred.cli.explain import explain
from solpred.cli.info import info
from solpred.cli.predict import predict
from solpred.cli.sweep import sweep
from solpred.cli.train import train
from solpred.errors import SolpredError, UsageError
from solpred.progress import log
from solpred.version import __version__

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for command in (predict, explain, train, sweep, evaluate, info):
    app.command()(command)


def _version(wanted: bool) -> None:
    if wanted:
        print(f"solpred {__version__}")
        raise typer.Exit


@app.callback()
def solpred(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Predict aqueous solubility from SMILES.

    \b
    Examples:
      solpred predict "CC(=O)Oc1ccccc1C(=O)O"
      solpred train measured.csv -o runs/mine
      solpred predict library.sdf -m runs/mine -o predicted.xlsx
    """


def run(arguments: list[str] | None = None) -> None:
    """Run a command, and turn any failure into one message and an exit code."""
    handler = logging.StreamHandler()
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        app(arguments, prog_name="solpred")
    except Exception as error:
        if os.environ.get("SOLPRED_DEBUG"):
            raise
        print(f"Error: {_message(error)}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    finally:
        log.removeHandler(handler)
        log.setLevel(logging.NOTSET)


def main() -> None:
    """Set the process up, and run the command that it was started with."""
    interrupts.take_over()
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    run()


def _message(error: Exception) -> str:
    if isinstance(error, SolpredError):
        return str(error)
    if isinstance(error, MemoryError):
        return "Out of memory."
    if isinstance(error, OSError):
        return f"{error.strerror or error}" + (f": {error.filename}" if error.filename else ".")
    return f"unexpected {type(error).__name__}: {error}. SOLPRED_DEBUG=1 shows where."
