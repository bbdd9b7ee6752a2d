"""Time solpred beside its peers. Usage: speed.py REFERENCE_DATA_FOLDER PEERS_VIRTUALENV"""

import sys
import tempfile
from functools import partial
from pathlib import Path

from measure import SOLPRED, Cost, library_csv, measure, race

HERE = Path(__file__).resolve().parent
LINEAR = HERE.parent / "configs/morgan-linear.toml"
TARGET = "measured log(solubility:mol/L)"


def report(work: str, ours: Cost, peer: str, theirs: Cost) -> None:
    ratio = theirs.seconds / ours.seconds
    print(f"| {work} | {ours} | {peer} | {theirs} | {ratio:.2f} |", flush=True)


def main(data: Path, peers: Path, folder: Path) -> None:
    run = partial(measure, cwd=folder)
    ours = partial(run, SOLPRED, repeat=3)
    in_turn, plain = partial(race, cwd=folder, repeat=5), (sys.executable, HERE / "plain.py")
    chemprop = partial(run, peers / "bin/chemprop")
    delaney, tdc = data / "delaney_1144.csv", data / "tdc_train.csv"
    one, some, many = (library_csv(data, count, folder) for count in (1, 5_000, 50_000))
    out = ("-o", "out.csv", "--force")
    chemprop("--help")  # neither side pays for a cold disk
    print("| work | solpred | peer | its cost | times faster |\n|---|---|---|---|---|")

    for path, smiles, target in ((delaney, "SMILES", TARGET), (tdc, "Drug", "Y")):
        report(
            f"train on {path.name}",
            ours("train", path, "-o", "run", "--force"),
            "chemprop train",
            chemprop("train", "-i", path, "-s", smiles, "--target-columns", target, "-o", smiles),
        )
    sweep = (SOLPRED, "sweep", delaney, "--config", LINEAR)
    cost, theirs = in_turn(sweep, (*plain, "sweep", delaney))
    report("sweep, morgan-linear", cost, "scikit-learn loop", theirs)

    peer = (peers / "bin/chemprop", "predict", "--model-paths", "SMILES", *out[:2], "-i")
    for path, name, repeat in ((many, "50,000", 1), (one, "one", 5)):
        cost, theirs = in_turn((SOLPRED, "predict", path, *out), (*peer, path), repeat=repeat)
        report(f"predict {name}", cost, "chemprop predict", theirs)
    theirs = run(peers / "bin/admet_predict", "--data_path", some, "--save_path", "out.csv")
    report("predict 5,000", ours("predict", some, *out), "admet_predict", theirs)

    run(*plain, "fit", delaney, "ridge.joblib")
    linear = (SOLPRED, "train", delaney, "--features", "morgan", "--model", "ridge")
    run(*linear, "-o", "standardising")
    run(*linear, "-o", "as-drawn", "--no-standardize")
    brief = (SOLPRED, "predict", many, "--brief", *out, "-m")
    script, floor, *costs = in_turn(
        (*plain, "predict", many, "ridge.joblib", "out.csv"),
        (*plain, "floor", many),
        (*brief, "standardising"),
        (*brief, "as-drawn"),
    )
    for name, cost in zip(("standardising", "--no-standardize"), costs, strict=True):
        report(f"predict --brief 50,000, linear, {name}", cost, "plain script", script)
        report("the same", cost, "RDKit floor", floor)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), Path(scratch))
