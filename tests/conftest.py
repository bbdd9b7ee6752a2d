import io
import os
import signal
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

import solpred
from solpred.cli import run

ROOT = Path(__file__).parents[1]

# A background job ignores Ctrl-C, and the processes under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def table(self):
        assert self.code == 0, self.err
        return pd.read_csv(io.StringIO(self.out))

    @property
    def cells(self):
        assert self.code == 0, self.err
        return pd.read_csv(io.StringIO(self.out), dtype=str, keep_default_na=False)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run a command in this process, in an empty folder. The first argument may hold several."""
    monkeypatch.chdir(tmp_path)

    def call(words, *arguments):
        with pytest.raises(SystemExit) as stop:
            run([*words.split(), *map(str, arguments)])
        return Result(stop.value.code, *capsys.readouterr())

    return call


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def inputs():
    return ROOT / "tests/inputs"


@pytest.fixture(scope="session")
def reference():
    folder = os.environ.get("SOLPRED_REFERENCE_DATA")
    if not folder:
        pytest.skip("SOLPRED_REFERENCE_DATA does not name the folder of reference data")
    return Path(folder)


@pytest.fixture(scope="session")
def delaney():
    table = pd.read_csv(ROOT / "data/delaney.csv")
    logs = table["measured log solubility in mols per litre"]
    return pd.DataFrame({"smiles": table.smiles.str.strip(), "logS": logs})


@pytest.fixture(scope="session")
def small(delaney):
    return delaney.iloc[:160]


@pytest.fixture(scope="session")
def small_csv(small, tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "small.csv"
    small.to_csv(path, index=False)
    return path


@pytest.fixture(scope="session")
def builtin():
    return solpred.load()


@pytest.fixture(scope="session")
def gp_run(small_csv, tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "gp"
    solpred.train(small_csv, folder)
    return folder


@pytest.fixture(scope="session")
def linear_run(small_csv, tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "linear"
    solpred.train(small_csv, folder, model="ridge", features="morgan-counts", no_report=True)
    return folder
