"""The draft's account of what was done. Every sentence rests on the spec or the result."""

import re

from latentia.analyses.choice import CRITERIA
from latentia.analyses.panel.recipes import RECIPES
from latentia.analyses.panel.results import PanelModel, PanelResult
from latentia.analyses.results import ClassModel, FitResult
from latentia.analyses.spec import FitSpec
from latentia.data.selection import TREATMENTS
from latentia.data.wording import counted
from latentia.engine.search import FIRST_STEPS
from latentia.report.indices import COLUMNS
from latentia.report.paper.references import Bibliography
from latentia.report.sample_tables import n_answers
from latentia.report.states import worded
from latentia.report.text import format_share, joined, wave_names
from latentia.report.verdict import tests_restriction

LEFT_OUT = re.compile(r"Left out ([\d,]+ (?:rows?|person|people) .*)\.")  # in a result's notes

_MOST_NAMED = 12
_TREATED = {
    "categorical": "as categorical, with a free probability for each answer in each class",
    "ordinal": "as ordinal, with adjacent-category logits and one location for each class",
    "continuous": "as continuous, and normal within each class",
}
_VARIANCES = {"equal": "held equal across classes", "varying": "free to differ between classes"}
_COVARIANCES = {"zero": "fixed at zero", **_VARIANCES}
_MEASUREMENT = {
    "equal": "The measurement model was held equal across the waves.",
    "first_wave_free": "The measurement model was free at the first wave, and equal at the others.",
    "free": "The measurement model was free to differ between the waves.",
}
_BLOCKS = {
    "chains": "the shares of the chains",
    "initial": "the shares at the first wave",
    "transitions": "the transitions",
    "responses": "the measurement model",
}


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def named(names: list[str]) -> str:
    rest = [f"{len(names) - _MOST_NAMED} more"] * (len(names) > _MOST_NAMED)
    return joined([f"“{name}”" for name in names[:_MOST_NAMED]] + rest)


def kind_of_analysis(result: FitResult) -> str:
    if isinstance(result, PanelResult):
        if result.spec.recipe != "latent":
            return f"{RECIPES[result.spec.recipe].title} analysis"
        return "Latent transition analysis" if result.items[1:] else "Latent Markov analysis"
    continuous = all(item.treat == "continuous" for item in result.items)
    return f"Latent {'profile' if continuous else 'class'} analysis"


def sample(result: FitResult) -> list[str]:
    spec = result.spec
    reasons = [found[1] for note in result.notes if (found := LEFT_OUT.fullmatch(note))]
    n_missing = sum(item.n_missing for item in result.items)
    share = format_share(n_missing / (n_answers(result) * len(result.items)))
    flow = sentences(
        f"The data had {counted(result.n_rows, 'row')}.",
        f"We left out {joined(reasons)}." if reasons else "None was left out.",
        f"Each row counted as often as the column “{spec.frequency}” says." * bool(spec.frequency),
        f"The analysis included {counted(result.n, 'person')}{_waves(result)}.",
        _groups(result),
    )
    missing = "No answers were missing."
    if n_missing:
        gaps = "an item or a whole wave" if isinstance(result, PanelResult) else "an item"
        missing = (
            f"Of their answers, {share} were missing. People who missed {gaps} were kept, by "
            "full-information maximum likelihood, which assumes that answers are missing at random."
        )
    design = sentences(
        f"The sampling weights in “{spec.weight}” were rescaled to sum to the sample size."
        * bool(spec.weight),
        f"People were sampled in the clusters of “{spec.cluster}”." * bool(spec.cluster),
    )
    return [sentences(flow, missing, design)]


def _waves(result: FitResult) -> str:
    if not isinstance(result, PanelResult):
        return ""
    waves = wave_names(result.waves)
    return f", over {len(waves)} waves ({waves[0]} {'to' if waves[2:] else 'and'} {waves[-1]})"


def _groups(result: FitResult) -> str:
    if not (isinstance(result, PanelResult) and result.groups):
        return ""
    sizes = [f"{group.n:,} in “{group.label}”" for group in result.groups]
    return f"By “{result.spec.group}”, there were {joined(sizes)}."


def items(result: FitResult) -> list[str]:
    spec, names = result.spec, [item.name for item in result.items]
    listed = f": {named(names)}" * (len(names) <= _MOST_NAMED)
    parts = [f"The model had {counted(len(names), 'item')}{listed}."]
    if isinstance(result, PanelResult) and result.state_names:
        parts.append("Its categories define the states.")
    for treatment in TREATMENTS if len(parts) == 1 else []:
        own = [item.name for item in result.items if item.treat == treatment]
        if own:
            which = named(own) if own != names else "All" if own[1:] else "It"
            verb = "were" if own[1:] else "was"
            parts.append(f"{which} {verb} treated {worded(result, _TREATED[treatment])}.")
    if n_continuous := sum(item.treat == "continuous" for item in result.items):
        spread = f"Variances were {_VARIANCES[spec.variances]}"
        spread += f", and covariances were {_COVARIANCES[spec.covariances]}" * (n_continuous > 1)
        parts.append(worded(result, f"{spread}."))
    pairs = joined([f"“{a}” with “{b}”" for a, b in spec.dependent] or [""])
    if names[1:] and (n_continuous < 2 or spec.covariances == "zero"):
        parts.append(worded(result, "Within a class, the items were taken to be independent"))
        parts[-1] += f", except for {pairs}." if pairs else "."
    elif pairs:
        parts.append(f"A residual association was allowed for {pairs}.")
    reversed_ = [n for n in names if sum(r.reverse and n in r.columns for r in spec.recode) % 2]
    if reversed_:
        parts.append(f"We reversed the scale of {named(reversed_)}.")
    merges: dict[tuple[str, ...], list[str]] = {}
    for item in result.items:
        for merged in item.merged:
            merges.setdefault(tuple(merged.parts), []).append(item.name)
    parts += [f"We merged {named([*cs])} in {named(own)}." for cs, own in merges.items()]
    return [sentences(*parts)]


def estimation(result: FitResult, model: ClassModel | None, works: Bibliography) -> list[str]:
    spec, fitted = result.spec, [each for each in result.models if each.search]
    if not fitted:
        return [f"Latentia {result.version} could fit none of the models that were asked for."]
    estimator = "weighted (pseudo) maximum likelihood" if spec.weight else "maximum likelihood"
    counts = sorted(each.search.n_starts for each in fitted if each.search)
    span = " to ".join(dict.fromkeys(f"{counts[end]:,}" for end in (0, -1)))
    starts = f"Each model was fitted from {counted(spec.starts or 0, 'random start')}."
    if is_staged(spec):
        starts = (
            f"For each model, {spec.starts:,} random starts were given {FIRST_STEPS} steps each, "
            f"and only the best {spec.finished:,} went on to convergence."
        )
    if spec.starts is None:
        starts = (
            "Starting values, most of them random, were tried in rounds until the best "
            "log-likelihood was well replicated or a fixed budget was spent"
            if spec.effort == 1
            else f"The search for the best log-likelihood had {spec.effort} times its usual budget"
        ) + f", which gave {span} starts for each model."
    errors = (
        f"Standard errors are robust (sandwich) estimates{', clustered' * bool(spec.cluster)}, and "
        "intervals are at the 95% level; those of probabilities were built on the logit scale."
    )
    paragraph = sentences(
        worded(result, f"We fitted {_models([each.n_classes for each in fitted])}"),
        f"in Latentia {result.version}, by {estimator}, with an accelerated EM algorithm "
        f"({works.cite('em')}).",
        starts,
        f"The random seed was {spec.seed}.",
        errors * (model is not None and _has_errors(model)),
    )
    dynamics = _dynamics(result, works) if isinstance(result, PanelResult) else ""
    return [*filter(None, [dynamics, paragraph, _indices(result, works)])]


def is_staged(spec: FitSpec) -> bool:
    return bool(spec.starts and spec.finished and spec.finished < spec.starts)


def _models(sizes: list[int]) -> str:
    if not sizes[1:]:
        return f"a model with {sizes[0]} class{'es' * (sizes[0] > 1)}"
    unbroken = sizes[2:] and sizes[-1] - sizes[0] == len(sizes) - 1
    listed = f"{sizes[0]} to {sizes[-1]}" if unbroken else joined([*map(str, sizes)])
    return f"models with {listed} classes"


def _has_errors(model: ClassModel) -> bool:
    matrices = model.matrices if isinstance(model, PanelModel) else []
    cells = (cell for matrix in matrices for row in matrix.cells for cell in row)
    return any(each.se for each in model.estimates) or any(cell.se for cell in cells)


def _dynamics(result: PanelResult, works: Bibliography) -> str:
    spec, recipe = result.spec, RECIPES[result.spec.recipe]
    family = f"belongs to the family of mixed Markov latent class models ({works.cite('markov')})"
    parts = [f"The model {family}.", recipe.explanation]
    if result.chains[1:]:
        parts.append(f"There were {len(result.chains)} latent chains: {named(result.chains)}.")
    if any(chain.movement == "free" for chain in recipe.chains):
        before = "wave" if spec.markov_order == 1 else f"{spec.markov_order} waves"
        parts.append(f"Transitions depended on the previous {before}")
        steady = "held equal over time" if spec.stationary else "free to differ between intervals"
        parts[-1] += f", and were {steady}." if result.waves[spec.markov_order + 1 :] else "."
    if has_error := not all(chain.exact for chain in recipe.chains):
        parts.append(_MEASUREMENT[spec.measurement])
    for among, blocks, present in [
        ("groups", spec.equal_over_groups, result.groups),
        ("chains", spec.equal_over_chains, result.chains[1:]),
    ]:
        held = [_BLOCKS[block] for block in blocks if has_error or block != "responses"]
        if held and present:
            parts.append(f"We held {joined(held)} equal across {among}.")
    if n_restrictions := len(spec.fixed) + len(spec.tied):
        parts.append(
            f"We imposed {counted(n_restrictions, 'further restriction')}, whose cells are marked "
            "as fixed or tied in the tables."
        )
    return sentences(*parts)


def _indices(result: FitResult, works: Bibliography) -> str:
    models, spec, parts = result.models, result.spec, []
    if sum(model.loglik is not None for model in models) > 1:
        given = [key for key in CRITERIA if any(getattr(m, key) is not None for m in models)]
        criteria = [f"{COLUMNS[key].title} ({works.cite(key)})" for key in given]
        parts.append(f"We compared the models by {joined(criteria)}.")
    tests = []
    if any(model.vlmr for model in models):
        tests.append(
            "the Vuong-Lo-Mendell-Rubin test and its adjusted form (VLMR and aLMR; "
            f"{works.cite('lmr')})"
        )
    if draws := sorted(len(model.blrt.draws) for model in models if model.blrt):
        span = " to ".join(dict.fromkeys(f"{draws[end]:,}" for end in (0, -1)))
        test = (
            f"the bootstrap likelihood ratio test (BLRT; {works.cite('blrt')}), with {span} draws"
        )
        if tests_restriction(spec):
            parts.append(f"A more restricted model was tested by {test}.")
        else:
            tests.append(test)
    if tests:
        against = worded(result, "A model was tested against that with one class fewer by")
        parts.append(f"{against} {', and by '.join(tests)}.")
    if any(isinstance(model, PanelModel) and model.bootstrap for model in models):
        parts.append("Overall fit was tested by a parametric bootstrap of G².")
    if models[1:] and any(model.flags for model in models):
        parts.append("Models that were not usable took no part in the choice.")
    return sentences(*parts)
