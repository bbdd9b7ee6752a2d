"""Fill the HTML templates. Everything is escaped, and pictures are embedded as images."""

import base64
from typing import TYPE_CHECKING, Any

import jinja2
import numpy as np

from solpred.chem.parse import parse
from solpred.features.molecules import structure
from solpred.report.drawings import thumbnail
from solpred.tables.display import readable

if TYPE_CHECKING:
    from solpred.report.findings import Findings

CARDS = 8
LOW_SUPPORT = 5


def render(findings: "Findings") -> str:
    """Return the report of ``train`` or ``sweep``."""
    from solpred.report.plots import draw_plots

    return _fill(
        "report.html",
        f=findings,
        plots=draw_plots(findings),
        substructures=_substructures(findings),
        worst=_worst(findings),
        low_support=LOW_SUPPORT,
    )


def render_explanation(explanation: Any, picture: bytes, picture_method: str) -> str:
    """Return the page of ``explain``."""
    neighbours = [
        (thumbnail(parse(row[0], stereo=True)), *row) for row in explanation.neighbours.rows
    ]
    return _fill(
        "explain.html", e=explanation, picture=picture, method=picture_method, neighbours=neighbours
    )


def _fill(template: str, **values: object) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("solpred.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["readable"] = readable
    environment.filters["uri"] = lambda svg: (
        "data:image/svg+xml;base64," + base64.b64encode(svg).decode()
    )
    return environment.get_template(template).render(values)


def _substructures(findings: "Findings") -> dict[str, list[dict[str, object]]]:
    table, model = findings.coefficients, findings.best_linear()
    cards: dict[str, list[dict[str, object]]] = {}
    values = findings.alone
    if values is None and model:
        values = table.fits[model].coefficients
    if values is None:
        return cards
    for verb, sign in (("raise", 1), ("lower", -1)):
        leading = sorted(table.substructures, key=lambda feature: -sign * values[feature])[:CARDS]
        for feature in (feature for feature in leading if sign * values[feature] > 0):
            found = table.substructures[feature]
            mol = structure(found.example, findings.recipe)
            card = {
                "picture": thumbnail(mol, found.environment, sign > 0),
                "name": table.names[feature],
                "substructure": found,
                "coefficient": values[feature],
                "support": table.support[feature],
            }
            cards.setdefault(verb, []).append(card)
    return cards


def _worst(findings: "Findings") -> tuple[str, list[dict[str, object]]]:
    kind, (rows, predicted) = findings.predictions().popitem()
    cards = []
    for index in np.argsort(-np.abs(findings.y[rows] - predicted), kind="stable")[:CARDS]:
        smiles, row = findings.smiles[rows[index]], findings.rows[rows[index]]
        cards.append(
            {
                "picture": thumbnail(parse(smiles, stereo=True)) if smiles else b"",
                "title": row.title(findings.header) or smiles,
                "place": row.place,
                "measured": findings.y[rows[index]],
                "predicted": predicted[index],
            }
        )
    return kind, cards
