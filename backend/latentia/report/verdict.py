"""Which number of classes each index chooses, and what that adds up to."""

import math
from collections.abc import Sequence

from latentia.analyses.choice import CRITERIA, best_by, suggested_model
from latentia.analyses.compare import Score
from latentia.analyses.panel.spec import PanelSpec
from latentia.analyses.results import ClassModel, FitResult
from latentia.analyses.spec import FitSpec
from latentia.report.indices import COLUMNS
from latentia.report.states import worded
from latentia.report.text import class_count, joined, sentence_case

ALPHA = 0.05
TESTS = {"almr_p": "the aLMR test", "blrt_p": "the bootstrap test"}
_SUBSTANTIAL_BAYES_FACTOR = 3

Models = Sequence[ClassModel | Score]


def choices(result: FitResult) -> dict[str, int]:
    """By the fit table's column key. An index that has no usable choice is left out."""
    usable = [model for model in result.models if not model.flags]
    chosen: dict[str, int | None] = {
        key: best.n_classes
        for key in CRITERIA
        if is_contested(usable, key) and (best := best_by(result, key))
    }
    chosen |= {test: chosen_by_test(result.models, test) for test in ("vlmr_p", *_tests(result))}
    enough = math.log(_SUBSTANTIAL_BAYES_FACTOR)
    chosen["log_bayes_factor"] = next(
        (model.n_classes for model in usable if (model.log_bayes_factor or 0) > enough), None
    )
    if is_contested(usable, "correct_model_probability"):
        chosen["correct_model_probability"] = chosen.get("bic")
    return {key: n_classes for key, n_classes in chosen.items() if n_classes}


def is_contested(models: Models, key: str) -> bool:
    """A single value is the best only for want of a rival, as AICc often is in a small sample."""
    return sum(not model.flags and getattr(model, key) is not None for model in models) > 1


def chosen_by_test(models: Models, test: str) -> int | None:
    """The number of classes before the test's first failure to reject, if that model is usable."""
    last = _last_tested(models, test)
    if last is None or getattr(last, test) <= ALPHA:
        return None
    usable = [model.n_classes for model in models if not model.flags]
    return last.n_classes - 1 if last.n_classes - 1 in usable else None


def tests_restriction(spec: FitSpec) -> bool:
    """Whether the bootstrap test is of restrictions, and not of the number of states."""
    return isinstance(spec, PanelSpec) and spec.against is not None


def verdict(result: FitResult) -> str:
    """What the evidence supports and where it disagrees, in plain words."""
    return worded(result, _verdict(result))


def _verdict(result: FitResult) -> str:
    chosen = choices(result)
    if not result.models:
        return "No model has been fitted yet."
    if (best := suggested_model(result)) is None:
        return "None of these models is usable. Each is marked with the reason."
    suggested = best.n_classes
    if "bic" not in chosen:
        only = class_count(suggested)
        return f"The only usable model has {only}, so there is nothing to compare."

    # The Bayes factor and model probability restate BIC, and the VLMR the aLMR: they get no vote.
    voters: dict[int, list[str]] = {suggested: []}
    for key in (*CRITERIA, *TESTS):
        if key in chosen:
            voters.setdefault(chosen[key], []).append(key)
    insatiable = [TESTS[test] for test in _tests(result) if rejects_all(result.models, test)]
    largest = result.models[-1].n_classes
    unanimous = len(voters) == 1 and (suggested == largest or not insatiable)

    sentences = [_support(voters, suggested, unanimous)]
    if dissent := [_favour(keys, k) for k, keys in voters.items() if k != suggested]:
        sentences.append(f"But {'; '.join(dissent)}.")
    if insatiable:
        verb = "finds" if len(insatiable) == 1 else "find"
        sentences.append(
            f"{sentence_case(joined(insatiable))} {verb} every added class significant."
        )
    if (largest if TESTS["almr_p"] in insatiable else chosen.get("almr_p", 0)) > suggested:
        sentences.append("The aLMR is known to point to too many classes.")
    if suggested == largest:
        sentences.append("BIC is lowest for the largest model tried, so try more classes.")
    return " ".join(sentences)


def _tests(result: FitResult) -> list[str]:
    return [test for test in TESTS if test != "blrt_p" or not tests_restriction(result.spec)]


def _last_tested(models: Models, test: str) -> ClassModel | Score | None:
    """Where testing upwards ends: at the first p above the level, or before a missing one."""
    last = None
    for model in models:
        p = getattr(model, test)
        if p is None and model is models[0]:
            continue
        if p is None or (test == "blrt_p" and _could_not_reject(model)):
            break
        last = model
        if p > ALPHA:
            break
    return last


def _could_not_reject(model: ClassModel | Score) -> bool:
    """With under 19 draws p stays above the level, even if no draw reaches the statistic."""
    test = model.blrt if isinstance(model, ClassModel) else None
    return test is not None and test.n_exceeding == 0 and (len(test.draws) + 1) * ALPHA < 1


def rejects_all(models: Models, test: str) -> bool:
    last = _last_tested(models, test)
    return last is models[-1] and not last.flags and getattr(last, test) <= ALPHA


def _support(voters: dict[int, list[str]], suggested: int, unanimous: bool) -> str:
    keys, n_voters = voters[suggested], sum(map(len, voters.values()))
    if unanimous:
        lead = f"The evidence agrees on {class_count(suggested)}"
    elif 2 * len(keys) > n_voters:
        lead = f"Most of the evidence supports {class_count(suggested)}"
    else:
        return f"The evidence is divided: {_favour(keys, suggested)}."
    return f"{lead}: it is the choice of {joined(_names(keys))}."


def _favour(keys: list[str], n_classes: int) -> str:
    names = _names(keys)
    return f"{joined(names)} {'favour' if names[1:] else 'favours'} {class_count(n_classes)}"


def _names(keys: list[str]) -> list[str]:
    criteria = [COLUMNS[key].title for key in keys if key in CRITERIA]
    tests = [TESTS[key] for key in keys if key in TESTS]
    return (["every criterion"] if len(criteria) == len(CRITERIA) else criteria) + tests
