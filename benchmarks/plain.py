"""What a chemist would write with RDKit and scikit-learn, and the floor that RDKit alone sets.

Usage: plain.py sweep CSV | fit CSV MODEL | predict CSV MODEL OUTPUT | floor CSV
"""

import csv
import sys
from multiprocessing import Pool

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdFingerprintGenerator

GENERATOR = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=2048)


def fingerprints(smiles):
    return np.array([GENERATOR.GetFingerprintAsNumPy(Chem.MolFromSmiles(s)) for s in smiles])


def delaney(path):
    import pandas as pd

    table = pd.read_csv(path)
    return fingerprints(table.SMILES).astype(float), table["measured log(solubility:mol/L)"]


def sweep(path):
    from sklearn.linear_model import Lasso, LinearRegression, Ridge
    from sklearn.model_selection import train_test_split

    x_train, x_test, y_train, y_test = train_test_split(*delaney(path), random_state=0)
    models = [
        LinearRegression(),
        *(Ridge(alpha) for alpha in (1e-4, 1e-3, 0.1, 1, 5, 10, 50, 100)),
        *(Lasso(alpha, max_iter=100_000) for alpha in (1e-5, 1e-4, 1e-3, 0.005, 0.01, 0.1, 1)),
    ]
    for model in models:
        model.fit(x_train, y_train)
        print(model, model.score(x_train, y_train), model.score(x_test, y_test))


def fit(path, model):
    import joblib
    from sklearn.linear_model import Ridge

    joblib.dump(Ridge(10).fit(*delaney(path)), model)


def predict(path, model, output):
    import joblib
    import pandas as pd

    table = pd.read_csv(path)
    table["pred_logS"] = joblib.load(model).predict(fingerprints(table.smiles))
    table.to_csv(output, index=False)


def bits_only(smiles):
    GENERATOR.GetFingerprint(Chem.MolFromSmiles(smiles))


def floor(path):
    with open(path) as stream, Pool() as pool:
        pool.map(bits_only, [row["smiles"] for row in csv.DictReader(stream)], 250)


if __name__ == "__main__":
    {"sweep": sweep, "fit": fit, "predict": predict, "floor": floor}[sys.argv[1]](*sys.argv[2:])
