"""How often the tests reject a true two-class model at 5%: python -m benchmarks.calibration"""

import argparse
from collections import Counter

import numpy as np
import pandas as pd

import latentia


def binary(rng: np.random.Generator, n: int) -> np.ndarray:
    """Six items, with probabilities of 0.8 in one class and 0.2 in the other."""
    return 1 * (rng.random((n, 6)) < np.where(rng.random((n, 1)) < 0.6, 0.8, 0.2))


def normal(rng: np.random.Generator, n: int) -> np.ndarray:
    """Four items, 1.5 standard deviations apart."""
    return rng.normal(size=(n, 4)) + 1.5 * (rng.random((n, 1)) < 0.6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=400)
    n_samples = parser.parse_args().samples
    for design, n in (binary, 500), (normal, 200):
        given, rejected = Counter[str](), Counter[str]()
        for sample in range(n_samples):
            frame = pd.DataFrame(design(np.random.default_rng([n, sample]), n)).add_prefix("q")
            [model] = latentia.fit(frame, frame.columns, 3, blrt="auto", seed=sample).models
            for test in "blrt_p", "vlmr_p", "almr_p":
                if (p := getattr(model, test)) is not None:
                    given[test] += 1
                    rejected[test] += p <= 0.05
        rates = (f"{t} {rejected[t]} of {given[t]} ({rejected[t] / given[t]:.1%})" for t in given)
        print(f"{design.__name__}, n = {n}: {', '.join(rates)}", flush=True)


if __name__ == "__main__":
    main()
