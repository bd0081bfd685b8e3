"""What a study varies and fits. A field that takes a list of levels also takes a single one."""

import math
from itertools import product
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    field_validator,
    model_validator,
)

from latentia.analyses.choice import Criterion
from latentia.analyses.record import Record
from latentia.analyses.spec import MAX_CLASSES, MAX_STARTS, Draws
from latentia.data.limits import MAX_CATEGORIES
from latentia.engine.options import Covariances, Variances

MAX_CONDITIONS = 500
MAX_REPLICATIONS = 100_000
MAX_ANSWERS = 30_000_000  # in one simulated data set
ROUNDING = 0.02  # how far from 1 printed probabilities may add up

Treat = Literal["categorical", "ordinal", "continuous", "merged"]
Test = Literal["vlmr", "almr", "blrt"]
Index = Literal[Criterion, Test]


def _rescaled(shares: list[float]) -> list[float]:
    if abs((total := sum(shares)) - 1) > ROUNDING:
        raise ValueError(f"These add up to {total:g}. Make them add up to 1")
    return shares if abs(total - 1) < 1e-12 else [share / total for share in shares]


def _levels(depth: int) -> BeforeValidator:
    """Wraps a single level, which is `depth` lists deep."""

    def wrap(value: Any) -> Any:
        inner = value
        for _ in range(depth):
            inner = inner[0] if isinstance(inner, list | tuple) and inner else []
        return value if isinstance(inner, list | tuple | range) else [value]

    return BeforeValidator(wrap)


Shares = Annotated[
    list[Annotated[float, Field(ge=0, le=1)]],
    Field(min_length=1, max_length=max(MAX_CLASSES, MAX_CATEGORIES)),
    AfterValidator(_rescaled),
]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Indicator(Part):
    """How each class answers an item: give `probabilities`, or else `means`."""

    copies: int = Field(default=1, ge=1, le=1000, description="How many such items there are.")
    probabilities: list[Shares] | None = Field(
        default=None, description="[class][category]. Categories are scored 1, 2, 3 and so on."
    )
    means: list[Annotated[float, Field(ge=-1e9, le=1e9)]] | None = Field(
        default=None, description="[class], of a normal item."
    )
    variances: list[Annotated[float, Field(ge=1e-9, le=1e18)]] | None = Field(
        default=None, description="[class]. Default: 1 in each."
    )

    @property
    def n_classes(self) -> int:
        return len(self.probabilities or self.means or [])

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if bool(self.probabilities) == bool(self.means):
            raise ValueError("Give an item either 'probabilities' or 'means'")
        if self.variances is not None and len(self.variances) != len(self.means or []):
            raise ValueError("Give one variance for each mean")
        if rows := self.probabilities:
            if len(set(map(len, rows))) > 1:
                raise ValueError("Give every class the same number of categories")
            if np.count_nonzero(np.max(rows, axis=0)) < 2:
                raise ValueError("Everyone would give the same answer. Allow two or more")
        return self


class Condition(Record):
    """One level of each factor."""

    label: str = Field(description="The levels of the factors that vary.")
    responses: str
    class_shares: list[float] = Field(description="Empty if the population is a fitted model.")
    n: int
    missing: float


class Design(Part):
    """Every level of each factor is crossed with every level of the others.

    Without `responses` and `class_shares`, the population is a fitted model, given beside it.
    """

    title: str = Field(default="", max_length=200)
    responses: dict[str, Annotated[list[Indicator], Field(min_length=1)]] = Field(
        default={}, description="Factor: by name, the items of a population."
    )
    class_shares: Annotated[list[Shares], _levels(1)] = Field(
        default=[], description="Factor: the classes' shares; in a panel, at the first wave."
    )
    n: Annotated[list[Annotated[int, Field(ge=10, le=1_000_000)]], _levels(0)] = Field(
        default=[500], min_length=1, description="Factor: the sample size."
    )
    missing: Annotated[list[Annotated[float, Field(ge=0, le=0.9)]], _levels(0)] = Field(
        default=[0], min_length=1, description="Factor: the share of answers lost at random."
    )
    waves: int = Field(default=1, ge=1, le=1000, description="Above 1, the population is a panel.")
    transitions: Annotated[list[list[Shares]], _levels(2)] = Field(
        default=[], description="[from][to], if they are stationary; or that for each interval."
    )

    treat: Annotated[list[Treat], _levels(0)] = Field(
        default=[],
        description="The ways to model the rating scales, each on the same data. 'merged' is "
        "categorical after `merge`. Default: as in the population.",
    )
    merge: Annotated[list[list[Annotated[int, Field(ge=1)]]], _levels(1)] = Field(
        default=[], description="The categories that 'merged' reads as one, by their places from 1."
    )
    classes: Annotated[list[Annotated[int, Field(ge=1, le=MAX_CLASSES)]], _levels(0)] = Field(
        default=[], description="The numbers of classes to fit. Default: 1 to two above the truth."
    )
    variances: Variances | None = Field(
        default=None, description="Of continuous items. Default: as in the population, or equal."
    )
    covariances: Covariances | None = Field(
        default=None, description="Default: as in the population, or zero."
    )
    starts: int | None = Field(
        default=20, ge=1, le=MAX_STARTS, description="Random starts. Null searches adaptively."
    )
    finished: int | None = Field(
        default=4, ge=1, description="How many of the best starts to finish. Null finishes all."
    )
    criteria: Annotated[list[Index], _levels(0)] = Field(
        default=["aic", "aicc", "bic", "ssbic", "almr"], min_length=1
    )
    blrt: Draws | None = Field(
        default=None, description="Add the BLRT, with this many draws or 'auto'. It is slow."
    )
    replications: int = Field(default=100, ge=1, le=MAX_REPLICATIONS)
    seed: int = Field(default=1, ge=0, lt=2**53)

    @field_validator("responses", mode="before")
    @classmethod
    def _named(cls, responses: Any) -> Any:
        return {"items": responses} if isinstance(responses, list) else responses

    @field_validator("class_shares", "n", "missing", "treat", "criteria")
    @classmethod
    def _each_once(cls, levels: list[Any]) -> list[Any]:
        return list({repr(level): level for level in levels}.values())

    @field_validator("classes")
    @classmethod
    def _in_a_row(cls, classes: list[int]) -> list[int]:
        if classes and len(set(classes)) != max(classes) - min(classes) + 1:
            raise ValueError("Give a range without gaps, since the tests compare neighbours")
        return sorted(set(classes))

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        if "blrt" in self.criteria or self.blrt:
            self.blrt = self.blrt or "auto"
            self.criteria = list(dict.fromkeys([*self.criteria, "blrt"]))
        if ("merged" in self.treat) and not self.merge:
            raise ValueError("For 'merged', say under 'merge' which categories to read as one")
        if bool(self.responses) != bool(self.class_shares):
            raise ValueError("Give a population both 'responses' and 'class_shares'")
        sizes = [len(shares) for shares in self.class_shares]
        sizes += [item.n_classes for items in self.responses.values() for item in items]
        for matrix in self.transitions:
            sizes += [len(matrix), *map(len, matrix)]
        if len(set(sizes)) > 1:
            raise ValueError(
                "The shares, items and transitions differ in their number of classes "
                f"({min(sizes)} and {max(sizes)}). Give each an entry for every class"
            )
        if any(min(shares) == 0 for shares in self.class_shares):
            raise ValueError("A class has a share of 0. Leave that class out")
        if len(self.transitions) not in ({1, self.waves - 1} if self.waves > 1 else {0}):
            raise ValueError(
                "Give a panel two or more 'waves', and under 'transitions' one matrix, or one for "
                "each interval"
            )
        if (size := math.prod(map(len, self._factors))) > MAX_CONDITIONS:
            raise ValueError(f"It has {size:,} conditions, and the limit is {MAX_CONDITIONS}")
        return self

    @property
    def _factors(self) -> list[list[Any]]:
        return [[*self.responses] or [""], self.class_shares or [[]], self.n, self.missing]

    @property
    def conditions(self) -> list[Condition]:
        factors, found = self._factors, []
        for responses, shares, n, missing in product(*factors):
            shown = "/".join(f"{share:.6g}".removeprefix("0") for share in shares)
            words = responses, shown, f"n = {n}", f"{100 * missing:g}% missing"
            varying = [word for word, levels in zip(words, factors, strict=True) if levels[1:]]
            label = ", ".join(varying) or words[2]
            found.append(
                Condition(
                    label=label, responses=responses, class_shares=shares, n=n, missing=missing
                )
            )
        return found
