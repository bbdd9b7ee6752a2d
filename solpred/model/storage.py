"""Save and load a `Model`. The classes and field names below are part of the file format."""

import dataclasses
import json
import os
from pathlib import Path
from typing import Any

import numpy as np
from rdkit import rdBase

from solpred.arrays import Array
from solpred.errors import SolpredError, UsageError
from solpred.features.molecules import Needs, Record
from solpred.features.recipe import Recipe
from solpred.model import container
from solpred.model.domain import Domain, Neighbourhood
from solpred.model.intervals import Calibration
from solpred.model.model import Model
from solpred.regressors.kernel import GaussianProcess, Scaler
from solpred.regressors.linear import Linear
from solpred.regressors.minmax import MinMaxIndex

FILE_NAME = "model.joblib"
BUILTIN = Path(__file__).with_name("builtin.joblib")

_PARTS = Model, Recipe, Linear, GaussianProcess, Scaler, Domain, Neighbourhood, MinMaxIndex
_CLASSES: dict[str, Any] = {part.__name__: part for part in (*_PARTS, Calibration)}
_PROBES = (
    "CC(=O)Oc1ccccc1C(=O)O",
    "CN1CCN(CC1)c1nc2cc(Cl)c(cc2[nH]1)S(=O)(=O)NC(=O)CC#N",
    "O=[N+]([O-])c1ccc(OP(=S)(OC)OCC(F)(F)F)c(Br)c1",
    "OC1CCC(N)C=C1c1ccsc1C(=O)[O-].[Na+]",
)


def model_path(source: str | os.PathLike[str] | None) -> Path:
    """Return the file that a model file, a run folder, ``builtin`` or None stands for."""
    if source is None or source == "builtin":
        return BUILTIN
    return Path(source, FILE_NAME) if os.path.isdir(source) else Path(source)


def to_bytes(model: Model) -> bytes:
    """Return the contents of a model's file."""
    arrays: dict[str, bytes] = {}

    def encode(value: Any) -> dict[str, Any]:
        if isinstance(value, np.ndarray):
            little, key = value.astype(value.dtype.newbyteorder("<")), f"array_{len(arrays)}"
            arrays[key] = little.tobytes()
            return {"$array": key, "dtype": little.dtype.str, "shape": little.shape}
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return {"$class": type(value).__name__, **fields}

    content = {"model": model, "rdkit": rdBase.rdkitVersion, "probes": _PROBES}
    text = json.dumps(content | {"probed": _probe(model, _PROBES)}, default=encode)
    return container.pack({"json": text, **arrays})


def load_model(source: str | os.PathLike[str] | None) -> Model:
    """Read a model, and check that this RDKit gives the features that it was trained on."""
    path = model_path(source)
    if not path.is_file():
        raise UsageError(f"There is no model file {path}.")
    if path.stat().st_size > container.MAX_BYTES:
        raise SolpredError(f"{path} is over the limit of {container.MAX_BYTES // 10**9} GB.")
    entries: Any = container.unpack(path.read_bytes(), str(path))

    def decode(value: dict[str, Any]) -> Any:
        if "$array" in value:
            return np.frombuffer(entries[value["$array"]], value["dtype"]).reshape(value["shape"])
        return _CLASSES[value.pop("$class")](**value) if "$class" in value else value

    try:
        content = json.loads(entries["json"], object_hook=decode)
        model, rdkit = content["model"], content["rdkit"]
        now, then = _probe(model, content["probes"]), content["probed"]
    except Exception as error:  # the checksum shows accidents; anyone can write a valid one
        raise SolpredError(f"{path} is not a valid solpred model.") from error
    if np.shape(now) != np.shape(then) or not np.allclose(now, then, 1e-5, 1e-5):
        raise SolpredError(
            f"{path} was trained with RDKit {rdkit}, and RDKit {rdBase.rdkitVersion} computes its "
            f"features differently. Install rdkit=={rdkit}, or train it again."
        )
    return model


def _probe(model: Model, smiles: Any) -> Array:
    values = [0.0] * len(model.recipe.columns)
    _, features, traits = model.featurize(
        [Record(text, values) for text in smiles], Needs(traits=True)
    )
    model.assess(features, traits, 0.5)  # parts that do not fit together fail here, and not later
    keys = features.environments.keys
    return np.concatenate([features.descriptors.ravel(), keys >> 16, keys & 0xFFFF])
