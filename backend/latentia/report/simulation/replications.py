"""Every model of a study, read from its journal a piece at a time."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pandas as pd

from latentia.analyses.choice import CRITERIA
from latentia.analyses.simulation.design import MAX_CONDITIONS, format_shares
from latentia.analyses.simulation.journal import read_journal
from latentia.analyses.simulation.results import Simulation
from latentia.analyses.simulation.study import Study
from latentia.inference.criteria import information_criteria
from latentia.report.csv_export import csv_chunks

_TYPES = {
    **dict.fromkeys(["condition", "responses", "class_shares"], "str"),
    "n": "Int64",
    "missing": "float",
    "replication": "Int64",
    "treat": "str",
    **dict.fromkeys(["n_used", "n_classes", "n_parameters"], "Int64"),
    **dict.fromkeys(["loglik", *CRITERIA, "vlmr_p", "almr_p", "blrt_p"], "float"),
    "converged": "bool",
    "n_at_best": "Int64",
    **dict.fromkeys(["flag", "failure"], "str"),
    **dict.fromkeys(["accuracy", "entropy"], "float"),
}


def replication_csv(study: Study | Simulation, journal: Path) -> Iterator[bytes]:
    """One row for each replication, treatment and number of classes."""
    for i, frame in enumerate(replication_frames(study, journal)):
        piece = b"".join(csv_chunks(frame))
        yield piece.partition(b"\r\n")[2] if i else piece


def replication_frames(study: Study | Simulation, journal: Path) -> Iterator[pd.DataFrame]:
    """At least one, and the first has every condition. A result gives only what it has counted."""
    types = _TYPES | {f"{index}_pick": "Int64" for index in study.design.criteria}
    rows, size = _rows(study, journal), MAX_CONDITIONS * len(_treats(study))
    size *= len(study.design.classes)
    yield pd.DataFrame([*islice(rows, size)], columns=[*types]).astype(types)
    while piece := [*islice(rows, size)]:
        yield pd.DataFrame(piece, columns=[*types]).astype(types)


def _treats(study: Study | Simulation) -> list[str]:
    if isinstance(study, Study):
        return study.treats
    return [*dict.fromkeys(each.treat for each in study.convergence)]


def _rows(study: Study | Simulation, journal: Path) -> Iterator[dict[str, object]]:
    design, treats = study.design, _treats(study)
    places = [
        dict(each) | {"condition": each.label, "class_shares": format_shares(each.class_shares)}
        for each in study.conditions
    ]
    count = study.n_total if isinstance(study, Study) else study.n_done
    for unit, replication in enumerate(islice(read_journal(journal), count)):
        number, place = divmod(unit, len(places))
        for treat, outcome in zip(treats, replication.outcomes, strict=True):
            shared = places[place] | {"replication": number + 1, "treat": treat}
            shared |= {"n_used": outcome.n or None}
            picks = zip(design.criteria, outcome.picks, strict=True)
            shared |= {f"{index}_pick": pick for index, pick in picks}
            for k, model in zip(design.classes, outcome.models, strict=True):
                row = shared | vars(model) | {f"{test}_p": p for test, p in model.p.items()}
                row["n_classes"] = k
                row["failure"] = outcome.failure if model.flag == "failed" else None
                if model.loglik is not None and model.n_parameters is not None:
                    row |= information_criteria(model.loglik, model.n_parameters, outcome.n)
                if k == study.true_classes and (found := outcome.recovered):
                    row |= {"accuracy": found.accuracy, "entropy": found.entropy}
                yield row
