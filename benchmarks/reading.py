"""Reading a file, with its codebook, beside the plain library call."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
import psutil
import pyreadstat

from benchmarks import datasets
from latentia.data.reader import read_dataset
from tests.data.test_formats import WRITERS

SHAPES = [(2000, 30), (100_000, 30), (1_000_000, 30), (1000, 5000)]
read_workbook = partial(pd.read_excel, engine="calamine")
FORMATS = {  # the plain call, and the shapes; large workbooks take minutes to write
    "csv": (pd.read_csv, SHAPES),
    "parquet": (pd.read_parquet, SHAPES),
    "sav": (pyreadstat.read_sav, SHAPES),
    "dta": (pyreadstat.read_dta, SHAPES),
    "sas7bdat": (pyreadstat.read_sas7bdat, SHAPES),
    "xls": (read_workbook, SHAPES[:1]),
    "ods": (read_workbook, SHAPES[:1]),
    "xlsx": (read_workbook, SHAPES[:2]),
}


def cpu_seconds(job: Callable[[], object]) -> float:
    """The mean of as many runs as fill half a second, counting the process that reads .xls."""

    def in_children() -> float:
        return sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())

    before, began, n_runs = in_children(), time.process_time(), 0
    while (own := time.process_time() - began) < 0.5:
        job()
        n_runs += 1
    return (own + in_children() - before) / n_runs


def reading() -> None:
    print("\nCPU time to read five-point items: Latentia, then the library alone")
    with tempfile.TemporaryDirectory() as folder:
        for suffix, (read, shapes) in FORMATS.items():
            path = str(Path(folder) / f"data.{suffix}")
            for shape in shapes:
                WRITERS[suffix](datasets.ratings(*shape, 5), path)
                jobs = [partial(read_dataset, path), partial(read, path)]
                for job in jobs if shape == SHAPES[0] else []:
                    job()  # loads the libraries
                ours, theirs = map(cpu_seconds, jobs)
                times = f"{ours:7.3f} s {theirs:7.3f} s {ours / theirs:5.1f} times"
                print(f"  {suffix:8} {shape[0]:9,} × {shape[1]:5,} {times}", flush=True)
