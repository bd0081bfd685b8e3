"""The options that several commands share. An analysis's are named like the spec's fields."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option


def option(metavar: str, help: str, *names: str, **more: Any) -> Any:
    return Option(*names, metavar=metavar, help=help, show_default=False, **more)


Host = Annotated[str | None, option("ADDRESS", "The address to listen on. Default: 127.0.0.1.")]
Port = Annotated[int | None, option("N", "The port, or 0 for any free one. Default: 8000.")]
DataDir = Annotated[Path | None, option("DIR", "Where the server keeps everything.")]

File = Annotated[Path, Argument(metavar="FILE", help="The answers, one row for each person.")]
Items = Annotated[
    list[str] | None, option("A,B,C", "The columns to model. Default: those that look like items.")
]
Classes = Annotated[
    str | None, option("1-5", "The numbers of classes, as 3, 1-5 or 2,4. Default: 1-5.")
]
Treat = Annotated[
    Literal["categorical", "ordinal", "continuous"] | None,
    Option(help="How to model every item. Default: only measurements as continuous."),
]
Exceptions = Annotated[
    list[str] | None, option("A,B", "Items to treat this way, whatever --treat says.")
]
Merges = Annotated[
    list[str] | None,
    option("1,2[@A,B]", "Categories to read as one, in every item that has them or in A and B."),
]
Missing = Annotated[
    list[str] | None, option("CODES", "Further codes that mean 'no answer', as 9,-99.")
]
Valid = Annotated[
    list[str] | None, option("CODES", "Codes that are answers, though they look missing.")
]
Orders = Annotated[
    list[str] | None, option("LOW,...,HIGH", "The answers of a scale in order, lowest first.")
]
Decimal = Annotated[
    list[str] | None, option("A,B", "Columns in which 1,3 or 1.200 is a decimal number.")
]
Thousands = Annotated[
    list[str] | None, option("A,B", "Columns in which 1,200 or 1.200 is twelve hundred.")
]
Frequency = Annotated[
    str | None, option("COLUMN", "How many people each row stands for; '' for no column.")
]
Weight = Annotated[str | None, option("COLUMN", "Sampling weights.")]
Cluster = Annotated[str | None, option("COLUMN", "Clusters, for cluster-robust standard errors.")]
Variances = Annotated[
    Literal["equal", "varying"] | None,
    Option(help="Continuous items' variances across classes. Default: equal."),
]
Covariances = Annotated[
    Literal["zero", "equal", "varying"] | None,
    Option(help="Continuous items' covariances within classes. Default: zero."),
]
Dependent = Annotated[
    list[str] | None, option("A,B", "A pair of items that stay associated within a class.")
]
Blrt = Annotated[
    str | None,
    option("DRAWS|auto", "Run the bootstrap likelihood ratio test; auto stops when it is clear."),
]
Effort = Annotated[int | None, option("N", "Search harder, with N times the whole budget.")]
Starts = Annotated[int | None, option("N", "Run exactly N random starts. Default: adaptive.")]
Seed = Annotated[int | None, option("N", "Seeds the random starts. Default: 1.")]
Workers = Annotated[
    int | None,
    option("N", "Threads for a fit. Default: one per core.", min=1, envvar="LATENTIA_WORKERS"),
]

Choose = Annotated[int | None, option("K", "Record that you choose the K-class model.")]
Reason = Annotated[str, option("TEXT", "Why you choose it.")]
Model = Annotated[
    int | None, option("K", "Show and save the K-class model. Default: your choice, or BIC's.")
]
Details = Annotated[
    list[int] | None, option("K", "Print the K-class model's estimates, tests and diagnostics.")
]
IdColumn = Annotated[
    str | None, option("COLUMN", "The column that identifies people in saved classes.", "--id")
]
SaveClasses = Annotated[
    Path | None, option("OUT.csv", "Save each person's class and posterior probabilities.")
]
Json = Annotated[bool, Option("--json", help="Print the whole result as JSON, and nothing else.")]
