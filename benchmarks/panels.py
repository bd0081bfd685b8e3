"""Latent Markov models beside whichever peers are installed, and how their time grows."""

import functools
import importlib.util
import time

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import latentia
from benchmarks import datasets
from benchmarks.peers import MAX_ITERATIONS, has_r_package, run_r
from benchmarks.timing import median_seconds
from latentia.engine.workers import TOLERANCE

STARTS, PEER_STARTS = 100, 4


def _waves(frame: pd.DataFrame, n_items: int) -> list[list[str]]:
    return np.reshape(frame.columns, (-1, n_items)).tolist()


def _hmmlearn(frame: pd.DataFrame, n_states: int) -> tuple[float, list[float]]:
    from hmmlearn.hmm import CategoricalHMM

    answers, lengths = frame.to_numpy().reshape(-1, 1) - 1, [frame.shape[1]] * len(frame)
    settings = {"n_iter": MAX_ITERATIONS, "tol": TOLERANCE, "implementation": "scaling"}
    with threadpool_limits(1):
        began = time.process_time()
        model = CategoricalHMM(n_states, random_state=1, **settings).fit(answers, lengths)
        return time.process_time() - began, [model.score(answers, lengths)]


def _compare(title: str, frame: pd.DataFrame, n_items: int, n_states: int) -> None:
    settings = {"classes": n_states, "stationary": True, "starts": STARTS, "workers": 1}
    job = functools.partial(latentia.panel, frame, _waves(frame, n_items), **settings)
    ours, seconds = job().models[0].loglik, median_seconds(job, time.process_time)
    print(f"\n{title}: CPU time for {STARTS} starts\n  {'Latentia':14} {seconds:8.3f} s")
    timings = {}
    if has_r_package("seqHMM"):
        timings["seqHMM"] = (
            PEER_STARTS,
            run_r("seqHMM", frame, PEER_STARTS, "HMM", [n_states, n_items]),
        )
    if n_items == 1 and importlib.util.find_spec("hmmlearn"):
        timings["hmmlearn"] = 1, _hmmlearn(frame, n_states)
    for name, (starts, (taken, [theirs])) in timings.items():
        taken *= STARTS / starts
        print(
            f"  {name:14} {taken:8.1f} s {taken / seconds:6.0f} times; our log-likelihood less "
            f"theirs: {ours - theirs:+.2f} (scaled from {starts} starts)",
            flush=True,
        )


def panels() -> None:
    _compare(
        "3,000 people, 8 waves, 1 five-point item, 4 states", datasets.panel(3000, 8, 1, 5, 4), 1, 4
    )
    _compare(
        "1,500 people, 3 waves, 6 binary items, 3 states", datasets.panel(1500, 3, 6, 2, 3), 6, 3
    )


def waves() -> None:
    print("\nElapsed time of 200 draws of G²: 1,500 people, 3 waves, 4 categories, 4 states")
    frame = datasets.panel(1500, 3, 1, 4, 4)
    for stationary in True, False:
        job = functools.partial(latentia.panel, frame, _waves(frame, 1), 4, stationary=stationary)
        assert job(bootstrap=200).models[0].bootstrap_p
        seconds = median_seconds(functools.partial(job, bootstrap=200), time.perf_counter)
        print(f"  {stationary = }: {seconds:.2f} s, with the default search before it")
    print(
        "\nCPU time of 3 stationary states, 24 starts and all errors: 500 people, 1 five-point item"
    )
    for n_waves in 50, 100, 500, 1000:
        frame, began = datasets.panel(500, n_waves, 1, 5, 3), time.process_time()
        latentia.panel(frame, _waves(frame, 1), 3, stationary=True, starts=24, workers=1)
        print(f"  {n_waves:5} waves {time.process_time() - began:6.2f} s", flush=True)
