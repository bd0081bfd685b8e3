"""What follows from being in a class: the tables and figures of the outcomes."""

from latentia.analyses.followups.results import Joint, Measure, Outcome, OutcomesResult
from latentia.report.classes import LatentClass, class_columns
from latentia.report.interval_figures import Series, means_figure, shares_figure
from latentia.report.measures import (
    BRACKETS,
    class_cell,
    decimals_of,
    measure_cells,
    measure_columns,
    stacked_cell,
    term_name,
    variables_table,
    wald_cells,
    wald_columns,
)
from latentia.report.table import Section, Table, columns, row
from latentia.report.text import decimals_for, format_number, joined, sentence_case


def outcome_sections(found: OutcomesResult, classes: list[LatentClass], noun: str) -> list[Section]:
    """`noun` is what the outcomes are compared by: class, last state or chain."""
    adjusted = joined([each.name for each in found.covariates]) if found.covariates else ""
    note = f"Estimated with the BCH correction and {found.spec.assignment} assignment"
    note += f", adjusted for {adjusted}." if adjusted else "."
    variables = [each.variable for each in found.outcomes] + found.covariates
    title = "Outcomes and covariates" if adjusted else "Outcomes"
    sections = [
        Section(table=variables_table(title, " ".join([note, *found.notes]), variables)),
        Section(table=_tests(found, noun)),
    ]
    for outcome in found.outcomes:
        estimates = _shares if outcome.variable.categories else _means
        sections.append(estimates(outcome, classes, noun, adjusted))
        if outcome.differences:
            sections.append(Section(table=_differences(outcome, classes)))
        if outcome.slopes:
            sections.append(Section(table=_slopes(found, outcome, classes, noun)))
    if found.joint:
        sections.append(Section(table=_covariances(found.joint)))
    return sections


def outcome_decimals(outcome: Outcome) -> int:
    return 3 if outcome.variable.categories else max(decimals_for(outcome.variable.sd or 1), 1)


def _tests(found: OutcomesResult, noun: str) -> Table:
    rows = [row(o.variable.name, f"{o.n:,}", *wald_cells(o.test)) for o in found.outcomes]
    note = f"A small p says that the outcome differs by {noun}."
    if joint := found.joint:
        rows.append(row("All means together", f"{joint.n:,}", *wald_cells(joint.test)))
        if found.covariates and found.spec.slopes == "varying":
            rows.append(row("All intercepts", f"{joint.n:,}", *wald_cells(joint.intercept_test)))
            note += " Intercepts are the means where every covariate is 0 or at its baseline."
    return Table(
        title="Tests of the outcomes",
        note=note,
        columns=columns(outcome="Outcome", n=("n", "People who were used.")) + wald_columns(),
        rows=rows,
    )


def _covariances(joint: Joint) -> Table:
    return Table(
        title="Residual covariances of the outcomes",
        note="How two outcomes vary together, beyond what the model explains.",
        columns=columns(first="Outcome", second="With") + measure_columns("Covariance"),
        rows=[
            row(*each.outcomes, *measure_cells(each.covariance, decimals_of(each.covariance)))
            for each in joint.covariances
        ],
        n_labels=2,
    )


def _adjustment(adjusted: str) -> str:
    return f"Adjusted for {adjusted}, by averaging over everyone’s values. " if adjusted else ""


def _means(outcome: Outcome, classes: list[LatentClass], noun: str, adjusted: str) -> Section:
    def spread(variance: Measure) -> str:
        """The BCH weights can be negative, and with them a variance."""
        known = variance.value is not None and variance.value >= 0
        return format_number((variance.value or 0) ** 0.5 if known else None, decimals)

    name, decimals = outcome.variable.name, outcome_decimals(outcome)
    variances = outcome.variances or [Measure(value=None)] * len(classes)
    rows = [
        row(class_cell(each), *measure_cells(mean, decimals)[:3], spread(variance))
        for each, mean, variance in zip(classes, outcome.means, variances, strict=True)
    ]
    mean = "Adjusted mean" if adjusted else "Mean"
    sd = ("Residual SD", "What the covariates leave.") if adjusted else ("SD", "Among its members.")
    table = Table(
        title=f"{mean} of {name}, by {noun}",
        note=f"{_adjustment(adjusted)}The standard errors are robust.",
        columns=columns(target=sentence_case(noun)) + measure_columns(mean)[:3] + columns(sd=sd),
        rows=rows,
    )
    series = [Series(each, [m]) for each, m in zip(classes, outcome.means, strict=True)]
    return Section(table=table, figure=means_figure(series, f"{mean} of {name}, with 95% interval"))


def _shares(outcome: Outcome, classes: list[LatentClass], noun: str, adjusted: str) -> Section:
    name, categories = outcome.variable.name, outcome.variable.categories
    title = f"{'Adjusted shares' if adjusted else 'Shares'} of {name}"
    by_category = zip(categories, *outcome.shares, strict=True)
    table = Table(
        title=f"{title}, by {noun}",
        note=_adjustment(adjusted) + BRACKETS,
        columns=columns(category=name) + class_columns(classes),
        rows=[row(category, *map(stacked_cell, shares)) for category, *shares in by_category],
    )
    series = [Series(each, own) for each, own in zip(classes, outcome.shares, strict=True)]
    figure = shares_figure(categories, {"": series}, f"{title}, with 95% intervals")
    return Section(table=table, figure=figure)


def _differences(outcome: Outcome, classes: list[LatentClass]) -> Table:
    by_category = bool(outcome.variable.categories)
    labels = columns(first="First", second="Second") + columns(category="Category") * by_category
    rows = [
        row(
            *(class_cell(classes[number - 1]) for number in each.classes),
            *[each.category or ""] * by_category,
            *measure_cells(each.difference, outcome_decimals(outcome)),
        )
        for each in outcome.differences
    ]
    figure = "share" if by_category else "mean"
    return Table(
        title=f"Pairwise differences in {outcome.variable.name}",
        note=f"The first one’s {figure} less the second’s. The p-values are not adjusted for the "
        "number of comparisons.",
        columns=labels + measure_columns("Difference"),
        rows=rows,
        n_labels=len(labels),
    )


def _slopes(
    found: OutcomesResult, outcome: Outcome, classes: list[LatentClass], noun: str
) -> Table:
    variable = outcome.variable
    by_category = bool(variable.categories)
    labels = columns(category="Category") * by_category
    labels += columns(target=sentence_case(noun), term="Covariate")
    rows = [
        row(
            *[each.outcome_category or ""] * by_category,
            class_cell(classes[each.class_number - 1]) if each.class_number else "All",
            term_name(each, found.covariates),
            *measure_cells(each.slope, decimals_of(each.slope)),
        )
        for each in outcome.slopes
    ]
    scale = f"the log odds against {variable.baseline}" if by_category else "the outcome"
    return Table(
        title=f"Regression of {variable.name} on the covariates",
        note=f"B is the change in {scale}: for one unit more of a number, or for a category "
        "against its baseline.",
        columns=labels + measure_columns("B"),
        rows=rows,
        n_labels=len(labels),
    )
