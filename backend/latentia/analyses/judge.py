"""The evidence that needs derivatives or several models. It follows the search, so that it does
not hold back the first results."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

from latentia.analyses.evidence import Vlmr
from latentia.analyses.kinds import KINDS
from latentia.analyses.misfit import Misfit
from latentia.analyses.results import ClassModel, FitResult
from latentia.analyses.sample import Sample
from latentia.engine.climb import CONVERGED
from latentia.engine.derivatives import Point, point_of
from latentia.engine.mixture import Mixture
from latentia.engine.search import Solution
from latentia.engine.workers import Check, Workers
from latentia.inference import vlmr
from latentia.inference.criteria import correct_model_probabilities
from latentia.inference.identification import Blind, blind_directions
from latentia.inference.information import MAX_PARAMETERS, Information

NO_MAXIMUM = "The search found no proper maximum for this model."


def judge(
    sample: Sample,
    result: FitResult,
    solutions: Sequence[Solution],
    workers: Workers,
    tick: Callable[[float], None],
) -> None:
    """`solutions` are in rising order. They include those fitted only to be tested against."""
    # Jobs fill in copies, so that a listener never sees a model that is half done.
    models = {m.n_classes: m.model_copy(update={"unavailable": {}}) for m in result.models}
    previous: tuple[Solution, Information | None] | None = None
    n_done = 0

    def check() -> None:
        tick(n_done / len(solutions))

    if not solutions:
        return
    misfit, blind = Misfit(sample, solutions[0].model.answers), _blind(solutions, check)
    outcomes = workers.each(partial(_examine, sample, models, blind), solutions, check)
    for solution, (point, information) in zip(solutions, outcomes, strict=True):
        if model := models.get(solution.model.n_classes):
            misfit.add_to(model, point)
            if previous and sample.is_ladder:
                _test(sample, model, information, *previous, check)
        previous, n_done = (solution, information), n_done + 1
    result.models = [*models.values()]
    _weigh(result.models)


def _blind(solutions: Sequence[Solution], check: Check) -> dict[int, Blind]:
    """The models that no data could identify. Below a one-wave model that can be, all can."""
    found = {}
    for model in reversed([solution.model for solution in solutions]):
        if model.map.n_parameters <= MAX_PARAMETERS:
            if blind := blind_directions(model, check):
                found[model.n_classes] = blind
            elif isinstance(model, Mixture):
                break
    return found


def _examine(
    sample: Sample,
    models: dict[int, ClassModel],
    blind: dict[int, Blind],
    solution: Solution,
    check: Check,
) -> tuple[Point, Information | None]:
    """The information is None unless a test can rest on it."""
    point, size = point_of(solution.model, solution.theta), solution.model.map.n_parameters
    n_classes = solution.model.n_classes
    model = models.get(n_classes, ClassModel(n_classes=n_classes, n_parameters=size))
    if solution.status != CONVERGED:
        model.unavailable["estimates"] = NO_MAXIMUM
        return point, None
    if size > MAX_PARAMETERS:
        model.unavailable["estimates"] = (
            f"Standard errors and the identification check need at most {MAX_PARAMETERS:,} "
            f"parameters, and this model has {size:,}."
        )
        return point, None
    information = Information(point, sample.sampling, check)
    flag = KINDS[sample.spec.kind].add_errors(sample, model, information, blind.get(n_classes))
    if flag is None:
        model.scaling_factor = information.scaling_factor
    else:
        model.flags = [*model.flags, flag]
    return point, None if model.flags else information


def _test(
    sample: Sample,
    model: ClassModel,
    information: Information | None,
    smaller: Solution,
    smaller_information: Information | None,
    check: Check,
) -> None:
    if information is None or smaller_information is None:
        which = "This model" if information is None else f"The model with one {sample.noun} fewer"
        model.unavailable["vlmr"] = model.unavailable.get(
            "estimates", f"{which} is not usable, so the test does not apply."
        )
        return
    assert model.loglik is not None  # it was fitted
    statistic, adjusted = vlmr.statistics(
        model.loglik - smaller.loglik, model.n_parameters - smaller.model.map.n_parameters, sample.n
    )
    weights, mean, sd = vlmr.reference(information, smaller_information, check)
    model.vlmr = Vlmr(statistic=statistic, adjusted_statistic=adjusted, mean=mean, sd=sd)
    model.vlmr_p, model.almr_p = (vlmr.upper_tail(weights, x) for x in (statistic, adjusted))


def _weigh(models: Sequence[ClassModel]) -> None:
    usable = [(model, model.bic) for model in models if model.bic is not None and not model.flags]
    chances = correct_model_probabilities([bic for _, bic in usable])
    for (model, _), chance in zip(usable, chances, strict=True):
        model.correct_model_probability = chance
    for (model, bic), (larger, larger_bic) in pairwise(usable):
        if larger.n_classes == model.n_classes + 1:
            model.log_bayes_factor = (larger_bic - bic) / 2
