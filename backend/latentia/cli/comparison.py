"""Several analyses, side by side in a terminal."""

from latentia.analyses.cluster import using_cluster
from latentia.analyses.compare import check_count
from latentia.analyses.labels import labels
from latentia.analyses.panel.spec import PanelSpec
from latentia.analyses.spec import FitSpec
from latentia.analyses.variants import By, PanelBy
from latentia.api.comparisons import Compared
from latentia.api.kinds import check_analysis, runnable_variants
from latentia.api.panels import result_type
from latentia.api.terminal import Terminal
from latentia.cli.running import introduce, print_json, progress_bar
from latentia.data.dataset import Dataset
from latentia.errors import InputError


def compare_specs(
    dataset: Dataset,
    given: list[FitSpec],
    by: By | PanelBy | None,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Those given, or the variants of the only one."""
    stdout, stderr = Terminal(), Terminal(stderr=True)
    first, specs = given[0], given
    if len(given) == 1:
        default: By | PanelBy = "stationarity" if isinstance(first, PanelSpec) else "treatment"
        specs = runnable_variants(dataset, first, by or default)
    elif by:
        raise InputError("--by varies one analysis, but there are several. Give one, or no --by.")
    check_count(len(specs))
    for spec in given:
        check_analysis(dataset, spec)
    results = []
    with using_cluster(scheduler):
        for spec, label in zip(specs, labels(dataset.codebook, specs), strict=True):
            with progress_bar(stderr, f"{label}: ") as advance:
                results.append(result_type(spec).run(dataset, spec, workers, advance))
        with progress_bar(stderr) as advance:
            compared = Compared.of(results, workers, advance)
    introduce(stderr if as_json else stdout, results[specs.index(first)], first)
    if as_json:
        print_json(compared)
    else:
        compared.show(stdout)
