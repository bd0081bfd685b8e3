"""Testing one panel model within another, by the bootstrap where only that is valid."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from pydantic import Field

from latentia.analyses.blrt import run_analysis
from latentia.analyses.choice import suggested_model
from latentia.analyses.compare import Comparison, Score, labels, variants
from latentia.analyses.evidence import Blrt
from latentia.analyses.panel.results import NestedTest, PanelResult
from latentia.analyses.progress import Listener
from latentia.analyses.spec import Draws
from latentia.api.kinds import Assumption
from latentia.api.terminal import Terminal, as_text
from latentia.data.dataset import Dataset
from latentia.report.classes import fitted_model
from latentia.report.table import Table, columns, row
from latentia.report.text import format_number, format_p

Candidate = tuple[PanelResult, int]  # a fit, and a number of states

_METHODS = {
    "chi_square": "Chi-square",
    "scaled_chi_square": "Scaled chi-square",
    "bootstrap": "Bootstrap",
}


class Tested(NestedTest):
    """A test with the two models that it is of."""

    labels: list[str]
    models: list[Score]
    blrt: Blrt | None = Field(default=None, description="The draws, if the bootstrap was run.")

    def show(self, terminal: Terminal, title: str = "Likelihood ratio test") -> None:
        heads = columns(
            model="Model", k="States", p="Parameters", loglik="Log-likelihood", bic="BIC"
        )
        rows = [
            row(
                label,
                *(format_number(n, 0) for n in (model.n_classes, model.n_parameters)),
                format_number(model.loglik, 2),
                format_number(model.bic),
            )
            for label, model in zip(self.labels, self.models, strict=True)
        ]
        terminal.table(Table(title=title, columns=heads, rows=rows))
        if self.p is not None:
            df = f", df = {self.df:,}" if self.df and not self.blrt else ""
            figures = f"statistic = {format_number(self.statistic, 2)}{df}, p: {format_p(self.p)}"
            terminal.say(f"{_METHODS[self.method]} test: {figures}")
        terminal.say(self.message)

    def __repr__(self) -> str:
        return as_text(self.show)

    __str__ = __repr__


@dataclass
class Tester:
    dataset: Dataset
    workers: int | None = None
    on_progress: Listener | None = None

    def assumption(self, result: PanelResult, n_classes: int, which: Assumption) -> Tested:
        """Fit the model that differs only in this, and test the two."""
        fitted_model(result, n_classes)
        specs = variants(self.dataset.codebook, result.spec, which)
        [spec] = (spec for spec in specs if spec is not result.spec)
        spec = spec.model_copy(update={"classes": [n_classes]})
        other = run_analysis(self.dataset, spec, self.workers, self.on_progress)
        assert isinstance(other, PanelResult)
        names = labels(self.dataset.codebook, [result.spec, spec])
        return self.pair([(result, n_classes), (other, n_classes)], names, "auto")

    def all_pairs(self, results: Sequence[PanelResult], comparison: Comparison) -> list[Tested]:
        """Among more than two fits: only the pairs that are nested, and without any bootstrap."""
        tests, many = [], len(results) > 2
        for i, j in combinations(range(len(results)), 2):
            names = [comparison.fits[i].label, comparison.fits[j].label]
            for k, m in _sizes(results[i], results[j]):
                pair = [(results[i], k), (results[j], m)]
                tests.append(self.pair(pair, names, None if many else "auto"))
        return [test for test in tests if test.method != "none" or not many]

    def pair(self, pair: list[Candidate], names: list[str], draws: Draws | None) -> Tested:
        from latentia.analyses.panel.nesting import nested_test, null_of

        models = [next(m for m in result.models if m.n_classes == k) for result, k in pair]
        test = Tested(
            **dict(nested_test(self.dataset, *pair)),
            labels=names,
            models=[Score.model_validate(model, from_attributes=True) for model in models],
        )
        if draws and test.method == "bootstrap" and test.restricted is not None:
            (larger, k), null = pair[1 - test.restricted], null_of(*pair[test.restricted])
            changes = {"classes": [k], "against": null, "blrt": draws, "bootstrap": None}
            spec = larger.spec.model_copy(update=changes)
            [model] = run_analysis(self.dataset, spec, self.workers, self.on_progress).models
            test.blrt, test.p = model.blrt, model.blrt_p
            outcome = model.blrt.message if model.blrt else model.unavailable.get("blrt", "")
            test.message = f"{test.message} {outcome}".strip()
        return test


def _sizes(one: PanelResult, other: PanelResult) -> list[tuple[int, int]]:
    """Equal numbers of states from 2, or else the models that BIC selects, or the only ones."""
    fitted = [[m.n_classes for m in result.models if m.class_shares] for result in (one, other)]
    if equal := [(k, k) for k in fitted[0] if k > 1 and k in fitted[1]]:
        return equal
    if not all(fitted):
        return []
    k, m = (
        best.n_classes if (best := suggested_model(result)) else sizes[0]
        for result, sizes in zip((one, other), fitted, strict=True)
    )
    return [(k, m)]
