import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdkit.Chem.Scaffolds.MurckoScaffold import MurckoScaffoldSmiles
from sklearn.model_selection import KFold, train_test_split

import solpred
from solpred.validation.splits import split_groups, split_rows

QUICK = {"features": "morgan", "bits": 64, "model": "ridge", "alpha": 1}


@given(rows=st.integers(20, 300), seed=st.integers(0, 99), size=st.floats(0.05, 0.6))
def test_rows_split_equals_scikit_learn(rows, seed, size):
    split = split_rows(rows, size, 5, seed)
    train, test = train_test_split(range(rows), test_size=size, random_state=seed)
    assert (split.train.tolist(), split.test.tolist()) == (train, test)
    assert [f.tolist() for f in split.folds] == [f.tolist() for _, f in KFold(5).split(train)]


@given(groups=st.lists(st.integers(0, 40), max_size=150), seed=st.integers(0, 99))
def test_a_group_is_in_one_fold_or_in_the_test_set(groups, seed):
    groups = np.array([*groups, *range(20)]).astype(str)
    split = split_groups(groups.tolist(), 0.25, 5, seed)
    parts = [split.test, *(held for _, held in split.rounds())]
    assert sorted(np.concatenate(parts)) == list(range(len(groups)))
    assert all(map(len, parts))
    assert sum(len(set(groups[part])) for part in parts) == len(set(groups))


def test_scaffold_split_follows_the_seed_and_spreads_acyclic_molecules(delaney):
    scaffolds = delaney.smiles.map(MurckoScaffoldSmiles)
    tests = []
    for seed in (0, 1):
        run = solpred.train(delaney, split="scaffold", seed=seed, no_standardize=True, **QUICK)
        test = run.predictions.split == "test"
        assert set(scaffolds[test]) & set(scaffolds[~test]) == {""}
        assert test.mean() == pytest.approx(0.25, abs=0.01)
        tests.append(test)
    assert (tests[0] != tests[1]).mean() > 0.1


def test_a_column_gives_the_sides_or_the_groups(small):
    sides = np.resize(["Train", "valid", "test "], len(small))
    run = solpred.train(small.assign(set=sides), split="column:set", **QUICK)
    assert ((run.predictions.split == "test") == (sides == "test ")).all()
    run = solpred.train(small.assign(lab=small.index % 10), split="column:lab", **QUICK)
    assert run.predictions.groupby("lab").split.nunique().max() == 1
    with pytest.raises(solpred.SolpredError, match="tset"):
        solpred.train(small.assign(set=["tset", *sides[1:]]), split="column:set", **QUICK)


def test_a_salt_stays_with_its_parent_and_keeps_its_own_value(small):
    salts = small.iloc[:40].assign(smiles=lambda t: t.smiles + ".Cl", logS=0.5)
    table = small.iloc[:40].merge(salts, how="outer")
    run = solpred.train(table, **QUICK)
    sides = run.predictions.groupby(run.predictions.smiles.str.removesuffix(".Cl")).split
    assert sides.nunique().max() == 1
    assert run.model.predict(small.smiles[0]).nearest_logS[0] == small.logS[0]
