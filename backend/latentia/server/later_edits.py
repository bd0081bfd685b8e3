"""The stored edits that a follow-up needs, beyond those that its analysis began with.

A follow-up's edits apply after the analysis's, so repeating one could undo it, as with `reverse`.
"""

from collections.abc import Iterable

from latentia.analyses.followups.spec import FollowupSpec, GroupsSpec, PredictorsSpec
from latentia.data.codebook import Codebook, find_columns
from latentia.data.edits import Edits, Recode
from latentia.data.recoding import settle_codebook
from latentia.server.tables import DatasetRow


def with_later_edits(spec: FollowupSpec, analysis: Edits, dataset: DatasetRow) -> FollowupSpec:
    """A field that was sent stands, even if it is empty."""
    names, stored = _exact(_columns(spec)), dataset.edits
    later: dict[str, object] = {}
    if "recode" not in spec.model_fields_set:
        # A yes/no column 'media [TV]' comes from splitting 'media'.
        split = _exact(name for recode in stored.recode if recode.split for name in recode.columns)
        sources = [s for s in split if any(name.startswith(f"{s} [") for name in names)]
        recodes: list[Recode] = []
        for name in dict.fromkeys(sources + names):
            recodes += _later_recodes(name, analysis, stored, dataset.codebook)
        later["recode"] = recodes
    for marks in {"decimal", "thousands"} & type(spec).model_fields.keys() - spec.model_fields_set:
        new = set(_exact(getattr(stored, marks))) - set(_exact(getattr(analysis, marks)))
        later[marks] = [name for name in names if name in new]
    return spec.model_copy(update=later)


def _later_recodes(name: str, analysis: Edits, stored: Edits, codebook: Codebook) -> list[Recode]:
    old, new = _recodes_of(name, analysis), _recodes_of(name, stored)
    if not new or new[: len(old)] == old:
        return new[len(old) :]
    # Some were withdrawn. Only `merge` and `reverse` do harm if they are applied twice.
    merged = [group for recode in old for group in recode.merge]
    later = [
        recode.model_copy(update={"merge": [g for g in recode.merge if g not in merged]})
        for recode in new
    ]

    def is_reversed(recodes: list[Recode]) -> bool:
        edits = stored.model_copy(update={"recode": splits + recodes})
        return find_columns(settle_codebook(codebook, edits), [name])[0].is_reversed

    splits = [Recode(columns=r.columns, split=True) for r in stored.recode if r.split]
    turned = is_reversed(old + later) != is_reversed(new)
    return later + [Recode(columns=[name], reverse=True)] * turned


def _recodes_of(name: str, edits: Edits) -> list[Recode]:
    ours = (recode for recode in edits.recode if name in _exact(recode.columns))
    return [recode.model_copy(update={"columns": [name]}) for recode in ours]


def _columns(spec: FollowupSpec) -> list[str]:
    if isinstance(spec, GroupsSpec):
        return [spec.group]
    if isinstance(spec, PredictorsSpec):
        return spec.predictors + [name for names in spec.varying.values() for name in names]
    return spec.outcomes + spec.adjust_for


def _exact(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(" ".join(name.split()) for name in names))
