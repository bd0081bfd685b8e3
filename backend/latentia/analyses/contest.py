"""One draw of a bootstrap: of the likelihood ratio test, or of G²."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from latentia.analyses.fit import solve
from latentia.analyses.panel.nesting import Embedding
from latentia.analyses.spec import FitSpec
from latentia.engine.climb import CONVERGED
from latentia.engine.lanes import Floats
from latentia.engine.model import Model
from latentia.engine.search import CLOSE
from latentia.engine.workers import ALONE, Check
from latentia.inference.bootstrap import resample
from latentia.inference.table_fit import Tables


@dataclass(frozen=True)
class Contest:
    """Each draw is new data from the `null` model, searched like the observed data."""

    null: Model
    theta: Floats
    model: Model
    spec: FitSpec
    statistic: float
    embedding: Embedding | None = None  # unless the null model simply has a class fewer

    def __call__(self, number: int, check: Check) -> float | None:
        null, embedding = self.null, self.embedding
        rng = np.random.default_rng([self.spec.seed, null.n_classes, number])
        answers = resample(null, self.theta, rng)
        search = partial(solve, spec=self.spec, workers=ALONE, tick=lambda _: check())
        smaller = search(null.on(answers), known=self.theta)
        larger = search(
            self.model.on(answers),
            smaller=None if embedding else smaller,
            known=embedding(smaller.theta) if embedding else None,
            # Further rounds of starts gain too little to matter in a draw that is far below.
            worthwhile=smaller.loglik + self.statistic / 2 - CLOSE,
        )
        if smaller.status != CONVERGED or larger.status != CONVERGED:
            return None
        return max(2 * (larger.loglik - smaller.loglik), 0.0)


@dataclass(frozen=True)
class Refit:
    """Each draw is new cases from the model, fitted from its estimates and from near them."""

    model: Model
    theta: Floats
    starts: Floats
    seed: int

    def __call__(self, number: int, check: Check) -> float | None:
        model = self.model
        rng = np.random.default_rng([self.seed, model.n_classes, number])
        answers = resample(model, self.theta, rng)
        runs = ALONE.run(model.on(answers), self.starts, lambda _: check())
        tables = Tables(answers, model.measurement.structure.n_categories)
        best = runs.loglik.argmax()
        if runs.status[best] != CONVERGED or not tables.is_known:
            return None
        return max(2 * (tables.best_loglik() - float(runs.loglik[best])), 0.0)
