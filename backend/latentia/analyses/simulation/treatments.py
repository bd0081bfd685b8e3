"""The ways in which a study models the same answers."""

import numpy as np

from latentia.analyses.sample import Sample
from latentia.analyses.simulation.design import Design
from latentia.analyses.simulation.population import Population
from latentia.data.selection import Item
from latentia.data.wording import quote
from latentia.engine.answers import Answers
from latentia.engine.lanes import Floats
from latentia.errors import InputError


def own_treatment(items: list[Item]) -> str:
    treats = {item.treat for item in items}
    return treats.pop() if len(treats) == 1 else "mixed"


class Treatment:
    """A population's continuous items stay continuous in every one."""

    def __init__(self, population: Population, design: Design, name: str) -> None:
        self.name, self.outline = name, population.outline
        self.items: list[Item] = []
        # [discrete item][the model's category, and then missing]: its place or its score
        self.readings: list[Floats | None] = []
        chosen = iter(population.chosen)
        for item in population.items:
            reading = None
            if item.treat != "continuous":
                item, places = self._read(item, design)
                reading = np.r_[places[next(chosen)], np.nan if item.treat == "continuous" else -1]
                if name == "merged" and not np.ptp(reading[:-1]):
                    raise InputError(
                        f"Merging would leave {quote(item.name)} with only one answer. Name other "
                        "categories under 'merge'."
                    )
            self.items.append(item)
            self.readings.append(reading)
        own = population.outline.spec
        self.spec = own.model_copy(
            update={
                "classes": design.classes,
                "starts": design.starts,
                "finished": design.finished if design.starts else None,
                "variances": design.variances or own.variances,
                "covariances": design.covariances or own.covariances,
            }
        )

    def _read(self, item: Item, design: Design) -> tuple[Item, Floats]:
        """The item as it is modelled, and what becomes of each of its categories."""
        places = np.arange(len(item.categories), dtype=np.float64)
        if self.name == "mixed" or self.name == item.treat:
            return item, places
        if self.name == "merged":
            return _merged(item, design.merge)
        if self.name != "categorical" and not item.scores:
            raise InputError(
                f"The categories of {quote(item.name)} have no order, so it cannot be "
                f"{self.name}. Leave that out of 'treat'."
            )
        if self.name == "continuous":
            return Item(name=item.name, treat="continuous"), np.array(item.scores)
        return item.model_copy(update={"treat": self.name}), places

    def sample(self, answers: Answers, seed: int) -> Sample:
        """It keeps the patterns apart and in order, even where they have become alike."""
        codes, values = iter(answers.codes.T), iter(answers.values.T)
        columns = [next(values) if each is None else each[next(codes)] for each in self.readings]
        table = np.array(columns).T
        is_number = np.array([item.treat == "continuous" for item in self.items])
        for item, column in zip(self.items, columns, strict=True):
            given = column[~np.isnan(column) if item.treat == "continuous" else column >= 0]
            if not len(given):
                raise InputError(f"Nobody answered {quote(item.name)}.")
            if given.min() == given.max():
                raise InputError(f"Everyone gave the same answer to {quote(item.name)}.")
        answers = answers._replace(
            codes=table[..., ~is_number].astype(np.int16), values=table[..., is_number]
        )
        spec = self.spec.model_copy(update={"seed": seed})
        return self.outline.sample(self.items, answers, spec)


def _merged(item: Item, merge: list[list[int]]) -> tuple[Item, Floats]:
    """It has no scores, because a mean over merged categories has no true value."""
    target = np.arange(len(item.categories))
    for group in merge:
        places = [place - 1 for place in group if place <= len(target)]
        target[np.isin(target, target[places])] = target[places].min(initial=len(target))
    wholes, places_of = np.unique(target, return_inverse=True)
    labels = [" + ".join(np.array(item.categories)[target == whole]) for whole in wholes]
    return Item(name=item.name, treat="categorical", categories=labels), places_of.astype(float)
