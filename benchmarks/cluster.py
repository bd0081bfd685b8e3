"""One study on two local processes, and on a Dask cluster of two workers on this machine.

python -m benchmarks.cluster [REPLICATIONS] [REPEATS]
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from latentia.analyses.cluster import using_cluster
from latentia.analyses.simulation.designs import BUILT_IN
from latentia.analyses.simulation.run import run_study
from latentia.analyses.simulation.study import Study
from tests.cluster.support import Dask


def timed(study: Study, folder: Path, scheduler: str | None) -> tuple[float, dict]:
    """Either way, the time includes the workers' loading of Latentia."""
    began = time.perf_counter()
    with using_cluster(scheduler):
        result = run_study(study, folder / f"journal-{bool(scheduler)}", workers=2)
    return time.perf_counter() - began, result.model_dump(exclude={"seconds"})


def main(replications: int = 20, repeats: int = 3) -> None:
    study = Study(BUILT_IN["padgett-tipton"].model_copy(update={"replications": replications}))
    ratios = []
    print(f"{study.n_total:,} data sets\n\n| Local | Cluster | Ratio |\n|---|---|---|")
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as name:
            local, expected = timed(study, folder := Path(name), None)
            with Dask(folder).running() as dask:
                dask.add_workers("first", "second")
                remote, found = timed(study, folder, dask.address)
        assert found == expected, "The results differ."
        ratios.append(remote / local)
        print(f"| {local:.1f} s | {remote:.1f} s | {ratios[-1]:.3f} |", flush=True)
    print(f"\nThe cluster's time differs by {statistics.median(ratios) - 1:+.1%} (median).")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
