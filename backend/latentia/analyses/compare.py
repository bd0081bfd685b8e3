"""Several fits of one data set side by side: what each selects, and how far they agree."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import combinations, product
from textwrap import shorten
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from latentia.analyses.choice import CRITERIA, Criterion, best_by
from latentia.analyses.evidence import TableFit
from latentia.analyses.panel.recipes import RECIPES
from latentia.analyses.panel.spec import PanelSpec, Place
from latentia.analyses.record import Record
from latentia.analyses.results import FitResult, Flag, ItemSummary
from latentia.analyses.spec import FitSpec
from latentia.analyses.structure import check_spec
from latentia.data.cells import answer_key
from latentia.data.codebook import Codebook, Column
from latentia.data.dataset import Dataset
from latentia.data.design import read_frequencies
from latentia.data.edits import Recode
from latentia.data.selection import TREATMENTS, Item, Treatment, choose_columns, choose_items
from latentia.data.wording import counted, listing
from latentia.engine.options import Covariances, Variances
from latentia.errors import InputError

MAX_FITS = 12

By = Literal["treatment", "structure", "merge", "dependence"]
PanelBy = Literal["stationarity", "measurement", "recipe"]


class Score(Record):
    """What a comparison needs of one model."""

    n_classes: int
    n_parameters: int
    loglik: float | None
    aic: float | None
    aicc: float | None
    bic: float | None
    ssbic: float | None
    caic: float | None
    awe: float | None
    entropy: float | None
    almr_p: float | None
    flags: list[Flag]
    table_fit: TableFit | None = None
    bootstrap_p: float | None = None


class ComparedFit(Record):
    label: str = Field(description="What sets it apart from the other fits.")
    models: list[Score]
    selected: dict[Criterion, int] = Field(
        description="The number of classes that each criterion selects, if any is usable."
    )


class Best(Record):
    fit: int = Field(description="A position in `fits`.")
    n_classes: int


class Group(Record):
    """Fits whose criteria can be compared with each other, and with no others."""

    fits: list[int] = Field(description="Positions in `fits`.")
    best: dict[Criterion, Best] = Field(description="Among all the usable models of these fits.")


class Agreement(Record):
    """How far two models put the same people together, each person in their likeliest class."""

    fit: int = Field(description="A position in `fits`.")
    other_fit: int
    n_classes: int
    other_n_classes: int
    selected: bool = Field(description="Whether BIC selects each model within its own fit.")
    n: int = Field(description="The people whom both classify.")
    adjusted_rand_index: float = Field(description="1 for the same classes, about 0 by chance.")
    share_agreeing: float = Field(description="With the classes paired to agree the most.")
    matches: list[int | None] = Field(
        description="[class]: the other model's class that it is paired with, from 1."
    )
    cross_table: list[list[int]] = Field(description="[class][other model's class]: people.")


class Comparison(Record):
    fits: list[ComparedFit]
    groups: list[Group]
    why_not_comparable: str | None = Field(description="Null if all fits are in one group.")
    agreements: list[Agreement] = Field(
        description="For each two fits: their selected models, then the usable models with equal "
        "numbers of classes, from 2. Empty for panels."
    )


def variants(codebook: Codebook, spec: FitSpec, by: By | PanelBy) -> list[FitSpec]:
    """The specs to compare, with `spec` itself among them."""
    is_panel = isinstance(spec, PanelSpec)
    if by not in (ways := get_args(PanelBy if is_panel else By)):
        raise InputError(
            f"{'A panel' if is_panel else 'An analysis of one wave'} cannot be varied by {by}. "
            f"The choices are {listing(ways)}."
        )
    base = spec.model_copy(update={"class_order": {}})  # another model has other classes
    found = (
        _panel_variants(base, by) if isinstance(base, PanelSpec) else _variants(codebook, base, by)
    )
    distinct = {fingerprint(codebook, each): each for each in [*found, spec]}
    if len(distinct) < 2:
        raise InputError(f"There is nothing to compare by {by}, because {_NEEDS[by]}")
    return list(distinct.values())


def fingerprint(codebook: Codebook, spec: FitSpec) -> str:
    """Equal for specs that ask for the same analysis in different words."""
    if isinstance(spec, PanelSpec):
        return spec.model_dump_json(exclude={"blrt", "against", "bootstrap", "class_order"})
    items = choose_items(codebook, spec)
    n_continuous = sum(item.treat == "continuous" for item in items)
    idle = {"variances", "covariances"} if n_continuous == 0 else set()
    settings = spec.model_dump_json(exclude={"items", "treat", "class_order", *TREATMENTS, *idle})
    return repr([(item.name, item.treat) for item in items]) + settings


def labels(codebook: Codebook, specs: Sequence[FitSpec]) -> list[str]:
    """Name each spec by the settings in which the specs differ."""
    if len({spec.kind for spec in specs}) > 1:
        raise InputError(
            "A panel cannot be compared with an analysis of one wave. Compare one kind."
        )
    traits: list[list[str]] = [[] for _ in specs]
    for describe in partial(_traits, codebook), _particulars, _search_traits:
        traits = [known + describe(spec) for known, spec in zip(traits, specs, strict=True)]
        names = _differences(traits)
        if len(set(names)) == len(names):
            break
    else:
        names = [f"fit {i}: {name}".removesuffix(": ") for i, name in enumerate(names, 1)]
    return [name[0].upper() + name[1:] for name in names]


def restrictions(spec: PanelSpec) -> list[str]:
    """How the chains differ from those of the plain recipe, in the words of the labels."""
    plain = _dynamic_traits(PanelSpec(recipe=spec.recipe, group=spec.group))
    return [
        trait for trait, usual in zip(_dynamic_traits(spec), plain, strict=True) if trait != usual
    ]


def reversed_columns(spec: FitSpec) -> list[str]:
    """The modelled ones that the edits leave turned round."""
    edits = _edits(spec, _modelled_columns(spec))
    turns = Counter(column for column, recode in edits if recode.reverse)
    return [column for column, n in turns.items() if n % 2]


def compare(dataset: Dataset, results: Sequence[FitResult]) -> Comparison:
    """All `results` must come from `dataset`."""
    check_count(len(results))
    names = labels(dataset.codebook, [result.spec for result in results])
    fits = [_compared(name, result) for name, result in zip(names, results, strict=True)]
    bases = [_basis(result) for result in results]
    groups = [[i for i, other in enumerate(bases) if other == basis] for basis in bases]
    is_panel = isinstance(results[0].spec, PanelSpec)
    return Comparison(
        fits=fits,
        groups=[_group(fits, members) for i, members in enumerate(groups) if members[0] == i],
        why_not_comparable=_why_not_comparable(bases),
        agreements=[] if is_panel else list(_agreements(dataset, results, fits)),
    )


def check_count(n_fits: int) -> None:
    if not 2 <= n_fits <= MAX_FITS:
        raise InputError(f"A comparison needs from 2 to {MAX_FITS} fits, but got {n_fits:,}.")


def adjusted_rand_index(cross_table: NDArray[np.float64]) -> float:
    """Hubert and Arabie's. Whole numbers are exact here, however many people there are."""

    def pairs(counts: NDArray[np.float64]) -> int:
        return sum(int(count) * (int(count) - 1) // 2 for count in counts.flat)

    both, total = pairs(cross_table), pairs(cross_table.sum(keepdims=True))
    first, second = pairs(cross_table.sum(1)), pairs(cross_table.sum(0))
    most = total * (first + second) - 2 * first * second
    return 2 * (total * both - first * second) / most if most else 1.0


_NEEDS: dict[By | PanelBy, str] = {
    "treatment": "these items allow only one. Choose items with three or more ordered categories.",
    "structure": "no item is continuous. Treat the items as continuous, or compare by treatment.",
    "merge": "no categories are merged. Give the categories to merge.",
    "dependence": "no pair of items is dependent. Give a dependent pair.",
    "measurement": "a manifest chain has no responses to estimate. Choose a latent recipe.",
    "recipe": "the others need a single item. Compare by stationarity or measurement.",
}


def _variants(codebook: Codebook, spec: FitSpec, by: str) -> list[FitSpec]:
    """Those that cannot run are left out."""
    check_spec(codebook, spec)
    chosen = choose_columns(codebook, spec)
    names = [item.name for item, _ in chosen]
    found: list[FitSpec] = []
    for changes in _changes(spec, chosen, by):
        with suppress(InputError):
            variant = spec.model_copy(update={"items": names, **changes})
            check_spec(codebook, variant)
            found.append(variant)
    return found


def _panel_variants(spec: PanelSpec, by: str) -> list[FitSpec]:
    changes: list[dict[str, Any]]
    match by:
        case "stationarity":
            changes = [{"stationary": True}, {"stationary": False}]
        case "measurement" if all(chain.exact for chain in RECIPES[spec.recipe].chains):
            changes = []
        case "measurement":
            freer = "free" if spec.measurement == "equal" else spec.measurement
            changes = [{"measurement": "equal"}, {"measurement": freer}]
        case _:
            several = len(spec.waves[0] if spec.waves else spec.items or []) > 1
            changes = [{"recipe": n} for n, r in RECIPES.items() if not (several and r.is_manifest)]
    return [spec.model_copy(update={"against": None, **each}) for each in changes]


def _changes(spec: FitSpec, chosen: list[tuple[Item, Column]], by: str) -> list[dict[str, Any]]:
    match by:
        case "treatment":
            return [_treating_scales_as(treat, chosen) for treat in TREATMENTS]
        case "structure":
            several = sum(item.treat == "continuous" for item, _ in chosen) > 1
            structures = product(
                get_args(Covariances) if several else ["zero"], get_args(Variances)
            )
            return [{"covariances": c, "variances": v} for c, v in structures]
        case "merge":
            unmerged = [recode.model_copy(update={"merge": []}) for recode in spec.recode]
            merged = any(item.merged for item, _ in chosen)
            return [{"merge": [], "recode": unmerged}] if merged else []
        case _:
            return [{"dependent": []}]


def _treating_scales_as(treat: Treatment, chosen: list[tuple[Item, Column]]) -> dict[str, Any]:
    """Measurements stay continuous. Labels have no order, and two answers need none."""
    wanted: dict[str, Treatment] = {}
    for item, column in chosen:
        if item.treat == "continuous" and column.kind == "continuous":
            wanted[item.name] = "continuous"
        elif column.ordered and len(column.categories) > 2:
            wanted[item.name] = treat
        else:
            wanted[item.name] = "categorical"
    changes: dict[str, Any] = {"treat": treat}
    for other in TREATMENTS:
        changes[other] = [name for name in wanted if wanted[name] == other != treat]
    return changes


def _differences(traits: list[list[str]]) -> list[str]:
    """For each spec, those of its traits that not all share."""
    differing = [column for column in zip(*traits, strict=True) if len(set(column) - {""}) > 1]
    return [", ".join(filter(None, (c[i] for c in differing))) for i in range(len(traits))]


def _traits(codebook: Codebook, spec: FitSpec) -> list[str]:
    """In words; empty where a setting has no effect."""
    return [
        *(
            _panel_traits(spec)
            if isinstance(spec, PanelSpec)
            else _item_traits(spec, choose_items(codebook, spec))
        ),
        *_edit_traits(spec),
        counted(len(spec.dependent), "dependent pair") if spec.dependent else "no dependent pairs",
        "; ".join(f"only {column} {'/'.join(kept)}" for column, kept in spec.only.items())
        or "all rows",
        f"weighted by {spec.weight}" if spec.weight else "unweighted",
        f"clustered by {spec.cluster}" if spec.cluster else "unclustered",
    ]


def _edit_traits(spec: FitSpec) -> list[str]:
    """Of the columns that are modelled, if the spec names them."""
    edits = _edits(spec, _modelled_columns(spec))
    missing = sorted({*spec.missing, *(code for _, recode in edits for code in recode.missing)})
    n_reversed = len(reversed_columns(spec))
    n_ordered = len({column for column, recode in edits if recode.order})
    return [
        f"{'/'.join(missing)} missing" if missing else "no further missing codes",
        f"{n_reversed:,} reversed" if n_reversed else "none reversed",
        f"{n_ordered:,} reordered" if n_ordered else "none reordered",
    ]


def _modelled_columns(spec: FitSpec) -> set[str]:
    if isinstance(spec, PanelSpec) and spec.waves:
        return {name for wave in spec.waves for name in wave if name}
    return set(spec.items or [])


def _edits(spec: FitSpec, among: set[str]) -> list[tuple[str, Recode]]:
    """Each edit in turn, once for each of its columns. An empty `among` stands for all."""
    return [
        (name, recode)
        for recode in spec.recode
        for name in dict.fromkeys(" ".join(name.split()) for name in recode.columns)
        if name in among or not among
    ]


def _recode_text(recode: Recode) -> str:
    parts = [
        recode.split and "split",
        recode.missing and f"missing {'/'.join(recode.missing)}",
        recode.valid and f"valid {'/'.join(recode.valid)}",
        " < ".join(recode.order),
        recode.reverse and "reversed",
        *map("+".join, recode.merge),
        recode.type,
    ]
    return f"{listing(recode.columns, 2)} {' '.join(str(part) for part in parts if part)}"


def _search_traits(spec: FitSpec) -> list[str]:
    starts = counted(spec.starts, "start") if spec.starts else f"search effort {spec.effort}"
    return [starts, f"seed {spec.seed}"]


def _particulars(spec: FitSpec) -> list[str]:
    """What is too long for a label, unless nothing else tells the specs apart."""
    pairs = "; ".join(map(" with ".join, spec.dependent))
    merges = "; ".join("+".join(merge.categories) for merge in spec.merge)
    particulars = [pairs and f"dependent {pairs}", merges and f"merging {merges}"]
    recodes = "; ".join(map(_recode_text, spec.recode))
    particulars.append(shorten(recodes, 80, placeholder=" …") or "unedited")
    if isinstance(spec, PanelSpec):
        fixed = "; ".join(f"{_place(cell)} = {cell.value:g}" for cell in spec.fixed)
        tied = "; ".join(" = ".join(map(_place, places)) for places in spec.tied)
        particulars += [shorten(text, 60, placeholder=" …") for text in (fixed, tied)]
    one, many = ("state", "states") if isinstance(spec, PanelSpec) else ("class", "classes")
    sizes = f"{'/'.join(map(str, spec.classes))} {one if spec.classes == [1] else many}"
    return [*particulars, sizes]


def _place(place: Place) -> str:
    named = place.model_dump(exclude_defaults=True, exclude={"block", "value"})
    if place.block == "transitions" and place.state:
        named = {"from": ",".join(map(str, [*named.pop("before", []), named.pop("state")]))} | named
    return " ".join([place.block, *(f"{name} {value}" for name, value in named.items())])


def _panel_traits(spec: PanelSpec) -> list[str]:
    title = RECIPES[spec.recipe].title.removesuffix(" or latent transition")
    return [
        title.lower().replace("markov", "Markov"),
        counted(len(spec.waves), "wave") if spec.waves else "",
        counted(len(spec.waves[0] if spec.waves else spec.items or []), "item"),
        f"grouped by {spec.group}" if spec.group else "ungrouped",
        *_dynamic_traits(spec),
        "" if RECIPES[spec.recipe].is_manifest else spec.treat or "default treatment",
        f"{spec.variances} variances",
        f"{'no' if spec.covariances == 'zero' else spec.covariances} covariances",
        "merged" if spec.merge or any(recode.merge for recode in spec.recode) else "not merged",
    ]


def _dynamic_traits(spec: PanelSpec) -> list[str]:
    first, *others = RECIPES[spec.recipe].chains
    measurement = spec.measurement.replace("first_wave_free", "free first-wave")

    def equal(blocks: Sequence[str], over: str) -> str:
        return f"{' and '.join(sorted(blocks)) or 'nothing'} equal over {over}"

    return [
        counted(spec.chains, "chain"),
        f"order {spec.markov_order}",
        "stationary" if spec.stationary else "not stationary",
        "" if first.exact else f"{measurement} measurement",
        equal(spec.equal_over_chains, "chains") if spec.chains > 1 or others else "",
        equal(spec.equal_over_groups, "groups") if spec.group else "",
        counted(len(spec.fixed), "fixed value") if spec.fixed else "nothing fixed",
        counted(len(spec.tied), "tie") if spec.tied else "no ties",
    ]


def _item_traits(spec: FitSpec, items: list[Item]) -> list[str]:
    treated = Counter(item.treat for item in items)
    mixture = " + ".join(f"{treated[treat]} {treat}" for treat in TREATMENTS if treated[treat])
    n_merged = sum(len(whole.parts) for item in items for whole in item.merged)
    covariances = "no" if spec.covariances == "zero" else spec.covariances
    return [
        counted(len(items), "item"),
        mixture if len(treated) > 1 else items[0].treat,
        f"{spec.variances} variances" if treated["continuous"] else "",
        f"{covariances} covariances" if treated["continuous"] else "",
        f"{n_merged:,} categories merged" if n_merged else "not merged",
    ]


def _compared(label: str, result: FitResult) -> ComparedFit:
    chosen = {criterion: best_by(result, criterion) for criterion in CRITERIA}
    return ComparedFit(
        label=label,
        models=[Score.model_validate(model, from_attributes=True) for model in result.models],
        selected={criterion: model.n_classes for criterion, model in chosen.items() if model},
    )


def _basis(result: FitResult) -> dict[str, object]:
    """What a likelihood is the likelihood of, keyed by the words for a difference in it."""
    spec, items = result.spec, result.items
    continuous = {item.name for item in items if item.treat == "continuous"}
    is_wide = isinstance(spec, PanelSpec) and spec.waves
    measured = _modelled_columns(spec) if is_wide else continuous
    edits = _edits(spec, measured) if continuous else []
    return {
        "use different waves": _waves(spec),
        "use different items": {item.name for item in items},
        "treat the same item as continuous and as categories, and a density is not a probability": (
            continuous
        ),
        "merge categories differently": {
            (item.name, *sorted(whole.parts)) for item in items for whole in item.merged
        },
        "read the same cells as different numbers": [
            set(spec.decimal),
            set(spec.thousands),
            # An order changes only the model of an ordinal item, but the data of a continuous one.
            # A reversal only mirrors the data, which leaves their density as it is.
            spec.order if continuous else [],
            {column: recode.order for column, recode in edits if recode.order},
        ],
        "count or weight the rows differently": (spec.frequency or None, spec.weight or None),
        "use different rows": {
            column: set(map(answer_key, kept)) for column, kept in spec.only.items()
        },
        "use different answers, as when other codes are read as missing": [
            result.n,
            {item.name: _answers(item) for item in items},
            # A result does not list the values of a continuous item.
            [set(map(answer_key, codes)) for codes in (spec.missing, spec.valid) if continuous],
            _settled_codes(edits),
        ],
    }


def _answers(item: ItemSummary) -> object:
    """How often each answer was given, in whichever way the spec asked for that."""
    wholes = {whole.label: min(whole.parts) for whole in item.merged}
    counts = zip(item.categories, item.counts, strict=True)
    return item.n_missing, {answer_key(wholes.get(label, label)): n for label, n in counts if n}


def _settled_codes(edits: list[tuple[str, Recode]]) -> dict[tuple[str, str], bool]:
    """By column and code: whether the last edit that lists it makes it missing."""
    return {
        (column, answer_key(code)): code in recode.missing
        for column, recode in edits
        for code in recode.missing + recode.valid
    }


def _waves(spec: FitSpec) -> object:
    if not isinstance(spec, PanelSpec):
        return None
    return (spec.id, spec.wave) if spec.wave else [set(wave) for wave in spec.waves or []]


def _why_not_comparable(bases: list[dict[str, object]]) -> str | None:
    # Only each pair's first difference: other items would imply several of the later ones.
    reasons = dict.fromkeys(
        next(reason for reason in one if one[reason] != other[reason])
        for one, other in combinations(bases, 2)
        if one != other
    )
    if not reasons:
        return None
    return f"The criteria cannot be compared between fits that {'; or that '.join(reasons)}."


def _group(fits: list[ComparedFit], members: list[int]) -> Group:
    best = {}
    for criterion in CRITERIA:
        rivals = [
            (getattr(model, criterion), i, model.n_classes)
            for i in members
            for model in fits[i].models
            if model.n_classes == fits[i].selected.get(criterion)
        ]
        if rivals:
            _, fit, n_classes = min(rivals)
            best[criterion] = Best(fit=fit, n_classes=n_classes)
    return Group(fits=members, best=best)


def _agreements(
    dataset: Dataset, results: Sequence[FitResult], fits: list[ComparedFit]
) -> Iterator[Agreement]:
    from latentia.analyses.membership import classify  # Loading numba would slow every start.

    @cache
    def classes(fit: int, n_classes: int) -> NDArray[np.int8]:
        """[row]: from 1, or 0 for an excluded row."""
        return classify(dataset, results[fit], n_classes)["class"].to_numpy(np.int8, na_value=0)

    people = [read_frequencies(dataset, result.spec) for result in results]
    usable = [{model.n_classes for model in fit.models if not model.flags} for fit in fits]
    for i, j in combinations(range(len(fits)), 2):
        if not (usable[i] and usable[j]):
            continue
        selected = (fits[i].selected["bic"], fits[j].selected["bic"])
        equal = [(k, k) for k in sorted(usable[i] & usable[j]) if k > 1]
        for k, m in dict.fromkeys([selected, *equal]):
            cells = classes(i, k).astype(np.intp) * (m + 1) + classes(j, m)
            counts = np.bincount(cells, np.minimum(people[i], people[j]), (k + 1) * (m + 1))
            table = counts.reshape(k + 1, m + 1)[1:, 1:].astype(np.float64)
            if table.any():
                yield _agreement(i, j, table, selected=(k, m) == selected)


def _agreement(fit: int, other_fit: int, table: NDArray[np.float64], selected: bool) -> Agreement:
    from scipy.optimize import linear_sum_assignment  # Also slow to load.

    rows, columns = linear_sum_assignment(table, maximize=True)
    paired = dict(zip(rows.tolist(), (columns + 1).tolist(), strict=True))
    return Agreement(
        fit=fit,
        other_fit=other_fit,
        n_classes=table.shape[0],
        other_n_classes=table.shape[1],
        selected=selected,
        n=round(table.sum()),
        adjusted_rand_index=adjusted_rand_index(table),
        share_agreeing=table[rows, columns].sum() / table.sum(),
        matches=[paired.get(k) for k in range(len(table))],
        cross_table=table.astype(np.int64).tolist(),
    )
