import errno
import os

import pytest

import solpred
from solpred.tables import write


@pytest.mark.parametrize(
    "command", ["", "train", "predict", "sweep", "evaluate", "explain", "info"]
)
def test_help_shows_examples(cli, command):
    assert f"Examples:\n    solpred {command}" in cli(f"{command} --help").out


def test_version_and_info(cli, gp_run):
    assert cli("--version").out == f"solpred {solpred.__version__}\n"
    facts = cli("info", gp_run).cells.set_index("property").value
    assert (facts["rows"], facts["data"]) == ("160", "small.csv")
    assert "structures" in facts["sharing"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("train --model forest", "Choose from ols, ridge"),
        ("train --alpha -1", "'alpha'"),
        ("train --alpha nan", "'alpha'"),
        ("train --test-size 1", "'test-size'"),
        ("train --units furlongs", "'units'"),
        ("train --encoding klingon", "'klingon'"),
        ("train --split time", "'split'"),
        ("train --model gp --loss absolute", "no --loss absolute"),
        ("train --model ols --alpha 1", "--alpha needs"),
        ("train --l1-ratio 0.5", "elastic-net"),
        ("train --features none", "--columns"),
        ("train --degree 2", "--columns"),
        ("train --columns mp", "no column 'mp'"),
        ("train --columns logS --target-column logS", "both the target"),
        ("train --fix mp=1", "no feature is named 'mp'"),
        ("train --fix logp", "NAME=NUMBER"),
        ("train --select 1se --folds 0", "cross-validation"),
        ("train --prior builtin --radius 3", "--radius 2"),
        ("sweep --model gp", "use train"),
        ("predict --confidence 90", "fraction"),
        ("predict -o out.pdf", "Cannot write"),
        ("predict missing.csv", "no file missing.csv"),
        ("predict -m missing", "no model file"),
        ("evaluate --units none", "does not fit"),
    ],
)
def test_a_wrong_call_gets_one_message(cli, small_csv, call, message):
    result = cli(call, small_csv)
    assert (result.code, result.out) == (2, "")
    assert message in result.err
    assert result.err.count("\n") == 1
    assert not os.listdir()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("raduis = 2", "'raduis'. Did you mean 'radius'"),
        ('bits = "many"', "'bits'"),
        ("[alpha]\nrigde = [1]", "'alpha'"),
        ("folds = ", "Cannot read the config"),
    ],
)
def test_a_bad_config_names_the_key(cli, small_csv, tmp_path, text, message):
    (tmp_path / "c.toml").write_text(text)
    result = cli("train --config c.toml", small_csv)
    assert result.code == 2
    assert message in result.err


def test_flags_win_over_the_config(cli, small_csv, root):
    config = root / "configs/morgan-linear.toml"
    table = cli("sweep --model ridge --alpha 3,2", small_csv, "--config", config).table
    assert table.alpha.tolist() == [2, 3]


def test_nothing_is_overwritten_unasked(cli, small_csv, tmp_path):
    (tmp_path / "in.csv").write_text("smiles\nCCO\n")
    assert cli("predict in.csv -o out.csv").code == 0
    assert "--force" in cli("predict in.csv -o out.csv").err
    assert cli("predict in.csv -o out.csv --force").code == 0
    assert "never overwritten" in cli("predict in.csv -o ./in.csv --force").err
    quick = "train --model ols --features morgan --no-report"
    assert [cli(quick, small_csv).code for _ in range(2)] == [0, 0]
    assert sorted(os.listdir("runs")) == ["small", "small-2"]
    assert cli(f"{quick} -o runs/small", small_csv).code == 2


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
@pytest.mark.parametrize("call", ["predict -o old.csv --force", "train --model ols -o run"])
def test_output_is_whole_or_absent(cli, small_csv, tmp_path, monkeypatch, fault, call):
    def fail(stream, sheet, kind):
        stream.write("half")
        raise fault

    (tmp_path / "old.csv").write_text("kept")
    monkeypatch.setattr(write, "write_text", fail)
    assert cli(call, small_csv).code != 0
    assert os.listdir() == ["old.csv"]
    assert (tmp_path / "old.csv").read_text() == "kept"
