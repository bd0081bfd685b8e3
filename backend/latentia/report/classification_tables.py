"""How surely a model assigns people to its classes."""

from collections.abc import Sequence

from latentia.analyses.evidence import Classification
from latentia.analyses.panel.results import PanelModel, PanelResult
from latentia.analyses.results import ClassModel, FitResult
from latentia.report.classes import LatentClass, class_columns
from latentia.report.table import Cell, Table, columns, row
from latentia.report.text import (
    NOT_APPLICABLE,
    format_count,
    format_number,
    format_share,
    wave_names,
)


def classification_tables(
    result: FitResult, model: ClassModel, classes: list[LatentClass]
) -> list[Table]:
    if isinstance(result, PanelResult) and isinstance(model, PanelModel):
        return _by_wave(result, model, classes)
    found = model.classification
    if found is None:
        return []
    tables = [_assignment(found, classes)]
    if len(classes) > 1:
        tables += [
            _matrix(
                "Average posterior probabilities",
                "Among the people assigned to the row’s class, the average probability of "
                "belonging to each class.",
                "Assigned to",
                found.average_posteriors,
                classes,
            ),
            _matrix(
                "Classification errors",
                "Where the true members of the row’s class are assigned. Everything off the "
                "diagonal is an error.",
                "Members of",
                found.error_matrix,
                classes,
            ),
        ]
    if found.patterns:
        tables.append(_patterns(result, found, classes))
    return tables


def _by_wave(result: PanelResult, model: PanelModel, classes: list[LatentClass]) -> list[Table]:
    if not model.wave_classifications:
        return []
    waves = zip(
        wave_names(result.waves), model.wave_entropies, model.wave_classifications, strict=True
    )
    rows = [
        row(wave, format_number(entropy, 3), *(_assigned(found, k) for k in range(len(classes))))
        for wave, entropy, found in waves
    ]
    return [
        Table(
            title="Assignment at each wave",
            note="Each person is assigned to their likeliest state, given their answers at all "
            "waves. A cell has their average probability of being in it, which should be above "
            "0.7, and their number.",
            columns=columns(
                wave="Wave", entropy=("Entropy", "How clearly people fall into states, 0 to 1.")
            )
            + class_columns(classes),
            rows=rows,
        )
    ]


def _assigned(found: Classification, k: int) -> str:
    posteriors = found.average_posteriors[k]
    average = format_number(posteriors[k] if posteriors else None, 3)
    return f"{average}\n{format_count(found.modal_counts[k])}"


def _assignment(found: Classification, classes: list[LatentClass]) -> Table:
    rows = [
        row(
            each.name,
            format_share(each.share),
            format_number(found.modal_counts[k], 0),
            format_number(
                posteriors[k] if (posteriors := found.average_posteriors[k]) else None, 3
            ),
            ">1,000" if (odds := found.odds_correct[k]) and odds > 1000 else format_number(odds),
        )
        for k, each in enumerate(classes)
    ]
    return Table(
        title="Assignment to classes",
        note="Each person is assigned to their likeliest class. Classes are well separated if "
        "the average probability is above 0.7 and the odds are above 5.",
        columns=columns(
            name="Class",
            share=("Share", "The share of people that the model estimates."),
            modal_count=("People assigned", "The modal count: for whom this class is likeliest."),
            average_posterior=(
                "Average probability",
                "The average posterior probability of this class, among those assigned to it.",
            ),
            odds_correct=(
                "Odds of correct classification",
                "How many times better the odds of a right assignment are than by guessing from "
                "the share. Not given if assignment is certain.",
            ),
        ),
        rows=rows,
    )


def _matrix(
    title: str,
    note: str,
    corner: str,
    matrix: Sequence[list[float] | None],
    classes: list[LatentClass],
) -> Table:
    rows = [
        row(each.name, *(_chances(chances, k) if chances else [NOT_APPLICABLE] * len(classes)))
        for k, (each, chances) in enumerate(zip(classes, matrix, strict=True))
    ]
    heads = columns(name=corner) + class_columns(classes)
    return Table(title=title, note=note, columns=heads, rows=rows)


def _patterns(result: FitResult, found: Classification, classes: list[LatentClass]) -> Table:
    rows = [
        row(
            " · ".join(answer or "(none)" for answer in pattern.answers),
            format_number(pattern.n, 0),
            *_chances(pattern.posteriors, pattern.posteriors.index(max(pattern.posteriors))),
        )
        for pattern in found.patterns
    ]
    first, last = result.items[0].name, result.items[-1].name
    return Table(
        title="Commonest answer patterns",
        note=f"The probability of each class for a person with these answers, which run in the "
        f"items’ order from “{first}” to “{last}”.",
        columns=columns(answers="Answers", n="People") + class_columns(classes),
        rows=rows,
    )


def _chances(chances: list[float], marked: int) -> list[Cell]:
    return [Cell(text=format_number(p, 3), best=k == marked) for k, p in enumerate(chances)]
