"""The files in tests/inputs: faults that users of such tools have met."""

import pandas as pd
import pytest

import solpred


@pytest.fixture
def predict(cli, inputs):
    return lambda name, *options: cli("predict", inputs / name, *options)


def value(builtin, smiles):
    return builtin.predict(smiles).pred_logS[0]


def test_bad_rows(predict):
    rows = predict("bad-rows.csv").table
    assert "".join(rows.id) == "ABCDEFGHI"
    assert "".join(rows.id[rows.pred_logS.notna()]) == "AHI"
    assert rows.status[1:7].nunique() == 6
    strict = predict("bad-rows.csv", "--strict")
    assert strict.code == 1
    assert "line 3" in strict.err


def test_ids(predict):
    rows = predict("ids.csv").cells
    assert rows.id.tolist() == ["007", "1E5", "0012", "12"]
    assert rows.batch.tolist() == ["NA", "None", "1,2-diol", "'=1+1"]


@pytest.mark.parametrize(("name", "count"), [("headerless.csv", 3), ("cxsmiles-quoted.csv", 2)])
def test_every_row_is_predicted(predict, name, count):
    assert predict(name).table.status.tolist() == ["ok"] * count


def test_smi_with_header(predict):
    rows = predict("with-header.smi").table
    assert rows.name.tolist() == ["butan-1-ol", "acetic acid", "racemic amino alcohol"]
    assert rows.SMILES[2].endswith("|&1:1,3|")
    assert set(rows.status) == {"ok"}


def test_pasted(predict, builtin):
    rows = predict("pasted.csv").table
    assert rows.pred_logS[:2].tolist() == [value(builtin, "CCCCO")] * 2
    assert "space" in rows.status[2]
    assert "cyrillic" in rows.status[3]


def test_extra_field(predict):
    rows = predict("extra-field.csv").table
    assert "line 2" in rows.status[0]
    assert rows.loc[1, ["smiles", "id", "status"]].tolist() == ["CCCCCCO", "B", "ok"]


@pytest.mark.parametrize("name", ["excel-semicolon-cp1252.csv", "excel-utf16.txt"])
def test_excel_exports(inputs, name):
    rows = solpred.train(inputs / name, model="ols", test_size=0, folds=0).predictions
    assert rows.iloc[:, 0].tolist() == [f"{rows.iloc[0, 0][0]}-{n}" for n in (1, 2, 3, 4)]
    assert rows.iloc[0, 0][0] == (inputs / "excel-utf16.txt").read_text("utf-16").split("-1")[0][-1]
    assert rows.measured_logS[0] == pytest.approx(-1.24, abs=0.005)


def test_bad_record(predict):
    rows = predict("bad-record.sdf").cells
    assert (rows.status == "ok").tolist() == [True, False, True]
    assert rows.iloc[1, 0]
    assert rows.iloc[1, 2]


def test_same_compound(predict, inputs, small):
    rows = predict("same-compound.csv").table
    assert rows.groupby("compound").pred_logS.nunique().max() == 1
    table = pd.concat([small[:30], rows[["compound", "smiles"]].assign(logS=rows.pred_logS)])
    for seed in range(3):
        run = solpred.train(table, seed=seed, model="ols", features="morgan", test_size=0.5)
        assert (
            run.predictions.query("compound != ''").groupby("compound").split.nunique().max() == 1
        )


def test_salts(predict, builtin):
    assert predict("salts.csv").table.note.str.contains("as drawn").all()
    for row in predict("salts.csv", "--strip-salts").table.itertuples():
        if pd.isna(row.parent):
            assert "no one parent" in row.note
        else:
            assert row.pred_logS == value(builtin, row.parent) == value(builtin, row.used_smiles)


def test_labels(cli, inputs):
    result = cli("train --model ols --folds 0 --test-size 0 -o run", inputs / "labels.csv")
    assert "3 censored values" in result.err
    assert "3 rows: no label" in result.err
    assert pd.read_csv("run/predictions.csv").measured_logS[:5].tolist() == [0, -1.24, -6, -6, 1]
    dropped = cli("evaluate --censored drop", inputs / "labels.csv")
    assert dropped.table.n[0] == 2
    assert "3 rows: censored" in dropped.err


@pytest.mark.parametrize(
    ("name", "message"),
    [("two-targets.csv", "'logS run 1', 'logS run 2'"), ("no-units.csv", "cannot be log mol/L")],
)
def test_training_stops(cli, inputs, name, message):
    result = cli("train", inputs / name)
    assert result.code == 1
    assert message in result.err


def test_oversize(predict):
    status = predict("oversize.csv").table.status
    assert status[[0, 3]].tolist() == ["ok", "ok"]
    assert status[1:3].str.contains("limit").all()
