"""The commands and their options.

Each command imports what it needs when it runs, so that `--help` is instant.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option

if TYPE_CHECKING:
    from latentia.server.settings import Settings

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _option(metavar: str, help: str, *names: str, **more: Any) -> Any:
    return Option(*names, metavar=metavar, help=help, show_default=False, **more)


Host = Annotated[str | None, _option("ADDRESS", "The address to listen on. Default: 127.0.0.1.")]
Port = Annotated[int | None, _option("N", "The port, or 0 for any free one. Default: 8000.")]
DataDir = Annotated[Path | None, _option("DIR", "Where the server keeps everything.")]
File = Annotated[Path, Argument(metavar="FILE", help="The answers, one row for each person.")]
Starts = Annotated[int | None, _option("N", "Run exactly N random starts. Default: adaptive.")]
Seed = Annotated[int | None, _option("N", "Seeds the random starts. Default: 1.")]
Workers = Annotated[
    int | None,
    _option("N", "Threads for a fit. Default: one per core.", min=1, envvar="LATENTIA_WORKERS"),
]
Model = Annotated[
    int | None, _option("K", "Show and save the K-class model. Default: the one with lowest BIC.")
]
IdColumn = Annotated[
    str | None, _option("COLUMN", "The column that identifies people in saved classes.", "--id")
]
SaveClasses = Annotated[
    Path | None, _option("OUT.csv", "Save each person's class and posterior probabilities.")
]
Json = Annotated[bool, Option("--json", help="Print the whole result as JSON, and nothing else.")]


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"latentia {version('latentia')}")
        raise typer.Exit


@app.callback()
def latentia(
    version: Annotated[
        bool, Option("--version", help="Show the version and exit.", callback=_print_version)
    ] = False,
) -> None:
    """Latent class and latent profile analysis. With no command, starts the server."""


@app.command()
def serve(
    host: Host = None,
    port: Port = None,
    data_dir: DataDir = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the link.")] = False,
    jobs: Annotated[int | None, _option("N", "Analyses that run at once. Default: 2.")] = None,
    workers: Workers = None,
    max_upload_mb: Annotated[int | None, _option("MB", "The largest upload. Default: 500.")] = None,
    allowed_hosts: Annotated[
        str | None, _option("A,B", "Further host names that the server answers to.")
    ] = None,
) -> None:
    """Start the server, and open it in a browser, signed in."""
    settings = _settings(
        host=host,
        port=port,
        data_dir=data_dir,
        browser=False if no_browser else None,
        jobs=jobs,
        workers=workers,
        max_upload_mb=max_upload_mb,
        allowed_hosts=allowed_hosts,
    )
    from latentia.server.serve import serve

    serve(settings)


@app.command()
def token(data_dir: DataDir = None) -> None:
    """Print a new API token for the server's owner."""
    from latentia.server.accounts import issue_token, owner_id
    from latentia.server.folder import DataFolder

    with DataFolder(_settings(data_dir=data_dir).data_dir) as folder:
        print(issue_token(folder, owner_id(folder), "api"))


@app.command()
def link(host: Host = None, port: Port = None, data_dir: DataDir = None) -> None:
    """Print a new sign-in link for a running server."""
    from latentia.server.accounts import issue_link
    from latentia.server.folder import DataFolder

    settings = _settings(host=host, port=port, data_dir=data_dir)
    with DataFolder(settings.data_dir) as folder:
        print(issue_link(folder, settings.url(settings.port)))


@app.command()
def fit(
    file: File,
    items: Annotated[
        list[str] | None,
        _option("A,B,C", "The columns to model. Default: those that look like items."),
    ] = None,
    classes: Annotated[
        str | None, _option("1-5", "The numbers of classes, as 3, 1-5 or 2,4. Default: 1-5.")
    ] = None,
    treat: Annotated[
        Literal["categorical", "continuous"] | None,
        Option(help="How to model every item. Default: only measurements as continuous."),
    ] = None,
    categorical: Annotated[
        list[str] | None, _option("A,B", "Items that are categorical, whatever --treat says.")
    ] = None,
    continuous: Annotated[
        list[str] | None, _option("A,B", "Items that are continuous, whatever --treat says.")
    ] = None,
    variances: Annotated[
        Literal["equal", "varying"] | None,
        Option(help="Continuous items' variances across classes. Default: equal."),
    ] = None,
    covariances: Annotated[
        Literal["zero", "equal", "varying"] | None,
        Option(help="Continuous items' covariances within classes. Default: zero."),
    ] = None,
    frequency: Annotated[
        str | None, _option("COLUMN", "How many people each row stands for; '' for no column.")
    ] = None,
    missing: Annotated[
        list[str] | None, _option("CODES", "Further codes that mean 'no answer', as 9,-99.")
    ] = None,
    valid: Annotated[
        list[str] | None, _option("CODES", "Codes that are answers, though they look missing.")
    ] = None,
    starts: Starts = None,
    seed: Seed = None,
    workers: Workers = None,
    model: Model = None,
    id_column: IdColumn = None,
    save_classes: SaveClasses = None,
    as_json: Json = False,
) -> None:
    """Fit a model for each number of classes, and compare them.

    Options that take a list can be repeated. Give a name that contains a comma an option of its
    own, or put it in double quotes.
    """
    from latentia.analyses.spec import FitSpec
    from latentia.cli.analysis import Output, analyse
    from latentia.cli.arguments import parse_classes, parse_list, readable_errors
    from latentia.data.reader import read_dataset

    n_classes = None if classes is None else parse_classes(classes)
    dataset = read_dataset(file)
    columns = {column.name for column in dataset.codebook.columns}
    choices = _given(
        items=items and parse_list(items, columns),
        classes=n_classes,
        treat=treat,
        categorical=categorical and parse_list(categorical, columns),
        continuous=continuous and parse_list(continuous, columns),
        variances=variances,
        covariances=covariances,
        frequency=frequency,
        missing=missing and parse_list(missing),
        valid=valid and parse_list(valid),
        starts=starts,
        seed=seed,
    )
    with readable_errors():
        spec = FitSpec(**choices)
    analyse(dataset, spec, workers, Output(model, id_column, save_classes, as_json, [file]))


@app.command()
def run(
    file: File,
    spec_file: Annotated[
        Path,
        Argument(
            metavar="SPEC.json", help="The analysis, as in REST.", exists=True, dir_okay=False
        ),
    ],
    starts: Starts = None,
    seed: Seed = None,
    workers: Workers = None,
    model: Model = None,
    id_column: IdColumn = None,
    save_classes: SaveClasses = None,
    as_json: Json = False,
) -> None:
    """Run the analysis that a JSON file describes."""
    from codecs import BOM_UTF8

    from latentia.analyses.spec import FitSpec
    from latentia.cli.analysis import Output, analyse
    from latentia.cli.arguments import readable_errors
    from latentia.data.reader import read_dataset

    with readable_errors(f"In {spec_file}: "):
        written = FitSpec.model_validate_json(spec_file.read_bytes().removeprefix(BOM_UTF8))
    with readable_errors():
        spec = FitSpec(**dict(written) | _given(starts=starts, seed=seed))
    output = Output(model, id_column, save_classes, as_json, [file, spec_file])
    analyse(read_dataset(file), spec, workers, output)


def _settings(**flags: Any) -> "Settings":
    from latentia.cli.arguments import readable_errors
    from latentia.server.settings import Settings

    with readable_errors("In the flags or the LATENTIA_* variables: "):
        return Settings(**_given(**flags))


def _given(**options: Any) -> dict[str, Any]:
    """Only the options that the user gave, so that each default is set in one place."""
    return {name: value for name, value in options.items() if value is not None}
