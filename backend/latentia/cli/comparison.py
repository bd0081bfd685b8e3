"""Variants of an analysis, side by side in a terminal."""

from latentia.analyses.compare import By, labels, variants
from latentia.analyses.spec import FitSpec
from latentia.api.comparisons import Compared
from latentia.api.terminal import Terminal
from latentia.cli.running import fit_with_progress, introduce, print_json
from latentia.data.dataset import Dataset


def compare_variants(
    dataset: Dataset, spec: FitSpec, by: By, workers: int | None, as_json: bool
) -> None:
    stdout, stderr = Terminal(), Terminal(stderr=True)
    specs = variants(dataset.codebook, spec, by)
    results = [
        fit_with_progress(dataset, variant, workers, stderr, f"{label}: ")
        for variant, label in zip(specs, labels(dataset.codebook, specs), strict=True)
    ]
    compared = Compared.of(results)
    introduce(stderr if as_json else stdout, results[specs.index(spec)], spec)
    if as_json:
        print_json(compared)
    else:
        compared.show(stdout)
