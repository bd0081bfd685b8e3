"""Predictors, outcomes and groups in Python. Their data frames have unrounded numbers."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self, cast

import pandas as pd
from pydantic import PrivateAttr

from latentia.analyses.findings import Findings, FollowupResult
from latentia.analyses.followups.group_results import GroupsResult
from latentia.analyses.followups.logits import predict, predictions, with_reference
from latentia.analyses.followups.results import Measure, OutcomesResult, PredictorsResult, Wald
from latentia.analyses.followups.spec import PredictorsSpec
from latentia.analyses.record import Record
from latentia.api.exhibits import Figures, Tables
from latentia.api.notebook import Shown
from latentia.api.settings import readable_errors
from latentia.api.terminal import Terminal
from latentia.data.wording import listing
from latentia.errors import InputError
from latentia.report.data_files import class_names
from latentia.report.exhibits import followup_exhibits
from latentia.report.followups import (
    compared_by,
    followup_prose,
    followup_title,
)
from latentia.report.predictions import Values
from latentia.report.prose import Prose
from latentia.report.table import Section
from latentia.report.table_export import slug


class Followup(Shown, Record):
    _findings: Findings = PrivateAttr()  # without any follow-up, lest it hold itself
    _inputs: Sequence[Path] = PrivateAttr()

    def tables(self) -> Tables:
        return Tables(self._exhibits(), self._inputs)

    def figures(self, print_style: bool = False) -> Figures:
        return Figures(self._exhibits(), self._inputs, print_style)

    def prose(self) -> Prose:
        """A draft of its methods and results, with warnings and references."""
        return followup_prose(self._findings.result, self._found, self._names)

    def show(self, terminal: Terminal) -> None:
        terminal.heading(followup_title(self._found.spec))
        for section in self._sections():
            if section.table.rows or not section.figure:
                terminal.table(section.table)

    @property
    def _found(self) -> FollowupResult:
        return cast(FollowupResult, self)

    @property
    def _names(self) -> list[str] | None:
        return self._findings.class_names.get(str(self._found.spec.n_classes))

    def _sections(self) -> list[Section]:
        return followup_exhibits(self._findings, self._found)

    def _exhibits(self) -> dict[str, Section]:
        found: dict[str, Section] = {}
        for i, section in enumerate(self._sections(), 1):
            name = slug(section.table.title)
            found[f"{name}-{i}" if name in found else name] = section
        return found

    def _class_names(self) -> list[str]:
        return class_names(self._findings, self._found.spec.n_classes)


class Predictors(Followup, PredictorsResult):
    def with_reference(self, reference: int | str) -> Self:
        """Compare with another class, given by its number or name. Nothing is fitted again."""
        changed = with_reference(self, class_number(reference, self._class_names()))
        self.spec, self.equations = changed.spec, changed.equations
        return self

    def at(self, *values: Values) -> Self:
        """Give the tables and the report the probabilities at each of these sets of values."""
        spec = self._at(values)
        self.spec, self.predictions = spec, predictions(self, spec.at)
        return self

    def odds_ratios(self) -> pd.DataFrame:
        """One row for each class and term. `se` is of the logit; the interval, of the ratio."""
        names = self._class_names()
        return self._frame(
            {
                **self._place(i, names),
                "class": names[effect.class_number - 1],
                "reference": names[equation.reference - 1],
                "variable": effect.variable or "intercept",
                "category": effect.category,
                **_figures(effect.logit, logit="value", se="se"),
                **_figures(effect.odds_ratio, odds_ratio="value", lower="lower", upper="upper"),
                **_figures(effect.logit, p="p"),
            }
            for i, equation in enumerate(self.equations)
            for effect in equation.effects
        )

    def wald_tests(self) -> pd.DataFrame:
        return self._frame(map(_test, self.tests))

    def predict(self, values: Values | None = None) -> pd.DataFrame:
        """Probabilities at these values, with the other predictors at their means or shares."""
        names = self._class_names()
        return self._frame(
            {
                **self._place(i, names),
                "class": name,
                **_figures(chance, probability="value", se="se", lower="lower", upper="upper"),
            }
            for i, chances in enumerate(predict(self, self._at([values or {}]).at[0]))
            for name, chance in zip(names, chances, strict=True)
        )

    def _at(self, values: Sequence[Values]) -> PredictorsSpec:
        with readable_errors():
            return PredictorsSpec.model_validate(dict(self.spec) | {"at": values})

    def _place(self, i: int, names: list[str]) -> dict[str, str | None]:
        equation = self.equations[i]
        origin = " → ".join(names[number - 1] for number in equation.origin)
        return {"block": equation.block, "scope": equation.label, "from": origin or None}

    def _frame(self, rows: Any) -> pd.DataFrame:
        """One wave has no need of the columns that say where in a panel a number applies."""
        in_panel = self.equations[0].block != "classes"
        unused = [] if in_panel else ["block", "scope", "from"]
        return pd.DataFrame(rows).drop(columns=unused, errors="ignore")


class Outcomes(Followup, OutcomesResult):
    def estimates(self) -> pd.DataFrame:
        """Each class's mean of an outcome, or its share of each category."""
        rows = []
        for outcome in self.outcomes:
            categories: Sequence[str | None] = outcome.variable.categories or [None]
            by_class = outcome.shares or [[mean] for mean in outcome.means]
            for name, measures in zip(self._class_names(), by_class, strict=True):
                for category, measure in zip(categories, measures, strict=True):
                    place = {"outcome": outcome.variable.name, "category": category, "class": name}
                    rows.append(place | _figures(measure))
        return pd.DataFrame(rows).drop(columns="p")

    def wald_tests(self) -> pd.DataFrame:
        rows = [_test(each.test) | {"n": each.n} for each in self.outcomes]
        rows += [_test(self.joint.test) | {"n": self.joint.n}] if self.joint else []
        return pd.DataFrame(rows).drop(columns="block")

    def differences(self) -> pd.DataFrame:
        """The first class's mean or share, less the second's."""
        names = self._class_names()
        return pd.DataFrame(
            {
                "outcome": outcome.variable.name,
                "category": each.category,
                "first": names[each.classes[0] - 1],
                "second": names[each.classes[1] - 1],
                **_figures(each.difference),
            }
            for outcome in self.outcomes
            for each in outcome.differences
        )

    def slopes(self) -> pd.DataFrame:
        """The covariates' effects. `class` is empty where the classes share one."""
        names = self._class_names()
        return pd.DataFrame(
            {
                "outcome": outcome.variable.name,
                "outcome_category": each.outcome_category,
                "class": names[each.class_number - 1] if each.class_number else None,
                "variable": each.variable or "intercept",
                "category": each.category,
                **_figures(each.slope),
            }
            for outcome in self.outcomes
            for each in outcome.slopes
        )

    def _class_names(self) -> list[str]:
        classes, _ = compared_by(self._findings.result, self.spec, self._names)
        return [each.name for each in classes]


class Groups(Followup, GroupsResult):
    def comparison(self) -> pd.DataFrame:
        """One row for each model, with its test."""
        criteria = {"kind", "free_items", "n_parameters", "loglik", "aic", "bic", "ssbic"}
        return pd.DataFrame(
            model.model_dump(include=criteria)
            | {"usable": not model.flags}
            | (model.test.model_dump() if model.test else {})
            for model in self.models
        )

    def shares(self) -> pd.DataFrame:
        """The classes' shares in each group."""
        return pd.DataFrame(
            {"group": group.label, "class": name}
            | share.model_dump(include={"value", "se", "lower", "upper"})
            for group, own in zip(self.groups, self.basis.groups, strict=True)
            for name, share in zip(self._class_names(), own.shares, strict=True)
        )


AnyFollowup = Predictors | Outcomes | Groups
KINDS: Mapping[str, type[AnyFollowup]] = {
    "predictors": Predictors,
    "outcomes": Outcomes,
    "groups": Groups,
}


def class_number(which: object, names: Sequence[str]) -> int:
    """From a class's name or number."""
    numbers = [str(number) for number in range(1, len(names) + 1)]
    for known in (names, numbers) if isinstance(which, str) else (numbers,):
        if str(which) in known:
            return known.index(str(which)) + 1
    raise InputError(
        f"{which!r:.60} names no class. Give a number from 1 to {len(names)}, "
        f"or one of {listing(names, 12)}."
    )


def _figures(measure: Measure, **fields: str) -> dict[str, float]:
    """By column, with NaN for a figure that is missing, so that columns stay numeric."""
    fields = fields or {name: name for name in Measure.model_fields}
    return {column: _number(getattr(measure, field)) for column, field in fields.items()}


def _test(test: Wald) -> dict[str, Any]:
    return dict(test) | {"statistic": _number(test.statistic), "p": _number(test.p)}


def _number(figure: float | None) -> float:
    return float("nan") if figure is None else figure
