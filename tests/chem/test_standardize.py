import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdkit import Chem

from solpred.chem.parse import parse
from solpred.chem.salts import flat_smiles
from solpred.chem.standardize import standardize
from solpred.errors import RowError

SAME = [
    "Oc1ccccn1 O=c1cccc[nH]1",
    "Oc1ccncc1 O=c1cc[nH]cc1",
    "Oc1ccnc(O)n1 O=c1cc[nH]c(=O)[nH]1 Oc1cc[nH]c(=O)n1",
    "Oc1ncnc2[nH]cnc12 O=c1[nH]cnc2nc[nH]c12 O=c1nc[nH]c2[nH]cnc12",
    "Oc1cc(O)nc(O)n1 O=C1CC(=O)NC(=O)N1",
    "Sc1ccccn1 S=c1cccc[nH]1",
    "CC(O)=Nc1ccccc1 CC(=O)Nc1ccccc1",
    "CC(O)=N CC(N)=O",
    "C=C(O)c1ccccc1 CC(=O)c1ccccc1",
    "CC(O)=CC(C)=O CC(=O)CC(C)=O",
    "Cc1cc[nH]n1 Cc1ccn[nH]1",
    "Cc1nn[nH]n1 Cc1nnn[nH]1",
    "Cc1nc[nH]n1 Cc1ncn[nH]1 Cc1nnc[nH]1",
    "Clc1ccc2[nH]cnc2c1 Clc1ccc2nc[nH]c2c1",
    "Cc1cc(O)n(-c2ccccc2)n1 CC1=NN(c2ccccc2)C(=O)C1 Cc1cc(=O)n(-c2ccccc2)[nH]1",
    "CN=C(N)N CNC(N)=N",
    "N=c1cccc[nH]1 Nc1ccccn1",
    "c1ccccc1N(=O)=O c1ccccc1[N+](=O)[O-]",
    "CC(=O)O[Na] CC(=O)[O-].[Na+] CC(=O)O.[Na+]",
    "CN.Cl C[NH3+].[Cl-] CN.[H+].[Cl-]",
    "CCO [2H]OCC [CH3:1][CH2:2]O [H]C([H])([H])CO",
]


def standard(smiles):
    return flat_smiles(standardize(parse(smiles), smiles))


@pytest.mark.parametrize("drawings", SAME)
def test_drawings_of_one_compound_agree(drawings):
    assert len(set(map(standard, drawings.split()))) == 1


@pytest.mark.parametrize("smiles", ["Oc1ccccc1", "CC(=O)O", "Oc1cccnc1", "C[N+](C)(C)C.[Cl-]"])
def test_ordinary_structures_are_left_alone(smiles):
    assert standard(smiles) == Chem.CanonSmiles(smiles)


@pytest.fixture(scope="module")
def structures(root):
    return pd.read_csv(root / "data/aqsoldb.csv").smiles[:4000].tolist()


@given(row=st.integers(0, 3999), seed=st.integers(1, 2**30), kekule=st.booleans(), hs=st.booleans())
def test_random_spellings_give_one_prediction(builtin, structures, row, seed, kekule, hs):
    mol = Chem.MolFromSmiles(structures[row])
    mol = Chem.AddHs(mol) if hs else mol
    if kekule:
        Chem.Kekulize(mol, clearAromaticFlags=True)
    spellings = [structures[row], *Chem.MolToRandomSmilesVect(mol, 3, seed)]
    predicted = builtin.predict(spellings).drop(columns="smiles")
    assert len(predicted.drop_duplicates()) == 1


@pytest.mark.parametrize("text", ["CC O", "CC\nO", "CCé", "", " ", "C*", "CC |Sg:n:0:n:ht|"])
def test_text_that_rdkit_misreads_is_refused(text):
    with pytest.raises(RowError):
        parse(text)


def test_a_long_peptide_is_predicted_and_flagged(builtin):
    peptide = Chem.MolToSmiles(Chem.MolFromSequence("ACDEFGHIKLMNPQRSTVWY" * 5))
    row = builtin.predict(peptide).iloc[0]
    assert row.status == "ok"
    assert not row.in_domain
