"""Comparing fits from Python."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Self, get_args

from pydantic import Field

from latentia.analyses import compare as analysis
from latentia.analyses.cluster import using_cluster
from latentia.analyses.compare import Comparison, check_count
from latentia.analyses.panel.spec import PanelSpec
from latentia.analyses.progress import Listener
from latentia.analyses.spec import FitSpec
from latentia.analyses.variants import By, PanelBy
from latentia.api.fits import Fit
from latentia.api.kinds import runnable_variants
from latentia.api.nesting import Tested, Tester, models_table, tests_table
from latentia.api.notebook import Shown
from latentia.api.panels import Panel, result_type
from latentia.api.survey import Data, paths_of, prepare
from latentia.api.terminal import Terminal
from latentia.data.dataset import Dataset
from latentia.data.wording import listing
from latentia.errors import InputError
from latentia.report.advice import advice
from latentia.report.comparison_tables import comparison_tables, ranked_groups, ranking
from latentia.report.states import table_in_states
from latentia.report.verdict import verdict


class Compared(Shown, Comparison):
    """A comparison with the whole result of each of its fits."""

    tests: list[Tested] = Field(description="Of panel models that lie within one another.")
    results: list[Panel | Fit]

    @classmethod
    def of(
        cls,
        results: list[Panel | Fit],
        workers: int | None = None,
        on_progress: Listener | None = None,
    ) -> Self:
        check_count(len(results))
        dataset = results[0]._dataset
        if not all(_same_cells(result._dataset, dataset) for result in results):
            raise InputError(
                "These fits are of different data. Fit them all to the same frame or file, and "
                "use settings such as 'items' and 'merge' for their differences."
            )
        comparison = analysis.compare(dataset, results)
        panels = [result for result in results if isinstance(result, Panel)]
        tests = Tester(dataset, workers, on_progress).all_pairs(panels, comparison)
        return cls(**dict(comparison), tests=tests, results=results)

    def show(self, terminal: Terminal) -> None:
        fits, is_panel = self.fits, isinstance(self.results[0], Panel)
        enumerated = not is_panel or any(fit.models[1:] for fit in fits)
        if is_panel:
            models = [(fit.label, model) for fit in fits for model in fit.models]
            terminal.table(models_table("Fit of each model", models))
        if enumerated:
            for table in comparison_tables(self):
                terminal.table(table_in_states(table) if is_panel else table)
        else:
            notes = [table_in_states(ranking(self, group)).note for group in ranked_groups(self)]
            terminal.say(" ".join(filter(None, [*notes, self.why_not_comparable])))
        if nested := [test for test in self.tests if test.restricted is not None]:
            terminal.table(tests_table(nested))
        elif self.tests:
            terminal.say(self.tests[0].message)
        if enumerated:
            terminal.heading("Each fit on its own")
            for fit, result in zip(fits, self.results, strict=True):
                terminal.say(f"{fit.label}: {verdict(result)}")
        found = (each for result in self.results for each in advice(result))
        if warning := next((each for each in found if each.code == "few_categories"), None):
            terminal.heading(warning.title)
            terminal.say(warning.text)


def compare(
    *sources: Fit | Panel | Sequence[Fit | Panel] | Data,
    by: By | PanelBy | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> Compared:
    """Put fits of the same data side by side: what each selects, and how far they agree.

    - `compare(first, second, ...)` compares finished fits.
    - `compare(result, by=...)` fits the variants of one.
    - `compare(data, by=..., **settings)` fits them all, with the settings of `fit`.

    `by` is "treatment", "structure", "merge" or "dependence"; for a panel it is "stationarity",
    "measurement" or "recipe". Panel models are also tested against each other.
    """
    given: list[Any] = []
    for source in sources:
        given += source if isinstance(source, list | tuple) else [source]
    fits = [source for source in given if isinstance(source, Fit | Panel)]
    if by is None and len(fits) == len(given) and not settings:
        with using_cluster(scheduler):
            return Compared.of(fits, workers)
    ways = get_args(By) + get_args(PanelBy)
    if by is None or by not in ways or len(given) != 1:
        raise InputError(
            "Give compare() either several fits alone, or one fit or data set and 'by'. "
            f"The choices for 'by' are {listing(ways, len(ways))}."
        )
    data, base = (fits[0]._dataset, dict(fits[0].spec)) if fits else (given[0], {})
    kind = type(fits[0].spec) if fits else PanelSpec if by in get_args(PanelBy) else FitSpec
    dataset, spec = prepare(data, base | settings, kind)
    run = partial(result_type(spec).run, inputs=fits[0]._inputs if fits else paths_of(data))
    with using_cluster(scheduler):
        results = [
            fits[0] if fits and variant == fits[0].spec else run(dataset, variant, workers)
            for variant in runnable_variants(dataset, spec, by)
        ]
        return Compared.of(results, workers)


def _same_cells(one: Dataset, other: Dataset) -> bool:
    # Through pandas, because to Arrow a missing measurement never equals another.
    return one is other or bool(one.table.to_pandas().equals(other.table.to_pandas()))
