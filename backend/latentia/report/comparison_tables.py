"""Several fits of one data set: what each selects, which is best, and how far they agree."""

from itertools import groupby

from latentia.analyses.choice import CRITERIA
from latentia.analyses.compare import Agreement, ComparedFit, Comparison, Group, Score
from latentia.report.indices import COLUMNS
from latentia.report.table import Cell, Column, Table, columns, row
from latentia.report.text import NOT_APPLICABLE, class_count, format_number, format_share, joined
from latentia.report.verdict import chosen_by_test, is_contested, rejects_all

_MOST_FITS_WITH_CROSS_TABLES = 3


def comparison_tables(comparison: Comparison) -> list[Table]:
    rankings = [ranking(comparison, group) for group in ranked_groups(comparison)]
    return [selections(comparison), *rankings, *agreement_tables(comparison)]


def ranked_groups(comparison: Comparison) -> list[Group]:
    """A fit that can be compared with no other is never ranked."""
    return [group for group in comparison.groups if len(group.fits) > 1 and group.best]


def selections(comparison: Comparison) -> Table:
    heads = [COLUMNS[key].model_copy(update={"group": ""}) for key in CRITERIA]
    almr = Column(key="almr_p", title="aLMR", explanation=COLUMNS["almr_p"].explanation)
    return Table(
        title="Classes selected within each fit",
        note=f"{_consensus(comparison.fits)} {comparison.why_not_comparable or ''}".strip(),
        columns=[*columns(fit="Fit"), *heads, almr],
        rows=[
            row(
                fit.label,
                *(format_number(_selected(fit, key), 0) for key in CRITERIA),
                _selected_by_almr(fit),
            )
            for fit in comparison.fits
        ],
    )


def ranking(comparison: Comparison, group: Group) -> Table:
    """BIC for every fit and number of classes."""
    fits = {i: comparison.fits[i] for i in group.fits}
    classes = sorted({model.n_classes for fit in fits.values() for model in fit.models})
    voters: dict[tuple[int, int], list[str]] = {}
    for key in sorted(group.best, key=lambda key: key != "bic"):
        if is_contested([model for fit in fits.values() for model in fit.models], key):
            best = group.best[key]
            voters.setdefault((best.fit, best.n_classes), []).append(COLUMNS[key].title)
    verdicts = [
        f"{joined(titles)} {'favour' if titles[1:] else 'favours'} “{fits[i].label}” with "
        f"{class_count(k)}."
        for (i, k), titles in voters.items()
    ]
    winner = (group.best["bic"].fit, group.best["bic"].n_classes)
    rows = []
    for i, fit in fits.items():
        models = {model.n_classes: model for model in fit.models}
        rows.append(row(fit.label, *(_bic(models.get(k), (i, k) == winner) for k in classes)))
    return Table(
        title="BIC of the fits that can be compared",
        note=" ".join(["Lower is better.", *verdicts]),
        columns=columns(fit="Fit", **{f"classes_{k}": class_count(k) for k in classes}),
        rows=rows,
    )


def agreement_tables(comparison: Comparison) -> list[Table]:
    if not comparison.agreements:
        return []
    tables = [_agreement(comparison)]
    if len(comparison.fits) <= _MOST_FITS_WITH_CROSS_TABLES:
        tables += [_crossed(comparison, each) for each in comparison.agreements if each.selected]
    return tables


def _selected(fit: ComparedFit, key: str) -> int | None:
    selected: dict[str, int] = dict(fit.selected.items())
    return selected.get(key) if is_contested(fit.models, key) else None


def _selected_by_almr(fit: ComparedFit) -> str:
    if rejects_all(fit.models, "almr_p"):
        return f"{fit.models[-1].n_classes} or more"
    return format_number(chosen_by_test(fit.models, "almr_p"), 0)


def _consensus(fits: list[ComparedFit]) -> str:
    selected = [k for fit in fits if (k := _selected(fit, "bic"))]
    if len(set(selected)) > 1:
        return f"The fits disagree: BIC selects from {min(selected)} to {max(selected)} classes."
    if len(selected) == len(fits):
        return f"BIC selects {class_count(selected[0])} in every fit."
    return "A fit needs two usable models for a criterion to select one."


def _bic(model: Score | None, best: bool) -> Cell:
    if model and model.flags:
        return Cell(text="not usable", note=" ".join(flag.message for flag in model.flags))
    return Cell(text=format_number(model.bic if model else None), best=best)


def _agreement(comparison: Comparison) -> Table:
    equal = [each for each in comparison.agreements if each.n_classes == each.other_n_classes > 1]
    classes = sorted({each.n_classes for each in equal})
    rows = []
    for pair, members in groupby(comparison.agreements, lambda each: (each.fit, each.other_fit)):
        found = list(members)
        selected = next((each for each in found if each.selected), None)
        by_classes = {each.n_classes: each for each in found if each in equal}
        rows.append(
            row(
                *(comparison.fits[i].label for i in pair),
                f"{selected.n_classes} and {selected.other_n_classes}" if selected else "",
                *map(_agreeing, [selected, *map(by_classes.get, classes)]),
            )
        )
    selected_heads = columns(classes="Classes", selected="Agreement")
    equal_heads = columns(**{f"classes_{k}": class_count(k) for k in classes})
    return Table(
        title="How far the classifications agree",
        note="The share of people whom both fits put in the same class, with the classes paired "
        "to agree the most. The adjusted Rand index (ARI) is 1 for the same classes, and about 0 "
        "by chance.",
        columns=[
            *columns(fit="Fit", other_fit="Other fit"),
            *(head.model_copy(update={"group": "Selected by BIC"}) for head in selected_heads),
            *(head.model_copy(update={"group": "With equal classes"}) for head in equal_heads),
        ],
        rows=rows,
        n_labels=2,
    )


def _agreeing(found: Agreement | None) -> str:
    if found is None:
        return NOT_APPLICABLE
    return f"{format_share(found.share_agreeing)}\nARI {found.adjusted_rand_index:z.2f}"


def _crossed(comparison: Comparison, found: Agreement) -> Table:
    label, other_label = (comparison.fits[i].label for i in (found.fit, found.other_fit))
    numbers = range(1, found.other_n_classes + 1)
    return Table(
        title=f"“{label}” against “{other_label}”",
        note="People by their likeliest class, in the models that BIC selects. Paired classes "
        "are marked.",
        columns=[
            *columns(name=label),
            *(Column(key=f"class_{k}", title=f"Class {k}", group=other_label) for k in numbers),
        ],
        rows=[
            row(
                f"Class {k}",
                *(Cell(text=f"{n:,}", best=other == match) for other, n in enumerate(counts, 1)),
            )
            for k, (counts, match) in enumerate(
                zip(found.cross_table, found.matches, strict=True), 1
            )
        ],
    )
