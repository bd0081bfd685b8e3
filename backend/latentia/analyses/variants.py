"""The specs that are worth comparing with a given one."""

from contextlib import suppress
from itertools import product
from typing import Any, Literal, get_args

from latentia.analyses.panel.recipes import RECIPES
from latentia.analyses.panel.spec import PanelSpec
from latentia.analyses.spec import FitSpec
from latentia.analyses.structure import check_spec
from latentia.data.codebook import Codebook, Column
from latentia.data.selection import TREATMENTS, Item, Treatment, choose_columns, choose_items
from latentia.data.wording import listing
from latentia.engine.options import Covariances, Variances
from latentia.errors import InputError

By = Literal["treatment", "structure", "merge", "dependence"]
PanelBy = Literal["stationarity", "measurement", "recipe"]


_NEEDS: dict[By | PanelBy, str] = {
    "treatment": "these items allow only one. Choose items with three or more ordered categories.",
    "structure": "no item is continuous. Treat the items as continuous, or compare by treatment.",
    "merge": "no categories are merged. Give the categories to merge.",
    "dependence": "no pair of items is dependent. Give a dependent pair.",
    "measurement": "a manifest chain has no responses to estimate. Choose a latent recipe.",
    "recipe": "the others need a single item. Compare by stationarity or measurement.",
}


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
