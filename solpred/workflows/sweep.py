"""``sweep``: the alpha table, and the coefficients along each path."""

from dataclasses import dataclass
from pathlib import Path

from solpred.config import Settings, resolve
from solpred.progress import log
from solpred.tables.outputs import check_folder, whole_folder
from solpred.tables.read import Source
from solpred.tables.table import output_header
from solpred.tables.write import Sheet, rounded, write_file
from solpred.workflows import summary
from solpred.workflows.compare import compare

FILES = ("sweep.csv", "paths.csv", "report.html")
_SCORES = ("train_r2", "test_r2", "train_rmse", "test_rmse", "cv_rmse", "cv_se")


@dataclass(frozen=True)
class Sweep:
    """Both tables have a row per model and alpha, with alpha rising."""

    table: Sheet
    paths: Sheet


def sweep(
    source: Source,
    test_source: "Source | None",
    settings: Settings,
    folder: Path | None,
    force: bool,
) -> Sweep:
    """Tabulate every alpha, and write the files if a folder is given."""
    settings = resolve(settings, sweep=True)
    if folder:
        check_folder(folder, FILES, [source, test_source], force)
    with_report = folder is not None and not settings.no_report
    comparison = compare(source, test_source, settings, esol=with_report)
    rows, paths = [], []
    for curve in comparison.curves:
        (model, l1_ratio), path = curve.penalty, curve.path
        for index, alpha in reversed(list(enumerate(path.alphas.tolist()))):
            key = [model, alpha or None, l1_ratio if model == "elastic-net" else None]
            scores = rounded([curve.scores[name][index] for name in _SCORES])
            mark = " ".join(rule for rule, at in curve.marks.items() if at == index)
            rows.append([*key, *scores, int(curve.scores["nonzero"][index]), mark])
            paths.append(
                [*key, float(path.intercepts[index]), *path.coefficients[:, index].tolist()]
            )
    keys = ["model", "alpha", "l1_ratio"]
    features = output_header(comparison.recipe.names, keys)[: -len(keys)]
    result = Sweep(
        Sheet([*keys, *_SCORES, "nonzero", "mark"], rows),
        Sheet([*keys, "intercept", *features], paths),
    )
    log.info(summary.verdict(comparison))
    if folder:
        with whole_folder(folder, FILES) as staged:
            write_file(staged / "sweep.csv", result.table)
            write_file(staged / "paths.csv", result.paths)
            if with_report:
                fits = {candidate.name: candidate.regressor for candidate in comparison.candidates}
                table = summary.coefficients(comparison, fits, comparison.split.train)
                (staged / "report.html").write_text(
                    summary.report(comparison, table, comparison.split.train), "utf-8", "replace"
                )
        log.info(f"Saved in {folder}")
    return result
