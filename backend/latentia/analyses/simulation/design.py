"""What a study varies and fits. A field that takes a list of levels also takes a single one."""

import math
from collections.abc import Callable, Iterator
from itertools import product
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    WrapValidator,
    field_validator,
    model_validator,
)
from pydantic_core import InitErrorDetails, PydanticCustomError

from latentia.analyses.choice import Criterion
from latentia.analyses.record import Record
from latentia.analyses.spec import MAX_CLASSES, MAX_STARTS, Draws
from latentia.data.limits import MAX_CATEGORIES
from latentia.data.wording import quote
from latentia.engine.options import Covariances, Variances

MAX_CONDITIONS = 500
MAX_PEOPLE = 1_000_000
MAX_REPLICATIONS = 100_000
MAX_ANSWERS = 30_000_000  # in one simulated data set
ROUNDING = 0.02  # how far from 1 printed probabilities may add up

Treat = Literal["categorical", "ordinal", "continuous", "merged"]
Test = Literal["vlmr", "almr", "blrt"]
Index = Literal[Criterion, Test]


def _rescaled(shares: list[float]) -> list[float]:
    if abs((total := sum(shares)) - 1) > ROUNDING:
        shown = ", ".join(f"{share:g}" for share in shares)
        raise ValueError(f"These add up to {total:g}: {shown}. Make them add up to 1")
    return shares if abs(total - 1) < 1e-12 else [share / total for share in shares]


def format_shares(shares: list[float]) -> str:
    return "/".join(f"{share:.6g}".removeprefix("0") for share in shares)


def format_missing(share: float) -> str:
    return f"{100 * share:g}%"


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0


def _levels(depth: int) -> BeforeValidator:
    """Wraps a single level, which is `depth` lists deep."""

    def wrap(value: Any) -> Any:
        inner = value
        for _ in range(depth):
            inner = next(iter(inner), []) if _is_list(inner) else []
        return value if _is_list(inner) else [value]

    return BeforeValidator(wrap)


def _finding(
    message: str, place: tuple[int | str, ...], kind: str = "value_error", value: Any = None
) -> InitErrorDetails:
    return InitErrorDetails(type=PydanticCustomError(kind, message), loc=place, input=value)


def _naming_the_entry(items: Any, check: Callable[[Any], Any]) -> Any:
    try:
        return check(items)
    except ValidationError as error:
        findings = []
        for each in error.errors():
            place, message = each["loc"], each["msg"].removeprefix("Value error, ")
            entry = f"In entry {int(place[0]) + 1}: " if place else ""
            findings.append(_finding(entry + message, place, each["type"], each["input"]))
        raise ValidationError.from_exception_data(error.title, findings) from None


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


Indicators = Annotated[list[Indicator], Field(min_length=1), WrapValidator(_naming_the_entry)]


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
    responses: dict[str, Indicators] = Field(
        default={}, description="Factor: by name, the items of a population."
    )
    class_shares: Annotated[list[Shares], _levels(1)] = Field(
        default=[], description="Factor: the classes' shares; in a panel, at the first wave."
    )
    n: Annotated[list[Annotated[int, Field(ge=10, le=MAX_PEOPLE)]], _levels(0)] = Field(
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
        return {"items": responses} if _is_list(responses) else responses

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
        for field, message in self._faults():
            raise ValidationError.from_exception_data("Design", [_finding(message, (field,))])
        return self

    def _faults(self) -> Iterator[tuple[str, str]]:
        """Each with the field to change. A check may rely on those before it."""
        if "merged" in self.treat and not self.merge:
            yield "merge", "To fit merged answers, say which categories to read as one"
        if bool(self.responses) != bool(self.class_shares):
            absent = "class_shares" if self.responses else "responses"
            yield absent, "Give a population both 'responses' and 'class_shares'"
        if self.responses:
            yield from self._population_faults()
        elif self.transitions or self.waves > 1:
            field = "transitions" if self.transitions else "waves"
            yield field, "A fitted model has its own. Leave it out, or give a whole population"
        factors = self._factors
        if (size := math.prod(map(len, factors.values()))) > MAX_CONDITIONS:
            longest = max(factors, key=lambda name: len(factors[name]))
            yield longest, f"The study has {size:,} conditions, and the limit is {MAX_CONDITIONS}"
        # Tables and results find a condition by its label.
        for field, labels in [
            ("class_shares", [*map(format_shares, self.class_shares)]),
            ("missing", [*map(format_missing, self.missing)]),
        ]:
            if len(set(labels)) < len(labels):
                yield field, "Two of its levels agree to six digits. Leave one out"

    def _population_faults(self) -> Iterator[tuple[str, str]]:
        true = len(self.class_shares[0])
        sizes = [("class_shares", format_shares(each), len(each)) for each in self.class_shares]
        for name, items in self.responses.items():
            if not name.strip():
                yield "responses", "Give each list of items a name"
            where = f" of {quote(name)}" * (len(self.responses) > 1)
            sizes += [
                ("responses", f"entry {j}{where}", item.n_classes)
                for j, item in enumerate(items, 1)
            ]
        for j, matrix in enumerate(self.transitions, 1):
            sizes += [("transitions", f"matrix {j}", n) for n in (len(matrix), *map(len, matrix))]
        for field, place, size in sizes:
            if size != true:
                found = f"The number of classes is {size} in {place}, and {true} in the shares"
                yield field, f"{found} {sizes[0][1]}. Make them agree"
        if true > MAX_CLASSES:
            yield "class_shares", f"It has {true} classes, and the limit is {MAX_CLASSES}"
        if any(min(shares) == 0 for shares in self.class_shares):
            yield "class_shares", "A class has a share of 0. Leave that class out"
        if len(self.transitions) not in ({1, self.waves - 1} if self.waves > 1 else {0}):
            remedy = "Give a panel two or more 'waves', and one matrix, or one for each interval"
            yield "transitions", remedy

    @property
    def _factors(self) -> dict[str, list[Any]]:
        population: dict[str, list[Any]] = {
            "responses": [*self.responses] or [""],
            "class_shares": self.class_shares or [[]],
        }
        return {**population, "n": self.n, "missing": self.missing}

    @property
    def conditions(self) -> list[Condition]:
        factors, found = self._factors.values(), []
        for responses, shares, n, missing in product(*factors):
            lost = f"{format_missing(missing)} missing"
            words = responses, format_shares(shares), f"n = {n}", lost
            varying = [word for word, levels in zip(words, factors, strict=True) if levels[1:]]
            label = ", ".join(varying) or words[2]
            found.append(
                Condition(
                    label=label, responses=responses, class_shares=shares, n=n, missing=missing
                )
            )
        return found
