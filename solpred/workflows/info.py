"""``info``: what a model is, what it was trained on, and how it scored."""

from solpred.model.model import Model
from solpred.progress import counted


def info(model: Model) -> dict[str, object]:
    """Return the facts that apply to a model."""
    recipe, domain, prior = model.recipe, model.domain, model.prior
    molecular = bool(recipe.blocks)
    structures = len(domain.smiles) + (len(prior.domain.smiles) if prior else 0)
    held = "structures and measurements" if molecular else "columns and measurements"
    facts = {
        "predicts": "log S (mol/L)" if model.is_solubility else model.about.get("target"),
        **model.about,
        "features": ",".join(recipe.blocks) or "none",
        "radius": recipe.radius if molecular else None,
        "bits": recipe.bits if recipe.fingerprints and model.about.get("model") != "gp" else None,
        "columns": ",".join(recipe.columns) or None,
        "degree": recipe.degree if recipe.columns else None,
        "standardize": recipe.standardize if molecular else None,
        "strip_salts": recipe.strip_salts if molecular else None,
        "elements": " ".join(domain.elements) or None,
        "prior": prior and str(prior),
        "interval_rows": len(model.calibration.ratios) if model.calibration else 0,
        "sharing": f"the file holds the {held} of "
        + counted(structures or len(domain.measured), "training row"),
    }
    return {name: value for name, value in facts.items() if value is not None}
