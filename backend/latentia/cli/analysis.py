"""One analysis in a terminal: checked, run, followed up, shown and saved."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from latentia.analyses.cluster import using_cluster
from latentia.analyses.followups.spec import FollowupSpec
from latentia.analyses.panel.preview import preview
from latentia.analyses.panel.spec import PanelSpec
from latentia.analyses.results import ClassModel, FitResult
from latentia.api import display
from latentia.api.followups import Predictors
from latentia.api.nesting import Tester
from latentia.api.panels import Panel, result_type
from latentia.api.terminal import Terminal
from latentia.cli.arguments import spell
from latentia.cli.request import Request
from latentia.cli.running import fraction_bar, introduce, print_json, progress_bar
from latentia.errors import InputError
from latentia.report.data_files import class_names
from latentia.report.followups import followup_title
from latentia.report.model_tables import model_tables
from latentia.report.states import worded


def analyse(request: Request) -> None:
    request.check()
    spec = request.archive.spec
    if not (request.preview and isinstance(spec, PanelSpec)):
        with using_cluster(request.scheduler):
            Run(request).complete()
    elif request.as_json:
        print_json(preview(request.dataset, spec))
    else:
        display.show_preview(Terminal(), preview(request.dataset, spec), request.model)


@dataclass
class Run:
    """Once the models are fitted, a step that fails stops no other. It is reported at the end."""

    request: Request
    stdout: Terminal = field(default_factory=Terminal)
    stderr: Terminal = field(default_factory=lambda: Terminal(stderr=True))
    failures: list[str] = field(default_factory=list)

    def complete(self) -> None:
        request, archive = self.request, self.request.archive
        if note := archive.version_note():
            self.stderr.say(f"Note: {note}")
        with progress_bar(self.stderr) as advance:
            self.result = result = result_type(archive.spec).run(
                request.dataset, archive.spec, request.workers, advance, request.inputs
            )
        result.adopt(archive)
        introduce(self.stderr if request.as_json else self.stdout, result, archive.spec)
        k = request.wanted or (result.suggested.n_classes if result.suggested else None)
        try:
            self._follow(archive.followups)
            with self._attempt():
                self._take_further(k)
        except KeyboardInterrupt:
            self._show(k)
            raise
        self._show(k)
        self._save(k)
        if self.failures:
            raise InputError(" ".join(dict.fromkeys(self.failures)))

    def _take_further(self, k: int | None) -> None:
        request, result = self.request, self.result
        if k is None:
            if request.needs_model:
                raise InputError(_NONE_USABLE)
            return
        _fitted(result, k)
        if request.choose is not None:
            result.choose(_fitted(result, request.choose), request.reason or "")
        if request.class_order:
            try:
                result.reorder(k, request.order)
            except InputError as error:  # Names and references would land on the wrong classes.
                raise InputError(f"{error} Nothing was reordered, named or followed up.") from error
        if request.class_names:
            result.name_classes(k, request.names)
        for which in request.assumptions if isinstance(result, Panel) else []:
            assert isinstance(result, Panel)
            with self._attempt(), progress_bar(self.stderr, f"Testing {which}: ") as advance:
                tester = Tester(request.dataset, request.workers, advance)
                result.tests[which] = tester.assumption(result, k, which)
        self._follow(request.questions.specs(result.spec, class_names(result.findings, k)))
        for followup in result.followups if request.questions.values else []:
            if isinstance(followup, Predictors) and followup.spec.n_classes == k:
                followup.at(*request.questions.values)

    def _follow(self, specs: Sequence[FollowupSpec]) -> None:
        for spec in specs:
            title = followup_title(spec)
            with self._attempt(f"{title}. "), fraction_bar(self.stderr, title) as tick:
                self.result.follow(spec, self.request.workers, tick)

    def _show(self, k: int | None) -> None:
        request, result, stdout = self.request, self.result, self.stdout
        if request.as_json:
            display.show_advice(self.stderr, result, spell)
            print_json(result)
        else:
            display.show_fit(stdout, result, result.choice, spell)
            display.show_advice(stdout, result, spell)
            display.show_search(stdout, result, spell)
            self._show_models(k)
        made = ["follow-ups"] * request.needs_model + ["files"] * any(
            request.saving.tasks(result, k)
        )
        if k and made:
            subject = f"The {' and '.join(made)}"
            model = worded(result, f"the {k}-class model")
            self.stderr.say(f"{subject} are of {model} ({request.why}).")

    def _show_models(self, k: int | None) -> None:
        result, stdout, details = self.result, self.stdout, self.request.details or []
        if k and not (isinstance(result, Panel) and k in details):
            with self._attempt():
                reason = "" if self.request.wanted else f" ({self.request.why})"
                names = result.class_names.get(str(k))
                display.show_model(stdout, result, _fitted(result, k), names, reason, spell)
        for n_classes in details:
            with self._attempt():
                _fitted(result, n_classes)
                stdout.heading(worded(result, f"Details of the {n_classes}-class model"))
                names = result.class_names.get(str(n_classes))
                display.show_tables(stdout, model_tables(result, n_classes, names), spell)
        for which, test in result.tests.items() if isinstance(result, Panel) else []:
            test.show(stdout, f"Test of {'equal ' * (which == 'measurement')}{which}")
        for followup in result.followups:
            followup.show(stdout)

    def _save(self, k: int | None) -> None:
        for what, save in self.request.saving.tasks(self.result, k):
            with self._attempt(f"Could not save {what}. "):
                save()
                self.stderr.say(f"Saved {what}")

    @contextmanager
    def _attempt(self, place: str = "") -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.failures.append(f"{place}{error}")


_NONE_USABLE = "No model is usable, so none was tested or followed up. Pick one with --model."


def _fitted(result: FitResult, n_classes: int) -> ClassModel:
    model = next(model for model in result.models if model.n_classes == n_classes)
    if model.class_shares is None:
        reasons = " ".join(flag.message for flag in model.flags)
        raise InputError(worded(result, f"The {n_classes}-class model was not fitted. ") + reasons)
    return model
