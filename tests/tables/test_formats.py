import csv
import gzip
import io

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdkit import Chem

import solpred
from solpred.tables import display, excel, read
from solpred.tables.numbers import AmbiguousNumberError, NumberReader
from solpred.tables.table import SAMPLE_ROWS
from solpred.tables.write import Sheet

TEXT = 'name,smiles,pred_logS\né one,CC#N,007\n"a,b",C[C@H](N)O,=1+1\nbad,C(,-2.5\n'
CELLS = [["é one", "CC#N", "007"], ["a,b", "C[C@H](N)O", "=1+1"], ["bad", "C(", "-2.5"]]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "csv.gz", "xlsx", "parquet", "sdf"])
def test_each_format_can_be_written_and_read_back(cli, tmp_path, suffix):
    (tmp_path / "in.csv").write_text(TEXT, "utf-8")
    expected = cli("predict in.csv").cells
    assert cli(f"predict in.csv -o out.{suffix}").code == 0
    again = cli(f"predict out.{suffix}").cells
    for column in ("name", "pred_logS", "pred_logS_input"):
        assert again[column].tolist() == expected[column].tolist()


def test_other_programs_read_the_output(cli, tmp_path):
    (tmp_path / "in.csv").write_text(TEXT, "utf-8")
    expected = cli("predict in.csv").table.pred_logS
    for suffix, reader in (
        ("jsonl", lambda p: pd.read_json(p, lines=True)),
        ("parquet", pd.read_parquet),
    ):
        cli(f"predict in.csv -o out.{suffix}")
        pd.testing.assert_series_equal(reader(f"out.{suffix}").pred_logS, expected)
    cli("predict in.csv -o out.sdf")
    molecules = list(Chem.SDMolSupplier("out.sdf"))
    assert [Chem.MolToSmiles(m) for m in molecules] == ["CC#N", "C[C@H](N)O", ""]
    assert float(molecules[1].GetProp("pred_logS")) == expected[1]
    cli("predict in.csv -o out.xlsx")
    cells = list(openpyxl.load_workbook("out.xlsx").active["C"])[1:]
    assert [(c.value, c.data_type) for c in cells] == [("007", "s"), ("=1+1", "s"), (-2.5, "n")]


def test_a_good_row_after_many_bad_ones_keeps_its_structure_in_sdf(cli, tmp_path):
    (tmp_path / "in.csv").write_text("smiles,id\n" + "CCO,a,b\n" * SAMPLE_ROWS + "CCCCO,good\n")
    assert cli("predict in.csv --brief -o out.sdf").code == 0
    assert Chem.MolToSmiles(Chem.SDMolSupplier("out.sdf")[SAMPLE_ROWS]) == "CCCCO"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("above", ["", "Series 4\r\n\r\n", "sep={}\r\n"])
def test_files_as_people_save_them(builtin, tmp_path, encoding, separator, above):
    text = io.StringIO()
    rows = [["Name", " SMILES ", "Batch"], CELLS[0], [], ["", "", ""], *CELLS[1:]]
    csv.writer(text, delimiter=separator).writerows([*row, ""] if row else row for row in rows)
    (tmp_path / "in.csv").write_bytes((above.format(separator) + text.getvalue()).encode(encoding))
    rows = builtin.predict(tmp_path / "in.csv")
    assert rows.iloc[:, :3].to_numpy().tolist() == CELLS
    assert rows.pred_logS.notna().tolist() == [True, True, False]


CELL = st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"), max_size=12)
STRUCTURE = st.sampled_from(["CCO", "c1ccccc1", "CC#N", "C(", ""]) | CELL


@given(rows=st.lists(st.tuples(STRUCTURE, CELL), min_size=1), separator=st.sampled_from(",;\t"))
def test_rows_out_equal_rows_in(linear_run, tmp_path, rows, separator):
    rows = [[str(number), *row] for number, row in enumerate(rows)]
    with open(tmp_path / "in.csv", "w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, delimiter=separator).writerows([["id", "smiles", "text"], *rows])
    out = solpred.load(linear_run).predict(tmp_path / "in.csv", encoding="utf-8")
    assert out.iloc[:, :3].to_numpy().tolist() == rows
    assert (out.pred_logS.notna() == (out.status == "ok")).all()


def test_an_accent_far_down_a_file_is_not_misread(builtin, tmp_path, monkeypatch):
    monkeypatch.setattr(read, "_HEAD_BYTES", 100)
    text = "smiles,name\n" + "CCO,plain\n" * 20 + "CCO,é\n"
    (tmp_path / "in.csv").write_text(text, "utf-8")
    assert builtin.predict(tmp_path / "in.csv").name[20] == "é"
    (tmp_path / "in.csv").write_text(text, "cp1252")
    with pytest.raises(solpred.SolpredError, match="--encoding"):
        builtin.predict(tmp_path / "in.csv")


def test_a_row_of_units_under_the_header_is_read(builtin, tmp_path):
    (tmp_path / "in.csv").write_text("smiles,solubility\n,log uM\nCCCCCCO,4\n")
    expected = builtin.predict("CCCCCCO").pred_logS[0] + 2
    assert builtin.evaluate(tmp_path / "in.csv").bias[0] == pytest.approx(expected)


def test_several_inputs_share_one_header(cli, tmp_path):
    (tmp_path / "a.csv").write_text("smiles,x\nCCO,1\n")
    (tmp_path / "b.smi.gz").write_bytes(gzip.compress(b"CCCO propanol\n"))
    rows = cli("predict a.csv CCN b.smi.gz --brief").cells
    expected = [["CCO", "1", ""], ["CCN", "", ""], ["CCCO", "", "propanol"]]
    assert rows[["smiles", "x", "name"]].to_numpy().tolist() == expected


def test_a_dataframe_keeps_its_index_and_types(builtin):
    frame = pd.DataFrame({"SMILES": ["CCO", None], "status": [1, 2]}, index=["b", "b"])
    rows = builtin.predict(frame, brief=True)
    assert list(rows) == ["SMILES", "status_input", "pred_logS", "status"]
    assert rows.status_input.to_dict() == {"b": 2}
    assert rows.status.tolist() == ["ok", "empty SMILES"]
    assert builtin.predict([]).empty


@pytest.mark.parametrize(
    ("cells", "separator", "value"),
    [
        (["1,234", "0,5"], ";", 1.234),
        (["1,234", "1,234.5"], ",", 1234),
        (["1.234", "2"], ",", 1.234),
        (["1 234,5"], ";", 1234.5),
        (["\u22121e-3"], ",", -0.001),
        (["nan"], ",", None),
        (["2.5-"], ",", -2.5),
        (["-2.5 ± 0.1"], ",", -2.5),
        (["\uff12.\uff15"], ",", 2.5),
        (["10³"], ",", None),
    ],
)
def test_numbers(cells, separator, value):
    assert NumberReader(cells, None, separator).read(cells[0]) == value


@pytest.mark.parametrize(("cell", "separator"), [("1,234", ","), ("1.234", ";"), ("(2.5)", ",")])
def test_a_number_with_two_readings_is_refused(cell, separator):
    with pytest.raises(AmbiguousNumberError):
        NumberReader([cell, "20"], None, separator).read(cell)


def test_limits_of_files(cli, tmp_path, monkeypatch):
    (tmp_path / "line.csv.gz").write_bytes(gzip.compress(b"C" * 30_000_000, 1))
    assert "over the limit" in cli("predict line.csv.gz").err
    cli("predict CCO -o book.xlsx")
    monkeypatch.setattr(excel, "MAX_UNPACKED_BYTES", 100)
    assert "over the limit" in cli("predict book.xlsx").err


def test_a_terminal_gets_a_table_that_fits():
    sheet = Sheet(["name", "long_header", "x"], [["a\x1b[2J", 1.23456, True], ["b", None, False]])
    assert list(display.lines(sheet, 80))[1].split() == ["a", "[2J", "1.235", "true"]
    narrow = list(display.lines(sheet, 15, ["long_header"]))
    assert narrow[0].split() == ["name", "x"]
    assert "long_header" in narrow[-1]
