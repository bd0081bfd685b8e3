"""Whether a model is identified, and whether it reproduces the data."""

from latentia.analyses.evidence import Blrt
from latentia.analyses.panel.results import PanelModel
from latentia.analyses.results import ClassModel, Part
from latentia.analyses.spec import FitSpec
from latentia.report.table import Cell, Table, columns, row
from latentia.report.text import format_number, format_p, sentence_case

_SPARSE = (
    "The table is too sparse for these p-values: fewer than 5 people are expected in too many of "
    "its cells."
)


def panel_fit_tables(spec: FitSpec, model: PanelModel) -> list[Table]:
    tables = identification(model), parameters(model), table_fit(spec, model), g2_bootstrap(model)
    return [table for table in tables if table]


def invalid_in_design(spec: FitSpec) -> str | None:
    """What stands in place of a p that assumes a simple random sample, if this is none."""
    if spec.weight or spec.cluster:
        return f"not valid\nwith {'weights' if spec.weight else 'clusters'}"
    return None


def unavailable(model: ClassModel, part: Part, title: str) -> Table | None:
    reason = model.unavailable.get(part)
    return Table(title=title, note=reason) if reason else None


def identification(model: ClassModel) -> Table | None:
    flagged = next((flag.message for flag in model.flags if flag.code == "unidentified"), None)
    checked = model.rank is not None if isinstance(model, PanelModel) else model.estimates
    if not (checked or flagged):
        return unavailable(model, "estimates", "Identification")
    passed = (
        "The model passes both checks: such data can determine all its parameters, and no nearby "
        "values fit these data as well."
    )
    return Table(title="Identification", note=flagged or passed)


def table_fit(spec: FitSpec, model: ClassModel) -> Table | None:
    title, fit = "Overall fit", model.table_fit
    if fit is None:
        return unavailable(model, "table_fit", title)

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
            row(
                name, format_number(statistic, 2), format_number(fit.df, 0), table_p(spec, model, p)
            )
            for name, statistic, p in [
                ("Likelihood ratio G²", fit.g2, fit.g2_p),
                ("Pearson X²", fit.x2, fit.x2_p),
            ]
        ],
    )


def table_p(spec: FitSpec, model: ClassModel, p: float | None) -> Cell:
    """A chi-square p of the overall fit, with any reason to distrust it."""
    if invalid := invalid_in_design(spec):
        return Cell(text=invalid, note="These tests assume a simple random sample.")
    if p is not None and model.table_fit and model.table_fit.sparse:
        remedy = "bootstrap of G²" if isinstance(model, PanelModel) else "bivariate residuals"
        return Cell(text=f"{format_p(p)}\nunreliable", note=f"{_SPARSE} Use the {remedy} instead.")
    return Cell(text=format_p(p))


def parameters(model: ClassModel) -> Table:
    counts = {**model.parameter_counts, "in all": model.n_parameters}
    return Table(
        title="Parameters",
        note="A fixed cell costs none, and cells that are tied cost one together.",
        columns=columns(part="Part", n_parameters="Free parameters"),
        rows=[row(sentence_case(part), f"{n:,}") for part, n in counts.items()],
    )


def g2_bootstrap(model: PanelModel) -> Table | None:
    title, test = "Bootstrap of G²", model.bootstrap
    if test is None:
        return unavailable(model, "bootstrap", title)
    note = "Each draw is a data set simulated from this model, and fitted again. A p at or below "
    note += "0.05 says that the model does not fit. It holds in a sparse table too."
    heading = Table(title=title, note=note)
    return draws_table(heading, "G²", "G² of the real data.", test, model.bootstrap_p)


def draws_table(heading: Table, name: str, statistic: str, test: Blrt, p: float | None) -> Table:
    """The counts of a bootstrap. `statistic` explains what is drawn."""
    counts = (f"{count:,}" for count in (len(test.draws), test.n_exceeding, test.n_failed))
    return Table(
        title=heading.title,
        note=f"{heading.note} {test.message}",
        columns=columns(
            test="Test",
            statistic=("Statistic", statistic),
            n_draws="Draws",
            n_exceeding=("Exceeding it", "Draws with a statistic at least as large."),
            n_failed=("Failed", "Further draws that could not be fitted."),
            p="p",
        ),
        rows=[row(name, format_number(test.statistic, 3), *counts, format_p(p))],
    )
