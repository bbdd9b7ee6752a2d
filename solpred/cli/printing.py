"""Results on standard output: a readable table on a terminal, CSV in a pipe."""

import os
import shutil
import sys
from collections.abc import Sequence

import typer

from solpred.tables.display import lines
from solpred.tables.write import Sheet, write_text


def show(sheet: Sheet, optional: Sequence[str] = ()) -> None:
    """Print a sheet. A narrow terminal may be spared the ``optional`` columns."""
    try:
        if sys.stdout.isatty():
            for line in lines(sheet, shutil.get_terminal_size().columns, optional):
                print(line)
        else:
            write_text(sys.stdout, sheet)
        sys.stdout.flush()
    except OSError as error:
        # Python would try to flush once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # the reader, such as head, has had enough
            raise typer.Exit from None
        raise
