"""Ready-made designs."""

from latentia.analyses.panel.results import PanelResult
from latentia.analyses.results import FitResult
from latentia.analyses.simulation.design import MAX_ANSWERS, MAX_PEOPLE, Design, Indicator

# Padgett and Tipton (2020), Table 1: [class][category]. Printed rows are rescaled to add up to 1.
_RESPONSES = {
    "unendorsed": [
        [0.05, 0, 0.05, 0.1, 0.8],
        [0.05, 0, 0.75, 0.15, 0.05],
        [0.9, 0, 0.05, 0.025, 0.025],
    ],
    "infrequent": [
        [0.049, 0.01, 0.05, 0.1, 0.8],
        [0.05, 0.01, 0.75, 0.149, 0.05],
        [0.9, 0.01, 0.049, 0.025, 0.025],
    ],
    "control": [
        [0.025, 0.025, 0.05, 0.2, 0.7],
        [0.05, 0.1, 0.7, 0.1, 0.05],
        [0.7, 0.2, 0.05, 0.025, 0.025],
    ],
}

BUILT_IN = {
    "padgett-tipton": Design(
        title="Padgett and Tipton (2020)",
        responses={
            name: [Indicator(copies=10, probabilities=rows)] for name, rows in _RESPONSES.items()
        },
        class_shares=[[0.45, 0.4, 0.15], [0.59, 0.26, 0.15], [0.89, 0.08, 0.03]],
        n=[500, 1000, 1500],
        treat=["categorical", "continuous"],
        merge=[[1, 2]],
        classes=[1, 2, 3, 4, 5],
        replications=1000,
    )
}


def at_own_size(result: FitResult) -> Design:
    """If a model of this result were the truth, how often would each index find it?"""
    n = min(max(result.n, 10), most_people(result))
    return Design(title="Which index can I trust?", n=[n], replications=200)


def over_sizes(result: FitResult) -> Design:
    """The same at other sample sizes, from far fewer people to four times as many."""
    sizes = (float(f"{result.n * 2.0**power:.2g}") for power in range(-4, 3))
    n = [min(max(round(size), 30), most_people(result)) for size in sizes]
    return Design(title="How many people would I need?", n=n, replications=100)


def most_people(result: FitResult) -> int:
    """In a simulated data set with its items and waves."""
    n_waves = len(result.waves) if isinstance(result, PanelResult) else 1
    return min(MAX_ANSWERS // (len(result.items) * n_waves), MAX_PEOPLE)
