"""Memory and time as inputs grow, and the smaller jobs. Usage: scale.py REFERENCE_DATA [PART...]"""

import gzip
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from measure import SOLPRED, Cost, library, library_csv, measure

import solpred

DELANEY = Path(__file__).resolve().parents[1] / "data/delaney.csv"


def report(work: str, small: Cost, large: Cost) -> None:
    ratios = f"{large.seconds / small.seconds:.1f} | {large.megabytes / small.megabytes:.2f}"
    print(f"| {work} | {small} | {large} | {ratios} |", flush=True)


def formats(data: Path, folder: Path) -> None:
    """Predict with the built-in model, from and to each format."""
    run = partial(measure, SOLPRED, "predict", "--force", cwd=folder)
    for suffix in ("csv", "smi.gz", "sdf", "parquet", "xlsx"):
        costs = []
        for count in (5_000, 50_000):
            plain, source = library_csv(data, count, folder), folder / f"in.{suffix}"
            if suffix == "smi.gz":
                source.write_bytes(gzip.compress(plain.read_bytes()))
            else:
                run(plain, "--brief", "-o", source)
            costs.append(run(source, "-o", f"out.{suffix.replace('smi.gz', 'jsonl')}"))
        report(f"predict 5,000 and 50,000, {suffix.replace('gz', 'gz to jsonl')}", *costs)
    costs = [run(library_csv(data, n, folder), "-o", "out.csv") for n in (20_000, 200_000)]
    report("predict 20,000 and 200,000, csv", *costs)


def training(data: Path, folder: Path) -> None:
    """Train with defaults on made-up labels: the built-in model's predictions plus noise."""
    table = pd.DataFrame({"smiles": library(data, 100_000)})
    noise = np.random.default_rng(0).normal(0, 0.5, len(table))
    table["logS"] = solpred.load().predict(table, brief=True).pred_logS + noise
    for count in (10_000, 100_000):
        table[:count].to_csv(folder / f"{count}.csv", index=False)
    for command in ("train", "evaluate"):
        costs = [measure(SOLPRED, command, f"{n}.csv", cwd=folder) for n in (10_000, 100_000)]
        report(f"{command} 10,000 and 100,000", *costs)
    size = (folder / "runs/100000/report.html").stat().st_size
    print(f"| report.html for 100,000 rows | | {size / 1e6:.1f} MB on disk | | |")


def others(data: Path, folder: Path) -> None:
    run = partial(measure, SOLPRED, cwd=folder, repeat=3)
    report("--help and info", run("--help"), run("info"))
    explain = ("explain", "--force", "-o", "why.html")
    costs = run(*explain, "CC(=O)Oc1ccccc1C(=O)O"), run(*explain, "N" + "C(CO)C(=O)N" * 100)
    report("explain aspirin and a 100-residue peptide", *costs)
    train = partial(run, "train", DELANEY)
    report("train on Delaney without and with the report", train("--no-report"), train())
    costs = train("--model", "ols,ridge,lasso"), train("--loss", "absolute", repeat=1)
    report("linear models on Delaney, squared and absolute loss", *costs)

    def api(count: int, code: str) -> Cost:
        read = f"smiles = open({str(library_csv(data, count, folder))!r}).read().split()[1:]"
        script = f"import solpred\nmodel = solpred.load()\n{read}\n{code}"
        return measure(sys.executable, "-c", script, cwd=folder)

    at_once, loop = "model.predict(smiles)", "for one in smiles: model.predict(one)"
    report("Python, 1,000 at once and in a loop", api(1000, at_once), api(1000, loop))
    report("Python, 100,000 and 1,000,000 at once", api(10**5, at_once), api(10**6, at_once))


if __name__ == "__main__":
    print("| work | first | second | time ratio | memory ratio |\n|---|---|---|---|---|")
    for part in (formats, training, others):
        if part.__name__ in sys.argv[2:] or len(sys.argv) == 2:
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(sys.argv[1]).resolve(), Path(scratch))
