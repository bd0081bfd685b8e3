"""Other programs, each run on one core with the given starts and Latentia's tolerance."""

import functools
import importlib.util
import os
import shutil
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from latentia.engine.workers import TOLERANCE

CLASSES = [2, 3, 4, 5]
MAX_ITERATIONS = 20_000

Timing = tuple[float, list[float]]  # CPU seconds, and the best log-likelihood for each K


@dataclass(frozen=True)
class Peer:
    name: str
    models: tuple[str, ...]  # "LCA", or mclust's names for covariance structures
    installed: Callable[[], bool]
    run: Callable[[pd.DataFrame, str, int], Timing]
    slow: bool = False  # timed on a tenth of the starts


def run_r(package: str, frame: pd.DataFrame, starts: int, model: str, sizes: list[int]) -> Timing:
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(path := Path(folder) / "data.csv", index=False)
        script = Path(__file__).with_suffix(".R")
        command = ["Rscript", script, package, path, starts, TOLERANCE, model, *sizes]
        one_core = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        output = subprocess.check_output(list(map(str, command)), env=one_core, text=True)
    seconds, *logliks = map(float, output.strip().splitlines()[-1].split())
    return seconds, logliks


def bootstrap_seconds(frame: pd.DataFrame, starts: int, draws: int) -> float:
    return run_r("poLCAParallel", frame, starts, "BLRT", [3, draws])[0]


@functools.cache
def has_r_package(package: str) -> bool:
    command = ["Rscript", "-e", f"library({package})"]
    found = shutil.which("Rscript") is not None
    return found and subprocess.run(command, capture_output=True).returncode == 0


def _r_peer(package: str, models: tuple[str, ...], slow: bool = False) -> Peer:
    def run(frame: pd.DataFrame, model: str, starts: int) -> Timing:
        return run_r(package, frame, starts, model, CLASSES)

    return Peer(package, models, functools.partial(has_r_package, package), run, slow)


def _time(estimators: list[Any], frame: pd.DataFrame) -> Timing:
    answers = frame.to_numpy()
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        began = time.process_time()
        logliks = [each.fit(answers).score(answers) * len(answers) for each in estimators]
        return time.process_time() - began, logliks


def _scikit_learn(frame: pd.DataFrame, model: str, starts: int) -> Timing:
    from sklearn.mixture import GaussianMixture

    mixture = functools.partial(
        GaussianMixture,
        covariance_type={"VVI": "diag", "EEE": "tied", "VVV": "full"}[model],
        n_init=starts,
        init_params="random_from_data",
        tol=TOLERANCE / len(frame),  # it watches the mean log-likelihood
        max_iter=MAX_ITERATIONS,
        random_state=1,
    )
    return _time([mixture(k) for k in CLASSES], frame)


def _stepmix(frame: pd.DataFrame, model: str, starts: int) -> Timing:
    from stepmix.stepmix import StepMix

    mixture = functools.partial(
        StepMix,
        measurement="categorical",
        n_init=starts,
        abs_tol=TOLERANCE / len(frame),  # it watches the mean log-likelihood
        max_iter=MAX_ITERATIONS,
        random_state=1,
        progress_bar=0,
    )
    return _time([mixture(k) for k in CLASSES], frame - 1)


def _importable(module: str) -> Callable[[], bool]:
    return lambda: importlib.util.find_spec(module) is not None


PEERS = [
    _r_peer("poLCAParallel", ("LCA",)),
    _r_peer("poLCA", ("LCA",), slow=True),
    Peer("StepMix", ("LCA",), _importable("stepmix"), _stepmix, slow=True),
    _r_peer("mclust", ("EEI", "VVI", "EEE", "VVV")),
    Peer("scikit-learn", ("VVI", "EEE", "VVV"), _importable("sklearn"), _scikit_learn, slow=True),
]
