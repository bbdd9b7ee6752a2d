import json
import os
import pickle

import joblib
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import solpred
from solpred.features import molecules
from solpred.model import container
from solpred.model.storage import BUILTIN

SMILES = ["CCO", "c1ccccc1Cl", "CC(=O)Nc1ccc(O)cc1"]


@pytest.fixture(scope="module")
def saved(root):
    return root / "tests/models/format1-gp.joblib"


@pytest.mark.parametrize("name", ["format1-gp", "format1-linear-prior"])
def test_released_formats_open_whole(root, name):
    expected = pd.read_csv(root / f"tests/models/{name}.csv").fillna({"note": ""})
    model = solpred.load(root / f"tests/models/{name}.joblib")
    predicted = model.predict(expected[["smiles", "mp"]])
    pd.testing.assert_frame_equal(predicted, expected, check_dtype=False, rtol=1e-3, atol=1e-3)
    assert model.info()["rows"] == 30


def test_a_saved_model_predicts_as_it_did(small, tmp_path):
    model = solpred.train(small, model="gp").model
    model.save(tmp_path / "m.joblib")
    assert solpred.load(tmp_path / "m.joblib").predict(SMILES).equals(model.predict(SMILES))


def test_joblib_opens_it_as_a_flat_dictionary(gp_run):
    content = joblib.load(gp_run / "model.joblib")
    assert {type(value) for value in content.values()} == {int, str, bytes}
    assert json.loads(content["json"])["model"]["about"]["rows"] == 160


def test_the_builtin_model_is_small():
    assert BUILTIN.stat().st_size < 10_000_000


@given(place=st.floats(0, 1, exclude_max=True), flip=st.integers(1, 255), early=st.booleans())
def test_any_changed_byte_is_refused_or_harmless(saved, tmp_path, place, flip, early):
    data = bytearray(saved.read_bytes())
    data[int(place * (130 if early else len(data)))] ^= flip
    (tmp_path / "m").write_bytes(data)
    try:
        model = solpred.load(tmp_path / "m")
    except solpred.SolpredError:
        return
    assert model.predict(SMILES).equals(solpred.load(saved).predict(SMILES))


class Payload:
    def __reduce__(self):
        return os.mkdir, ("ran",)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data[:-200], "damaged"),
        (lambda data: data + b"x", "damaged"),
        (lambda data: b"", "not a solpred model"),
        (lambda data: b"smiles,logS\n", "not a solpred model"),
        (lambda data: pickle.dumps(Payload()), "not a solpred model"),
        (
            lambda data: pickle.dumps({"solpred_format": 1, "x": Payload()}, 3),
            "solpred model|damaged",
        ),
        (lambda data: b"\x80\x03Nr\xff\xff\xff\x0f.", "not a solpred model"),
        (lambda data: b"\x80\x03" + b"(" * 10**6, "not a solpred model"),
        (lambda data: data.replace(b"formatK\x01", b"formatK\x02"), "newer"),
        (lambda data: container.pack({"json": "[" * 10**5}), "not a valid"),
    ],
)
def test_bad_files_are_refused_and_run_nothing(saved, tmp_path, monkeypatch, change, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m").write_bytes(change(saved.read_bytes()))
    with pytest.raises(solpred.SolpredError, match=message):
        solpred.load("m")
    assert not os.path.exists("ran")


def test_changed_descriptors_are_noticed(saved, monkeypatch):
    describe = molecules.describe
    monkeypatch.setattr(molecules, "describe", lambda *a: [0.0, *describe(*a)[1:]])
    with pytest.raises(solpred.SolpredError, match="Install rdkit=="):
        solpred.load(saved)
