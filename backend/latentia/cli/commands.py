"""The commands and their options.

Each command imports what it needs when it runs, so that `--help` is instant.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option

from latentia.cli import options as o

if TYPE_CHECKING:
    from latentia.server.settings import Settings

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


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
    host: o.Host = None,
    port: o.Port = None,
    data_dir: o.DataDir = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the link.")] = False,
    jobs: Annotated[int | None, o.option("N", "Analyses that run at once. Default: 2.")] = None,
    workers: o.Workers = None,
    max_upload_mb: Annotated[
        int | None, o.option("MB", "The largest upload. Default: 500.")
    ] = None,
    allowed_hosts: Annotated[
        str | None, o.option("A,B", "Further host names that the server answers to.")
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
def token(data_dir: o.DataDir = None) -> None:
    """Print a new API token for the server's owner."""
    from latentia.server.accounts import issue_token, owner_id
    from latentia.server.folder import DataFolder

    with DataFolder(_settings(data_dir=data_dir).data_dir) as folder:
        print(issue_token(folder, owner_id(folder), "api"))


@app.command()
def link(host: o.Host = None, port: o.Port = None, data_dir: o.DataDir = None) -> None:
    """Print a new sign-in link for a running server."""
    from latentia.server.accounts import issue_link
    from latentia.server.folder import DataFolder

    settings = _settings(host=host, port=port, data_dir=data_dir)
    with DataFolder(settings.data_dir) as folder:
        print(issue_link(folder, settings.url(settings.port)))


@app.command()
def fit(
    context: typer.Context,
    file: o.File,
    items: o.Items = None,
    classes: o.Classes = None,
    treat: o.Treat = None,
    categorical: o.Exceptions = None,
    ordinal: o.Exceptions = None,
    continuous: o.Exceptions = None,
    merge: o.Merges = None,
    missing: o.Missing = None,
    valid: o.Valid = None,
    order: o.Orders = None,
    decimal: o.Decimal = None,
    thousands: o.Thousands = None,
    frequency: o.Frequency = None,
    weight: o.Weight = None,
    cluster: o.Cluster = None,
    variances: o.Variances = None,
    covariances: o.Covariances = None,
    dependent: o.Dependent = None,
    blrt: o.Blrt = None,
    effort: o.Effort = None,
    starts: o.Starts = None,
    seed: o.Seed = None,
    workers: o.Workers = None,
    choose: o.Choose = None,
    reason: o.Reason = "",
    model: o.Model = None,
    details: o.Details = None,
    id_column: o.IdColumn = None,
    save_classes: o.SaveClasses = None,
    as_json: o.Json = False,
) -> None:
    """Fit a model for each number of classes, and weigh the evidence for each.

    Options that take a list can be repeated. Give a name that contains a comma an option of its
    own, or put it in double quotes.
    """
    from latentia.cli.analysis import Output, analyse
    from latentia.cli.arguments import parse_spec
    from latentia.data.reader import read_dataset

    dataset = read_dataset(file)
    output = Output(choose, reason, model, details or [], id_column, save_classes, as_json, [file])
    analyse(dataset, parse_spec(context.params, dataset.codebook), workers, output)


@app.command()
def compare(
    context: typer.Context,
    file: o.File,
    by: Annotated[
        Literal["treatment", "structure", "merge", "dependence"],
        Option(help="What differs between the fits."),
    ] = "treatment",
    items: o.Items = None,
    classes: o.Classes = None,
    treat: o.Treat = None,
    categorical: o.Exceptions = None,
    ordinal: o.Exceptions = None,
    continuous: o.Exceptions = None,
    merge: o.Merges = None,
    missing: o.Missing = None,
    valid: o.Valid = None,
    order: o.Orders = None,
    decimal: o.Decimal = None,
    thousands: o.Thousands = None,
    frequency: o.Frequency = None,
    weight: o.Weight = None,
    cluster: o.Cluster = None,
    variances: o.Variances = None,
    covariances: o.Covariances = None,
    dependent: o.Dependent = None,
    blrt: o.Blrt = None,
    effort: o.Effort = None,
    starts: o.Starts = None,
    seed: o.Seed = None,
    workers: o.Workers = None,
    as_json: o.Json = False,
) -> None:
    """Fit variants of one analysis, and put them side by side.

    By treatment: categorical, ordinal and continuous. By structure: continuous items' variances
    and covariances. By merge or by dependence: without and with --merge or --dependent.
    """
    from latentia.cli.arguments import parse_spec
    from latentia.cli.comparison import compare_variants
    from latentia.data.reader import read_dataset

    dataset = read_dataset(file)
    compare_variants(dataset, parse_spec(context.params, dataset.codebook), by, workers, as_json)


@app.command()
def run(
    file: o.File,
    spec_file: Annotated[
        Path,
        Argument(
            metavar="SPEC.json", help="The analysis, as in REST.", exists=True, dir_okay=False
        ),
    ],
    blrt: o.Blrt = None,
    starts: o.Starts = None,
    seed: o.Seed = None,
    workers: o.Workers = None,
    choose: o.Choose = None,
    reason: o.Reason = "",
    model: o.Model = None,
    details: o.Details = None,
    id_column: o.IdColumn = None,
    save_classes: o.SaveClasses = None,
    as_json: o.Json = False,
) -> None:
    """Run the analysis that a JSON file describes."""
    from codecs import BOM_UTF8

    from latentia.analyses.spec import FitSpec
    from latentia.api.settings import make_spec, readable_errors
    from latentia.cli.analysis import Output, analyse
    from latentia.data.reader import read_dataset

    with readable_errors(f"In {spec_file}: "):
        written = FitSpec.model_validate_json(spec_file.read_bytes().removeprefix(BOM_UTF8))
    spec = make_spec(dict(written) | _given(blrt=blrt, starts=starts, seed=seed))
    inputs = [file, spec_file]
    output = Output(choose, reason, model, details or [], id_column, save_classes, as_json, inputs)
    analyse(read_dataset(file), spec, workers, output)


def _settings(**flags: Any) -> "Settings":
    from latentia.api.settings import readable_errors
    from latentia.server.settings import Settings

    with readable_errors("In the flags or the LATENTIA_* variables: "):
        return Settings(**_given(**flags))


def _given(**options: Any) -> dict[str, Any]:
    """Only the options that the user gave, so that each default is set in one place."""
    return {name: value for name, value in options.items() if value is not None}
