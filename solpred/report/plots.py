"""The report's plots, as SVG."""

import io
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullLocator

from solpred.arrays import Array
from solpred.report.findings import Findings
from solpred.validation.search import Curve

MAX_POINTS = 1_500
_BLUE, _ORANGE, _GREY = "#0072b2", "#d55e00", "#8a949e"
_COLOURS = (_BLUE, _ORANGE, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333")
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "solpred",
    "text.parse_math": False,  # headers may hold dollar signs
    "font.size": 10,
    "font.sans-serif": ["DejaVu Sans", "Arial"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titley": 1.02,
    "axes.titlesize": 11,
    "legend.frameon": False,
    "legend.fontsize": 9,
}


class Plot(NamedTuple):
    """A picture, and the name of the file that it is saved as."""

    name: str
    svg: bytes


def draw_plots(findings: Findings) -> dict[str, list[Plot]]:
    """Return the plots of each section that has any."""
    curves = [curve for curve in findings.curves if len(curve.path.alphas) > 1]
    # Of an elastic net's curves, those that a rule chose.
    curves = [curve for curve in curves if curve.marks]
    # Text stays text, so a glyph that matplotlib lacks is the browser's to find.
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings(action="ignore"):
        return {
            "fit": list(_fit_plots(findings)),
            "alpha": [plot for curve in curves for plot in _alpha_plots(findings, curve)],
            "coefficients": [_path_plot(findings, c) for c in curves] + list(_bars(findings)),
        }


def _axes(title: str, x: str, y: str, left: float = 0.14, right: float = 0.97) -> Any:
    axes = Figure(figsize=(5.4, 4.1)).add_axes((left, 0.13, right - left, 0.78))
    axes.set(title=title, xlabel=x[:60], ylabel=y[:50])
    axes.locator_params(nbins=6)
    return axes


def _alpha_axes(curve: Curve, title: str, y: str, right: float = 0.97) -> Any:
    model, ratio = curve.penalty
    name = f"{model} (l1 ratio {ratio:g})" if model == "elastic-net" else model
    axes = _axes(f"{name}: {title}", "alpha", y, right=right)
    axes.set_xscale("log")
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.get_major_locator().set_params(
        numticks=6, subs=(1, 3) if _decades(curve) < 2 else (1,)
    )
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    return axes


def _decades(curve: Curve) -> float:
    return np.ptp(np.log10(curve.path.alphas))


def _finish(axes: Any, name: str) -> Plot:
    stream = io.BytesIO()
    axes.figure.savefig(
        stream, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type"))
    )
    return Plot(name, stream.getvalue())


def _scatter(axes: Any, x: Array, y: Array, label: str, colour: str) -> None:
    stride = -(-len(x) // MAX_POINTS)
    label += f" ({len(x):,} rows" + (f", 1 in {stride} shown)" if stride > 1 else ")")
    size = 5 if len(x) < 100 else 3
    axes.plot(x[::stride], y[::stride], "o", ms=size, mew=0, alpha=0.6, color=colour, label=label)


def _fit_plots(findings: Findings) -> Iterator[Plot]:
    y, target, name = findings.y, findings.target, findings.winner.name
    sets = findings.predictions()
    colours = (_GREY, _BLUE)[-len(sets) :]
    parity = _axes(
        f"{name}: measured against predicted", f"predicted {target}", f"measured {target}"
    )
    residuals = _axes(f"{name}: residuals", f"predicted {target}", "measured - predicted")
    for (label, (rows, predicted)), colour in zip(sets.items(), colours, strict=True):
        _scatter(parity, predicted, y[rows], label, colour)
        _scatter(residuals, predicted, y[rows] - predicted, label, colour)
    parity.plot([y.min(), y.max()], [y.min(), y.max()], color="black", lw=0.8)
    parity.legend(loc="upper left", markerscale=1.5)
    residuals.axhline(0, color="black", lw=0.8)
    yield _finish(parity, "measured-predicted")
    yield _finish(residuals, "residuals")
    if findings.one_column:
        x, grid, lines = findings.one_column
        axes = _axes("Fitted curves", findings.recipe.columns[0], target)
        for label, rows, colour in (
            ("training", findings.split.train, "black"),
            ("test", findings.split.test, _GREY),
        ):
            if len(rows):
                _scatter(axes, x[rows], y[rows], label, colour)
        for (label, line), colour in zip(lines.items(), _COLOURS, strict=False):
            axes.plot(grid, line, color=colour, label=label)
        axes.set_ylim(y.min() - 0.3 * np.ptp(y), y.max() + 0.3 * np.ptp(y))
        axes.legend()
        yield _finish(axes, "fitted-curves")


def _alpha_plots(findings: Findings, curve: Curve) -> Iterator[Plot]:
    alphas, scores, model = curve.path.alphas, curve.scores, curve.penalty.model
    axes = _alpha_axes(curve, "train and test score", "R²")
    axes.plot(alphas, scores["train_r2"], ".-", color=_GREY, label="train")
    if len(findings.split.test):
        axes.plot(alphas, scores["test_r2"], ".-", color=_BLUE, label="test")
    axes.set_ylim(max(axes.get_ylim()[0], -0.25), min(axes.get_ylim()[1], 1.02))
    axes.legend(loc="lower left")
    yield _finish(axes, f"{model}-scores")
    if findings.split.folds:
        axes = _alpha_axes(curve, "cross-validation", "RMSE, with its standard error")
        axes.errorbar(
            alphas, scores["cv_rmse"], scores["cv_se"], fmt=".-", color=_BLUE, elinewidth=0.8
        )
        for rule, text, style in (("min", "minimum", "--"), ("1se", "one standard error", ":")):
            if rule in curve.marks:
                alpha = alphas[curve.marks[rule]]
                axes.axvline(alpha, color=_ORANGE, ls=style, label=f"{text}: {alpha:.3g}")
        axes.legend(loc="upper center", frameon=True, edgecolor="none")
        yield _finish(axes, f"{model}-cross-validation")


def _path_plot(findings: Findings, curve: Curve) -> Plot:
    table, alphas = findings.coefficients, curve.path.alphas
    effects = curve.path.coefficients * table.deviation[:, None]
    chosen = next(iter(curve.marks.values()))
    order = np.argsort(-np.abs(effects[:, : max(chosen, 1) + 1]).sum(axis=1), kind="stable")
    order = order[effects[order].any(axis=1)]
    axes = _alpha_axes(curve, "coefficient paths", "coefficient × feature's SD", right=0.66)
    if len(rest := order[len(_COLOURS) : 60]):
        gaps = np.pad(effects[rest], ((0, 0), (0, 1)), constant_values=np.nan)  # one line, broken
        axes.plot(np.tile([*alphas, np.nan], len(rest)), gaps.ravel(), color="#ccd2d8", lw=0.6)
    for feature, colour in zip(order, _COLOURS, strict=False):
        axes.plot(alphas, effects[feature], color=colour, label=" " + table.label(feature))
    axes.axvline(
        alphas[chosen], color="black", ls="--", lw=0.8, label=f" {next(iter(curve.marks))} alpha"
    )
    axes.legend(
        loc="upper left", bbox_to_anchor=(1, 1), fontsize=8, handlelength=1, handletextpad=0.2
    )
    return _finish(axes, f"{curve.penalty.model}-paths")


def _bars(findings: Findings) -> Iterator[Plot]:
    table, best = findings.coefficients, findings.best_linear()
    if best is None:
        return
    effects = {name: fit.coefficients * table.deviation for name, fit in table.fits.items()}
    top = np.argsort(-np.abs(effects[best]), kind="stable")[:12]
    axes = _axes("Leading coefficients compared", "coefficient × feature's SD", "", left=0.38)
    height = 0.8 / len(effects)
    for number, (name, values) in enumerate(effects.items()):
        positions = np.arange(len(top)) + (number + 0.5) * height - 0.4
        axes.barh(positions, values[top], height, color=_COLOURS[number], label=name)
    # Unpenalised coefficients of correlated features can dwarf the others.
    reach = 2 * np.abs(effects[best]).max() or 1
    low, high = axes.get_xlim()
    axes.set_xlim(max(low, -reach), min(high, reach))
    axes.set_yticks(range(len(top)), [table.label(feature) for feature in top], fontsize=8)
    axes.invert_yaxis()
    axes.axvline(0, color="black", lw=0.8)
    axes.legend()
    yield _finish(axes, "coefficients")
