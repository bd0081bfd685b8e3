"""What to look at before fitting: blocks of columns, the sample flow and the missing answers."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from latentia.data.answers import given, read_answers
from latentia.data.cells import Floats, answer_key
from latentia.data.codebook import Codebook, Kind
from latentia.data.dataset import Dataset
from latentia.data.design import read_frequencies
from latentia.data.editing import split_columns
from latentia.data.filtering import kept_rows
from latentia.data.panel import sort_out_people
from latentia.data.responses import sort_out
from latentia.data.selection import Selection, choose_columns
from latentia.data.waves import PanelSelection

_Answered = dict[str, NDArray[np.bool_]]  # by item or wave: who gave an answer


class Block(BaseModel):
    """Columns that share a scale, and so can be edited together."""

    columns: list[str]
    kind: Kind
    categories: list[str] = Field(description="Empty unless the columns are categorical.")
    ordered: bool = Field(description="False if the order has yet to be given or confirmed.")


class Exclusion(BaseModel):
    reason: str
    n_rows: int


class SampleFlow(BaseModel):
    """The rows read are those excluded and those analysed."""

    n_read: int
    excluded: list[Exclusion] = Field(description="A row counts under its first reason.")
    n_analysed: int
    n: int = Field(description="The people for whom the analysed rows stand.")


class Missingness(BaseModel):
    """In people, among the rows that the filters keep."""

    n: int
    by_item: dict[str, int] = Field(
        description="Those who did not answer it. A panel has each item at each wave that asked it."
    )
    by_wave: list[tuple[str, int]] = Field(
        description="A panel's waves in order, each with those who answered nothing at it."
    )
    by_count: list[int] = Field(description="[k]: those who left exactly k items unanswered.")


def find_blocks(codebook: Codebook) -> list[Block]:
    """Each column is in one block. One without a scale is alone in it."""
    scales = {
        column.name: tuple(
            answer_key(category.label)
            for category in column.categories
            if category.label not in column.doubtful_codes
        )
        for column in codebook.columns
        if column.kind == "categorical"
    }
    # Labels of unknown order cannot be completed from siblings, so a column may lack a few.
    unordered = {scales[c.name] for c in codebook.columns if c.name in scales and not c.ordered}
    widest = sorted(unordered, key=lambda scale: (-len(scale), scale))[:50]
    members = defaultdict(list)
    for column in codebook.columns:
        scale = scales.get(column.name)
        if scale and not column.ordered:
            wider = (other for other in widest if set(scale) <= set(other))
            scale = next((other for other in wider if len(other) < 2 * len(scale)), scale)
        members[(scale, column.ordered) if scale else column.name].append(column)
    blocks = []
    for columns in members.values():
        model = max(columns, key=lambda column: len(scales.get(column.name, ())))
        labels = [c.label for c in model.categories if c.label not in model.doubtful_codes]
        blocks.append(
            Block(
                columns=[column.name for column in columns],
                kind=model.kind,
                categories=labels if model.name in scales else [],
                ordered=all(column.ordered and not column.order_assumed for column in columns),
            )
        )
    return blocks


def sample_flow(dataset: Dataset, selection: Selection) -> SampleFlow:
    dataset = split_columns(dataset, selection)
    if isinstance(selection, PanelSelection):
        people = sort_out_people(dataset, selection)
        kept, person = people.kept, people.layout.person_of_row
        used, n = kept & people.used[person], people.frequencies[people.used].sum()
        whose = "" if people.selection.waves else " at any of the person's visits"
        left_out = {reason + whose: kept & some[person] for reason, some in people.left_out.items()}
    else:
        answered = np.any(list(_answered(dataset, selection).values()), axis=0)
        kept, frequencies = kept_rows(dataset, selection), read_frequencies(dataset, selection)
        used, left_out = sort_out(kept, answered, frequencies)
        n = frequencies[used].sum()
    reasons = {"a value that the filters do not keep": ~kept} | left_out
    return SampleFlow(
        n_read=len(kept),
        excluded=[
            Exclusion(reason=reason, n_rows=int(rows.sum()))
            for reason, rows in reasons.items()
            if rows.any()
        ],
        n_analysed=int(used.sum()),
        n=round(n),
    )


def missingness(dataset: Dataset, selection: Selection) -> Missingness:
    dataset = split_columns(dataset, selection)
    if not isinstance(selection, PanelSelection):
        counts = read_frequencies(dataset, selection) * kept_rows(dataset, selection)
        return _tally(counts, _answered(dataset, selection), {})
    people = sort_out_people(dataset, selection)
    answered = [given(answers).T for answers in people.pooled.answers]  # [item][wave, person]
    waves = people.layout.waves
    by_item = {
        f"{item.name} at wave {wave}": some
        for (item, _), by_wave in zip(people.pooled.chosen, answered, strict=True)
        for wave, some in zip(waves, by_wave, strict=True)
        if some.any()  # otherwise it was not asked
    }
    present = dict(zip(waves, np.logical_or.reduce(answered), strict=True))
    return _tally(people.frequencies, by_item, present)


def _tally(counts: Floats, by_item: _Answered, by_wave: _Answered) -> Missingness:
    def lacking(answered: _Answered) -> dict[str, int]:
        return {name: round(counts[~cases].sum()) for name, cases in answered.items()}

    n_unanswered = len(by_item) - np.sum(list(by_item.values()), axis=0)
    return Missingness(
        n=round(counts.sum()),
        by_item=lacking(by_item),
        by_wave=list(lacking(by_wave).items()),
        by_count=np.bincount(n_unanswered, counts, len(by_item) + 1).astype(int).tolist(),
    )


def _answered(dataset: Dataset, selection: Selection) -> _Answered:
    return {
        item.name: given(read_answers(dataset, selection, item, column))
        for item, column in choose_columns(dataset.codebook, selection)
    }
