"""The settings of ``train`` and ``sweep``: from flags, a TOML file or Python, checked alike."""

import difflib
import math
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from solpred.errors import UsageError

ModelName = Literal["ols", "ridge", "lasso", "elastic-net", "gp"]
Penalised = Literal["ridge", "lasso", "elastic-net"]
Block = Literal["morgan", "morgan-counts", "descriptors", "none"]
Grid = Annotated[
    tuple[Annotated[float, Meta(gt=0, le=1e30)], ...], Meta(min_length=1, max_length=1000)
]
Ratios = Annotated[
    tuple[Annotated[float, Meta(ge=0, le=1)], ...], Meta(min_length=1, max_length=50)
]

L1_RATIOS = (0.1, 0.5, 0.9)
TEST_SIZE = 0.25
_LISTS = ("features", "columns", "model", "alpha", "l1-ratio")


class Settings(
    msgspec.Struct, frozen=True, kw_only=True, rename="kebab", forbid_unknown_fields=True
):
    """Each field is the command-line option of that name; None means automatic."""

    smiles_column: str | None = None
    target_column: str | None = None
    units: str | None = None
    censored: Literal["limit", "drop"] = "limit"
    encoding: str | None = None
    decimal: Literal["point", "comma"] | None = None
    no_standardize: bool = False
    strip_salts: bool = False
    features: Annotated[tuple[Block, ...], Meta(min_length=1)] = ("morgan-counts", "descriptors")
    radius: Annotated[int, Meta(ge=0, le=8)] = 2
    bits: Annotated[int, Meta(ge=8, le=65_536)] = 2048
    columns: tuple[str, ...] = ()
    degree: Annotated[int, Meta(ge=1, le=20)] = 1
    interaction_only: bool = False
    no_scale: bool = False
    prior: str | None = None
    model: Annotated[tuple[ModelName, ...], Meta(min_length=1)] | None = None
    alpha: Grid | dict[Penalised, Grid] | None = None
    l1_ratio: Ratios | None = None
    loss: Literal["squared", "absolute"] = "squared"
    fix: dict[str, float] = {}
    select: Literal["min", "1se", "ebic"] = "min"
    split: str = "random"
    test_size: Annotated[float, Meta(ge=0, lt=1)] | None = None
    test_data: str | None = None
    folds: Annotated[int, Meta(ge=0, le=1000)] = 5
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0
    strict: bool = False
    no_report: bool = False
    jobs: Annotated[int, Meta(ge=1, le=1024)] | None = None

    def replace(self, **changes: object) -> "Settings":
        """Return a copy with some fields changed."""
        return msgspec.structs.replace(self, **changes)

    def grid(self, model: Any) -> tuple[float, ...] | None:
        """Return the alphas that were given for a model."""
        return self.alpha.get(model) if isinstance(self.alpha, dict) else self.alpha

    def to_toml(self) -> str:
        """Spell the settings as a config file. ``jobs`` changes no result, and is left out."""
        values = msgspec.to_builtins(self.replace(jobs=None))
        return msgspec.toml.encode({k: v for k, v in values.items() if v is not None}).decode()


def load_settings(
    config: "str | os.PathLike[str] | Settings | None", flags: Mapping[str, object]
) -> Settings:
    """Combine a config with flags, which win unless they are None. Names may have _ or -."""
    if isinstance(config, Settings):
        values = msgspec.to_builtins(config)
    else:
        values = {} if config is None else _read_toml(Path(config))
    given = {k.replace("_", "-"): v for k, v in flags.items() if v is not None}
    if "test-data" in given:
        values.pop("test-size", None)
    values = {key: _plain(key, value) for key, value in (values | given).items()}
    known = Settings.__struct_encode_fields__
    for key in values.keys() - known:
        close = "".join(f" Did you mean '{k}'?" for k in difflib.get_close_matches(key, known, 1))
        raise UsageError(f"Unknown setting '{key}'.{close}")
    try:
        return msgspec.convert(values, Settings, strict=False)
    except msgspec.ValidationError as error:
        reason, _, place = str(error).partition(" - at ")
        key = re.split(r"[\[`]", place.partition("$.")[2])[0]
        choices = re.findall(r"'([^']+)'", str(Settings.__annotations__[key.replace("-", "_")]))
        hint = f"Choose from {', '.join(choices)}" if "enum" in reason else reason
        raise UsageError(f"Bad value for '{key}': {values[key]!r:.200}. {hint}.") from None


def resolve(settings: Settings, *, sweep: bool) -> Settings:
    """Fill in the list of models, and refuse combinations that make no sense."""
    s = settings
    with_gp = not (sweep or s.fix or s.loss == "absolute")
    default = ["ols", "ridge", "lasso", *["gp"] * with_gp]
    models = tuple(dict.fromkeys(s.model or default))
    penalised = set(models) - {"ols", "gp"}
    expands = s.degree > 1 or s.interaction_only
    refusals = {
        "sweep tabulates alpha, and gp has none; use train.": sweep and "gp" in models,
        "gp has no coefficients to --fix.": "gp" in models and s.fix,
        "gp has no --loss absolute; it down-weights outliers by itself.": (
            "gp" in models and s.loss == "absolute"
        ),
        "--alpha needs ridge, lasso or elastic-net.": isinstance(s.alpha, tuple) and not penalised,
        "--l1-ratio needs --model elastic-net.": s.l1_ratio and "elastic-net" not in models,
        f"--select {s.select} needs ridge, lasso or elastic-net.": s.select != "min"
        and not penalised,
        "--select 1se needs cross-validation, which --folds 0 turns off.": (
            s.select == "1se" and not s.folds
        ),
        "--folds is 0, for no cross-validation, or at least 2.": s.folds == 1,
        "--features none cannot stand beside other features.": (
            "none" in s.features and len(set(s.features)) > 1
        ),
        "--features none needs --columns.": "none" in s.features and not s.columns,
        "--prior, --strip-salts and --split scaffold need molecules, unlike --features none.": (
            "none" in s.features and (s.prior or s.strip_salts or s.split == "scaffold")
        ),
        "--degree, --interaction-only and --no-scale need --columns.": (
            (expands or s.no_scale) and not s.columns
        ),
        "--interaction-only needs --degree 2 or more.": s.interaction_only and s.degree == 1,
        "--columns names a column twice.": len(set(s.columns)) < len(s.columns),
        "--fix takes finite values.": not all(map(math.isfinite, s.fix.values())),
        "--test-size and --test-data exclude each other.": s.test_data and s.test_size,
        f"Bad value for 'split': '{s.split}'. Choose from random, scaffold, rows, column:NAME.": (
            not re.fullmatch("random|scaffold|rows|column:.+", s.split)
        ),
    }
    for reason, applies in refusals.items():
        if applies:
            raise UsageError(reason)
    return s.replace(
        model=models,
        features=tuple(dict.fromkeys(s.features)),
        l1_ratio=s.l1_ratio or (L1_RATIOS if "elastic-net" in models else None),
        test_size=TEST_SIZE if s.test_size is None and not s.test_data else s.test_size,
    )


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        table = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise UsageError(f"Cannot read the config {path}: {reason}") from None
    values = {key.replace("_", "-"): value for key, value in table.items()}
    for key in ("test-data", "prior"):
        if isinstance(values.get(key), str) and values[key] != "builtin":
            values[key] = path.parent / values[key]
    return values


def _plain(key: str, value: Any) -> Any:
    """Accept a list as people write it: with commas, as an array, or as its only item."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, dict):
        return {name: _plain(key, item) for name, item in value.items()}
    if hasattr(value, "tolist"):
        value = value.tolist()
    if key not in _LISTS or value is None:
        return value
    if isinstance(value, str):
        return [item.strip() for item in value.split(",")]
    return [_plain("", item) for item in value] if isinstance(value, list | tuple) else [value]
