"""Print the accuracy table of docs/accuracy.md. Usage: accuracy.py REFERENCE_DATA_FOLDER"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

import solpred
from solpred.features.molecules import Needs, Record, featurize
from solpred.features.recipe import Recipe

ROOT = Path(__file__).parents[1]


def report(work: str, figure: str) -> None:
    print(f"| {work} | {figure} |", flush=True)


def held_out(name: str, train: Path, **options: object) -> None:
    """Train with default settings; report the errors and the coverage on the test rows."""
    run = solpred.train(train, **options)
    best = run.scores[run.scores.selected].iloc[0]
    report(f"{name}: test RMSE / MAE ({best.model})", f"{best.test_rmse:.3f} / {best.test_mae:.3f}")
    rows = run.predictions[run.predictions.split == "test"]
    covered = rows.measured_logS.between(rows.pred_logS_low, rows.pred_logS_high)
    third = pd.qcut(rows.nearest_similarity.rank(method="first"), 3)
    thirds = " / ".join(f"{share:.1%}" for share in covered.groupby(third, observed=True).mean())
    report(f"{name}: coverage (by third, far to near)", f"{covered.mean():.1%} ({thirds})")


def families(smiles: pd.Series) -> list[str | None]:
    """Return a key that a compound shares with its salts and stereoisomers."""
    needs = Needs(traits=True, identity=True)
    batch = featurize(Recipe(["morgan"]), needs, list(map(Record, smiles)))
    found = iter(batch.traits)
    return [next(found).family if status == "ok" else None for status in batch.status]


def challenge(data: Path) -> None:
    sets = {name: pd.read_csv(data / f"challenge2_{name}.csv") for name in ("tight", "loose")}
    banned = {key for table in sets.values() for key in families(table.SMILES)}
    aqsoldb = pd.read_csv(ROOT / "data/aqsoldb.csv")
    kept = aqsoldb[[key not in banned for key in families(aqsoldb.smiles)]]
    model = solpred.train(kept, config=ROOT / "configs/builtin.toml").model
    for name, table in sets.items():
        scores = model.evaluate(table, target_column="log S0").iloc[0]
        work = f"Challenge 2 {name}, {len(aqsoldb) - len(kept)} rows left out: RMSE (bias)"
        report(work, f"{scores.rmse:.3f} ({scores.bias:+.2f})")


def biogen(data: Path) -> None:
    table = pd.read_csv(data / "biogen.csv")
    scores = solpred.load().evaluate(table).iloc[0]
    report("built-in model on Biogen: RMSE (bias)", f"{scores.rmse:.3f} ({scores.bias:+.2f})")
    report("built-in model on Biogen: coverage", f"{scores.coverage:.1%}")
    errors = []
    for seed in range(10):
        rows = table.sample(50, random_state=seed)
        runs = (solpred.train(rows, test_size=0, prior=prior) for prior in (None, "builtin"))
        errors.append([run.model.evaluate(table.drop(rows.index)).rmse[0] for run in runs])
    alone, helped = np.mean(errors, axis=0)
    figure = f"{alone:.3f} / {helped:.3f} ({1 - helped / alone:.1%} lower)"
    report("50 Biogen rows, mean of 10 draws: RMSE without / with the prior", figure)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    report("work", "figure")
    report("---", "---")
    held_out("Delaney", folder / "delaney_1144.csv", split="rows")
    held_out("TDC", folder / "tdc_train.csv", test_data=folder / "tdc_test.csv")
    held_out("Ulrich", folder / "ulrich_train.csv", test_data=folder / "ulrich_test.csv")
    challenge(folder)
    biogen(folder)
