import numpy as np
import pytest
from rdkit import Chem
from rdkit.Chem import Crippen, Descriptors, rdFingerprintGenerator
from sklearn.preprocessing import PolynomialFeatures

from solpred.errors import UsageError
from solpred.features import polynomial
from solpred.features.descriptors import NAMES
from solpred.features.molecules import Needs, Record, featurize
from solpred.features.recipe import Recipe
from solpred.features.substructures import name_bits
from solpred.regressors.design import side_by_side


def features(recipe, smiles):
    return featurize(recipe, Needs(), list(map(Record, smiles))).features


@pytest.mark.parametrize(("radius", "bits"), [(2, 2048), (3, 100), (0, 64)])
def test_fingerprints_equal_rdkit(small, radius, bits):
    recipe = Recipe(["morgan", "morgan-counts"], radius, bits, standardize=False)
    ours = side_by_side(recipe.sparse(features(recipe, small.smiles)), len(small), bits)
    generator = rdFingerprintGenerator.GetMorganGenerator(radius=radius, fpSize=bits)
    theirs = [
        [*generator.GetFingerprintAsNumPy(mol), *generator.GetCountFingerprintAsNumPy(mol)]
        for mol in map(Chem.MolFromSmiles, small.smiles)
    ]
    np.testing.assert_array_equal(ours.toarray(), theirs)


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("logp", Crippen.MolLogP),
        ("mr", Crippen.MolMR),
        ("weight", Descriptors.MolWt),
        ("tpsa", Descriptors.TPSA),
        ("heteroatoms", Descriptors.NumHeteroatoms),
        ("slogp_vsa2", Descriptors.SlogP_VSA2),
        ("smr_vsa10", Descriptors.SMR_VSA10),
        ("peoe_vsa1", Descriptors.PEOE_VSA1),
        ("nitro_groups", Descriptors.fr_nitro),
    ],
)
def test_descriptors_equal_rdkit(delaney, name, function):
    smiles = delaney.smiles[:400]
    ours = features(Recipe(["descriptors"], standardize=False), smiles).descriptors
    theirs = [function(Chem.MolFromSmiles(text)) for text in smiles]
    np.testing.assert_allclose(ours[:, NAMES.index(name)], theirs, rtol=1e-5, atol=1e-5)


def test_descriptors_are_finite_for_odd_molecules():
    odd = ["[He]", "[U]", "O", "[CH3]", "F[S](F)(F)(F)(F)F", "[Fe+2].[O-2]", "C[Sn](C)(C)C", "[Og]"]
    values = features(Recipe(["descriptors"]), odd).descriptors
    assert values.shape == (len(odd), len(set(NAMES)))
    assert np.isfinite(values).all()


@pytest.mark.parametrize("interaction_only", [False, True])
def test_polynomial_equals_scikit_learn(interaction_only):
    values = np.random.default_rng(0).normal(size=(5, 3))
    theirs = PolynomialFeatures(3, interaction_only=interaction_only, include_bias=False)
    terms = polynomial.terms(3, 3, interaction_only)
    np.testing.assert_allclose(polynomial.expand(values, terms), theirs.fit_transform(values))
    names = [polynomial.term_name(term, "abc").replace("*", " ") for term in terms]
    assert names == list(theirs.get_feature_names_out(list("abc")))


def test_a_huge_expansion_is_refused():
    with pytest.raises(UsageError, match="limit"):
        polynomial.terms(200, 20, False)


def test_each_bit_is_named_by_a_substructure_of_its_example(small):
    recipe, smiles = Recipe(["morgan"], bits=256, standardize=False), small.smiles.tolist()
    named = name_bits(recipe, features(recipe, smiles).environments, smiles)
    generator = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=256)
    assert any("shares its bit" in str(found) for found in named.values())
    for bit, found in named.items():
        mol = Chem.MolFromSmiles(found.example)
        assert generator.GetFingerprint(mol)[bit]
        assert mol.HasSubstructMatch(Chem.MolFromSmarts(found.text))
