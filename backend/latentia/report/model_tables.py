"""All the evidence on one model, by topic."""

from typing import Literal, get_args

from latentia.analyses.results import ClassModel, FitResult, Part
from latentia.analyses.spec import FitSpec
from latentia.report.classes import fitted_model, latent_classes
from latentia.report.classification_tables import classification_tables
from latentia.report.estimate_tables import estimate_tables
from latentia.report.indices import COLUMNS
from latentia.report.offers import allow_dependence, harder_search
from latentia.report.table import Cell, Table, columns, row
from latentia.report.text import class_count, format_number, format_p

Topic = Literal["estimates", "tests", "fit", "classification", "search"]

_RESIDUALS_LISTED, _MAXIMA_LISTED = 10, 5
_SPARSE = (
    "The table is too sparse for these p-values: fewer than 5 people are expected in too many of "
    "its cells. Use the bivariate residuals instead."
)


def model_tables(
    result: FitResult, n_classes: int, class_names: list[str] | None = None
) -> list[Table]:
    return [
        table
        for topic in get_args(Topic)
        for table in topic_tables(result, n_classes, topic, class_names)
    ]


def topic_tables(
    result: FitResult, n_classes: int, topic: Topic, class_names: list[str] | None = None
) -> list[Table]:
    """What has not been computed yet is left out. What cannot be is a table without rows."""
    model = fitted_model(result, n_classes)
    classes = latent_classes(model, class_names)
    match topic:
        case "estimates":
            return estimate_tables(result, model, classes)
        case "classification":
            return classification_tables(result, model, classes)
        case "tests":
            tables = [_vlmr(model), _blrt(model)]
        case "fit":
            tables = [
                _identification(model),
                _table_fit(result.spec, model),
                _residuals(result.spec, model),
            ]
        case "search":
            tables = [_starts(result.spec, model), _maxima(model)]
    return [table for table in tables if table]


def invalid_in_design(spec: FitSpec) -> str | None:
    """What stands in place of a p that assumes a simple random sample, if this is none."""
    if spec.weight or spec.cluster:
        return f"not valid\nwith {'weights' if spec.weight else 'clusters'}"
    return None


def _unavailable(model: ClassModel, part: Part, title: str) -> Table | None:
    reason = model.unavailable.get(part)
    return Table(title=title, note=reason) if reason else None


def _vlmr(model: ClassModel) -> Table | None:
    title, test = "Lo-Mendell-Rubin tests", model.vlmr
    if test is None:
        return _unavailable(model, "vlmr", title)
    null = [format_number(test.mean, 3), format_number(test.sd, 3)]
    return Table(
        title=title,
        note=f"A p at or below 0.05 rejects {class_count(model.n_classes - 1)} in favour of "
        f"{model.n_classes}. Both tests reject too often, so they can point to too many classes.",
        columns=columns(
            test="Test",
            statistic=("Statistic", "Twice the gain in log-likelihood. The aLMR shrinks it."),
            mean=("Mean by chance", "The statistic’s mean if the smaller model is true."),
            sd=("SD by chance", "Its standard deviation if the smaller model is true."),
            p="p",
        ),
        rows=[
            row(name, format_number(statistic, 3), *null, format_p(p))
            for name, statistic, p in [
                ("Vuong-Lo-Mendell-Rubin (VLMR)", test.statistic, model.vlmr_p),
                ("Adjusted Lo-Mendell-Rubin (aLMR)", test.adjusted_statistic, model.almr_p),
            ]
        ],
    )


def _blrt(model: ClassModel) -> Table | None:
    title, test = "Bootstrap likelihood ratio test", model.blrt
    if test is None:
        return _unavailable(model, "blrt", title)
    counts = (f"{count:,}" for count in (len(test.draws), test.n_exceeding, test.n_failed))
    return Table(
        title=title,
        note=f"Each draw is a data set simulated from {class_count(model.n_classes - 1)}, and "
        f"fitted with one class more. {test.message}",
        columns=columns(
            test="Test",
            statistic=("Statistic", "Twice the gain in log-likelihood, in the real data."),
            n_draws="Draws",
            n_exceeding=("Exceeding it", "Draws that gained at least as much as the real data."),
            n_failed=("Failed", "Further draws that could not be fitted."),
            p="p",
        ),
        rows=[row("BLRT", format_number(test.statistic, 3), *counts, format_p(model.blrt_p))],
    )


def _identification(model: ClassModel) -> Table | None:
    if not model.estimates:
        return _unavailable(model, "estimates", "Identification")
    passed = (
        "The model passes both checks: such data can determine all its parameters, and no nearby "
        "values fit these data as well."
    )
    note = next((flag.message for flag in model.flags if flag.code == "unidentified"), passed)
    return Table(title="Identification", note=note)


def _table_fit(spec: FitSpec, model: ClassModel) -> Table | None:
    title, fit = "Overall fit", model.table_fit
    if fit is None:
        return _unavailable(model, "table_fit", title)

    def p_cell(p: float | None) -> Cell:
        if invalid := invalid_in_design(spec):
            return Cell(text=invalid, note="These tests assume a simple random sample.")
        if p is not None and fit.sparse:
            return Cell(text=f"{format_p(p)}\nunreliable", note=_SPARSE)
        return Cell(text=format_p(p))

    return Table(
        title=title,
        note="Compares the counts of all answer patterns with those the model expects. A p at or "
        "below 0.05 says that the model does not reproduce them.",
        columns=columns(
            test="Test",
            statistic="Statistic",
            df=("df", "Degrees of freedom: possible patterns, less one, less the parameters."),
            p="p",
        ),
        rows=[
            row(name, format_number(statistic, 2), format_number(fit.df, 0), p_cell(p))
            for name, statistic, p in [
                ("Likelihood ratio G²", fit.g2, fit.g2_p),
                ("Pearson X²", fit.x2, fit.x2_p),
            ]
        ],
    )


def _residuals(spec: FitSpec, model: ClassModel) -> Table | None:
    title = "Largest bivariate residuals"
    if not model.residuals:
        return _unavailable(model, "residuals", title)
    # Among pairs with different df, the largest need not be the large ones.
    listed = sorted(model.residuals, key=lambda pair: not pair.large)[:_RESIDUALS_LISTED]
    n_large = sum(pair.large for pair in model.residuals)
    count = {0: "No pair has", 1: "One pair has"}.get(n_large, f"{n_large:,} pairs have")
    return Table(
        title=title,
        note="Within a class, the items should be unrelated. A residual measures the association "
        f"between two items that the classes leave unexplained. {count} a large one, with p "
        "below 0.01. Many large residuals suggest a further class; a few suggest similar items.",
        columns=columns(
            item="Item",
            other_item="Other item",
            chi_square=("Chi-square", "How far the pair’s answers are from those expected."),
            df=("df", "Degrees of freedom, which grow with the number of categories."),
            bvr=("Residual", "The chi-square divided by df. About 1 or less is a good fit."),
            size="Size",
        ),
        rows=[
            row(
                pair.item,
                pair.other_item,
                format_number(pair.chi_square, 2),
                format_number(pair.df, 0),
                format_number(pair.bvr, 2),
                "large" if pair.large else "small",
                offer=allow_dependence(spec, pair),
            )
            for pair in listed
        ],
        n_labels=2,
    )


def _starts(spec: FitSpec, model: ClassModel) -> Table | None:
    if (search := model.search) is None:
        return None
    counts = (search.n_starts, search.n_converged, search.n_at_best, search.n_degenerate)
    return Table(
        title="Did the search find the best solution?",
        note=search.message,
        columns=[
            *columns(
                n_starts=("Starts", "Random starting points, from which the fit is improved."),
                n_converged=("Converged", "Starts that were followed until they stopped gaining."),
            ),
            COLUMNS["n_at_best"].model_copy(update={"group": ""}),
            *columns(n_degenerate=("Degenerate", "Starts rejected because a variance collapsed.")),
        ],
        rows=[row(*(f"{count:,}" for count in counts))],
        n_labels=0,
        offer=harder_search(spec) if model.n_classes > 1 else None,
    )


def _maxima(model: ClassModel) -> Table | None:
    if model.search is None or not model.search.maxima:
        return None
    maxima = model.search.maxima[:_MAXIMA_LISTED]
    return Table(
        title="Best solutions found",
        note="Starts can end at different solutions. The more that reach the best, the less "
        "likely it is that a better one was missed.",
        columns=columns(
            rank="Rank", loglik="Log-likelihood", gap="Below the best", n_starts="Starts"
        ),
        rows=[
            row(
                str(rank),
                format_number(found.loglik, 3),
                format_number(maxima[0].loglik - found.loglik, 3),
                f"{found.n_starts:,}",
            )
            for rank, found in enumerate(maxima, 1)
        ],
    )
