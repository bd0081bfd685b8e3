"""What a study returns, finished or not. Every share is of all the replications so far."""

from pydantic import Field

from latentia.analyses.record import Record
from latentia.analyses.simulation.design import Condition, Design, Index


class Cell(Record):
    condition: str = Field(description="Its label.")
    treat: str = Field(description="One of the design's, or 'mixed' for the population's own mix.")
    n_replications: int


class Rate(Cell):
    """How one index chooses. Intervals are Wilson's, at 95%."""

    criterion: Index
    correct: float = Field(description="The share of replications in which it finds the truth.")
    lower: float
    upper: float
    picks: list[float] = Field(description="The share for each of the design's `classes`.")
    pick_intervals: list[tuple[float, float]]
    undecided: float = Field(description="The share in which it had no usable model to choose.")


class Convergence(Cell):
    """The lists have a share for each of the design's `classes`."""

    all_converged: float = Field(
        description="The share in which every model converged or was skipped."
    )
    converged: list[float]
    replicated: list[float] = Field(description="Two or more starts reached the best value.")
    flagged: list[float] = Field(description="Found unusable, so that no index could choose it.")
    n_failed: int = Field(description="Replications in which some model could not be fitted.")
    first_failure: str | None


class Parameter(Record):
    kind: str
    name: str
    true: float
    bias: float
    bias_se: float | None = Field(description="The Monte Carlo error of the bias.")
    rmse: float
    coverage: float = Field(description="Of its 95% interval. One that is absent has missed.")
    no_interval: float = Field(description="The share on a boundary or not identified.")


class Recovery(Cell):
    """The model with the true number of classes, matched to them, wherever it was usable."""

    n_usable: int
    accuracy: float | None = Field(description="The share of people put in their true class.")
    entropy: float | None
    parameters: list[Parameter]


class Simulation(Record):
    version: str
    design: Design = Field(description="With its defaults filled in.")
    true_classes: int
    is_panel: bool
    notes: list[str]
    conditions: list[Condition]
    n_done: int = Field(description="Data sets so far, over all conditions.")
    n_total: int
    seconds: float = Field(description="The processor time that they took.")
    rates: list[Rate]
    convergence: list[Convergence]
    recovery: list[Recovery]
