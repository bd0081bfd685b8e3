"""How often default settings reach the reference maxima: python -m benchmarks.reliability"""

import argparse
import time
from collections import Counter
from itertools import product
from pathlib import Path

from latentia.analyses.fit import run_fit
from tests.panel import reference as panels
from tests.reference import CASES, load

SHARED = Path(__file__).resolve().parents[2] / "shared"


def check_panels(n_seeds: int) -> None:
    for case in panels.PANELS:
        dataset, models = panels.load(SHARED, case)
        misses = Counter[str]()
        for (expected, spec), seed in product(models, range(n_seeds)):
            [model] = run_fit(dataset, spec.model_copy(update={"seed": seed})).models
            misses[expected["id"]] += model.loglik < expected["loglik"] - 0.01
        print(f"{case:28} {len(models)} models; misses: {dict(+misses) or 'none'}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--alone", action="store_true", help="fit each K by itself")
    parser.add_argument("--panels", action="store_true", help="fit the panel models instead")
    options = parser.parse_args()
    if options.panels:
        check_panels(options.seeds)
    for case in [] if options.panels else CASES:
        enumeration, began = load(SHARED, case), time.process_time()
        expected = enumeration.expected
        reached, higher = Counter[int](), Counter[int]()
        for seed in range(options.seeds):
            for classes in [[k] for k in expected] if options.alone else [list(expected)]:
                for model in enumeration.fit(seed=seed, classes=classes).models:
                    gap = model.loglik - expected[model.n_classes]["loglik"]
                    proper = all(flag.code == "unidentified" for flag in model.flags)
                    reached[model.n_classes] += gap >= -0.01 and proper
                    higher[model.n_classes] += gap > 0.01
        cells = [
            f"K={k}: {reached[k]}" + f" ({higher[k]} higher)" * bool(higher[k]) for k in expected
        ]
        seconds = (time.process_time() - began) / options.seeds
        print(f"{case:38} {seconds:5.2f} s  {', '.join(cells)}", flush=True)


if __name__ == "__main__":
    main()
