"""Reading a file, with its codebook, beside the plain library call."""

import functools
import tempfile
import time
from pathlib import Path

import pandas as pd
import pyreadstat

from benchmarks import datasets
from latentia.data.reader import read_dataset

FORMATS = {  # how each is written, and plainly read
    "csv": (functools.partial(pd.DataFrame.to_csv, index=False), pd.read_csv),
    "parquet": (pd.DataFrame.to_parquet, pd.read_parquet),
    "sav": (pyreadstat.write_sav, pyreadstat.read_sav),
    "dta": (pyreadstat.write_dta, pyreadstat.read_dta),
    "xlsx": (
        functools.partial(pd.DataFrame.to_excel, index=False),
        functools.partial(pd.read_excel, engine="calamine"),
    ),
}


def reading() -> None:
    print("\nElapsed time to read 30 five-point items: Latentia, then the library alone")
    with tempfile.TemporaryDirectory() as folder:
        for suffix, (write, read) in FORMATS.items():
            for n in (2000, 30_000) if suffix == "xlsx" else (2000, 100_000, 1_000_000):
                write(datasets.ratings(n, 30, 5), path := str(Path(folder) / f"data.{suffix}"))
                began = time.perf_counter()
                read_dataset(path)
                middle = time.perf_counter()
                read(path)
                ours, theirs = middle - began, time.perf_counter() - middle
                times = f"{ours:6.2f} s {theirs:6.2f} s {ours / theirs:5.1f} times"
                print(f"  {suffix:8} {n:9,} rows {times}", flush=True)
