"""Why our rates differ from Padgett and Tipton's: python -m benchmarks.padgett_tipton"""

import numpy as np

import latentia
from latentia.analyses.simulation.designs import BUILT_IN
from latentia.analyses.simulation.replicate import ALPHA, Ladder
from latentia.analyses.simulation.study import Study
from latentia.engine.derivatives import point_of
from latentia.engine.workers import ALONE, one_blas_thread
from latentia.inference import vlmr
from latentia.inference.information import Information

PAPER, REPLICATIONS = BUILT_IN["padgett-tipton"], 200
FIRST_SHARES = {"class_shares": PAPER.class_shares[:1]}


def depth(responses: str, treat: str, n: int) -> None:
    print(f"\n{responses}, .45/.40/.15, n = {n}, {treat}: the rates by the search's starts")
    one = PAPER.model_copy(
        update=FIRST_SHARES | {"responses": {responses: PAPER.responses[responses]}}
    )
    for starts, finished in (1, 1), (4, 4), (20, 4), (160, 32):
        search = {"starts": starts, "finished": finished, "replications": REPLICATIONS}
        rates = latentia.simulate(one, n=n, treat=treat, **search).rates
        shown = "  ".join(f"{rate.criterion} {rate.correct:.2f}" for rate in rates)
        print(f"  {starts:3} starts, {finished:2} finished: {shown}", flush=True)


def _without_first_class(ladder: Ladder) -> tuple[float, float]:
    """The aLMR's p for four classes, and how far below its best the smaller model is, if that is
    fitted from one start: the larger model less its first class."""
    sample, three, four = ladder.sample, ladder.rungs[3], ladder.rungs[4]
    model, theta = three.solution.model, four.solution.theta[:, 1:].copy()
    theta[0] /= theta[0].sum()
    run = ALONE.run(model, model.map.parameters(theta[None]), lambda _: None)
    points = (
        point_of(four.solution.model, four.solution.theta),
        point_of(model, model.map.theta(run.parameters[0])),
    )
    informations = (Information(point, sample.sampling, lambda: None) for point in points)
    weights = vlmr.reference(*informations, lambda: None).weights
    gain = four.solution.loglik - run.loglik[0]
    adjusted = vlmr.statistics(gain, four.size - three.size, sample.n)[1]
    return vlmr.upper_tail(weights, adjusted), three.solution.loglik - run.loglik[0]


def smaller_model() -> None:
    print("\n.45/.40/.15, n = 1000, categorical: three classes fitted from the four-class solution")
    changes = {"n": [1000], "treat": ["categorical"], "classes": [3, 4]}
    study = Study(PAPER.model_copy(update=FIRST_SHARES | changes))
    for condition, population, [treatment], _ in study.settings:
        found = []
        for number in range(REPLICATIONS):
            answers = population.draw(condition.n, 0, np.random.default_rng(number))
            found.append(
                _without_first_class(Ladder(study.design, treatment.sample(answers, number), set()))
            )
        p, gap = np.array(found).T
        print(
            f"  {condition.label:11} it ends 10 or more too low in {np.mean(gap >= 10):.2f}, "
            f"and the aLMR keeps three classes in {np.mean(p > ALPHA):.2f}",
            flush=True,
        )


if __name__ == "__main__":
    depth("unendorsed", "categorical", 1500)
    depth("control", "continuous", 500)
    with one_blas_thread():
        smaller_model()
