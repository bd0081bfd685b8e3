"""The true order of the labels of common English rating scales."""

import re
from collections import Counter

from latentia.data.cells import fold
from latentia.data.quantities import is_period, rank_quantities

Ranks = dict[str, float]


def _ranks(*steps: str) -> Ranks:
    return {label: rank for rank, step in enumerate(steps) for label in step.split("|")}


# Labels of one step have no agreed order: a column that has two of them stays unordered.
_LADDERS = [
    _ranks("no|n|false|incorrect|absent|unchecked", "maybe", "yes|y|true|correct|present|checked"),
    _ranks(
        "never|none of the time|at no time",
        "almost never|hardly ever|very rarely",
        "rarely|seldom|a little of the time",
        "occasionally|once in a while",
        "sometimes|some of the time",
        "about half the time|fairly often",
        "often|frequently|usually",
        "very often|very frequently|most of the time",
        "almost always|nearly always",
        "always|all of the time|all the time",
    ),
    _ranks(
        "never",
        "yearly|once a year|less than monthly|less than once a month",
        "a few times a year|several times a year",
        "monthly|once a month",
        "a few times a month|several times a month",
        "weekly|once a week",
        "a few times a week|several times a week",
        "daily|every day|once a day",
        "several times a day",
    ),
    _ranks("not at all", "several days", "more than half the days", "nearly every day"),
    _ranks(
        "terrible|very poor|very bad",
        "poor|bad",
        "below average",
        "fair|average|acceptable|ok|okay|neutral",
        "above average",
        "good",
        "very good",
        "excellent",
    ),
    _ranks(
        "none|none at all|not at all",
        "very little",
        "a little|a little bit|little|slightly",
        "some|somewhat",
        "a moderate amount|moderately",
        "quite a bit|quite a lot",
        "a lot|much|very",
        "a great deal|very much",
        "extremely|completely",
    ),
    _ranks(
        "none", "very low", "low|mild", "medium|moderate", "high|severe", "very high|very severe"
    ),
    _ranks(
        "definitely not|definitely no",
        "probably not|probably no",
        "might or might not|possibly|maybe|unsure|not sure",
        "probably|probably yes",
        "definitely|definitely yes",
    ),
    _ranks(
        "much worse",
        "worse",
        "somewhat worse|slightly worse",
        "the same|about the same|no change",
        "somewhat better|slightly better",
        "better",
        "much better",
    ),
]

# The rest are a degree and a quality: "somewhat unlikely", "agree strongly", "not at all useful".
_DEGREES = _ranks(
    "not at all",
    "not|not very|not so|not too",
    "slightly|a little|mildly",
    "somewhat|fairly|tend to|partly",
    "moderately",
    "mostly|quite",
    "",
    "very|strongly|highly|definitely",
    "extremely|completely|totally|very strongly",
)
_DEGREE = "|".join(sorted(filter(None, _DEGREES), key=len, reverse=True))
_GRADED = re.compile(rf"(?:({_DEGREE}) )?(\w+)(?: ({_DEGREE}))?")
_MIDPOINT = re.compile(r"neutral|undecided|unsure|not sure|uncertain|neither( .+ n?or .+)?")
_OPPOSITES = {"difficult": "easy", "false": "true", "oppose": "support", "negative": "positive"}
_CODE = r"([-+]?\d{1,3})"
_CODED = re.compile(
    rf"{_CODE}(?: ?[-=:.)] ?(?=\D)(?![ $€£]*\d).+| ?= ?.+|[.:)] .+| \(.+\))?"
    rf"|[(\[]{_CODE}[)\]].*|.*\({_CODE}\)|(-?\d+(?:\.\d+)?) = .+"
)
_LOOSELY_CODED = re.compile(rf"{_CODE} (\D+)")
_SIGNS = re.compile(r"\++|-+|[0o±]|\+/?-|-/\+")


def _graded_ranks(labels: list[str]) -> Ranks:
    """Negative on the side of the opposite quality, and zero at the midpoint."""
    parts = {
        label: (match[2], _DEGREES[match[1] or match[3] or ""] + 1)
        for label in labels
        if (match := _GRADED.fullmatch(label)) and not _MIDPOINT.fullmatch(label)
    }
    words = sorted(word for word, _ in parts.values())
    roots = {word: _OPPOSITES.get(word, re.sub(r"^(dis|un|in|im)", "", word)) for word in words}
    roots = {word: root if root in words else word for word, root in roots.items()}
    if not roots:
        return {}
    [(quality, _)] = Counter(roots[word] for word in words).most_common(1)
    ranks: Ranks = {}
    for label, (word, degree) in parts.items():
        if roots[word] == quality:
            ranks[label] = degree if word == quality else -degree
    two_sided = min(ranks.values()) < 0
    midpoints = [label for label in labels if _MIDPOINT.fullmatch(label)]
    if two_sided:
        # "Not very likely" has no agreed place beside "unlikely".
        ranks = {label: rank for label, rank in ranks.items() if not label.startswith("not ")}
        return ranks | dict.fromkeys(midpoints, 0)
    if quality.startswith(("dis", "un")) and quality not in ("distressed", "understood"):
        return {label: -rank for label, rank in ranks.items()} | dict.fromkeys(midpoints, 0)
    denials = {label: rank - 3 for label, rank in ranks.items() if label.startswith("not ")}
    return ranks | dict.fromkeys(midpoints, 0) | denials


def _coded_ranks(labels: list[str]) -> Ranks:
    """'1 - Never', 'Never (1)', a bare '2', and '1 Never' where that cannot be an amount."""
    codes = {
        label: float(match[1] or match[2] or match[3] or match[4])
        for label in labels
        if (match := _CODED.fullmatch(label))
        and not is_period(re.split(r"[- ]", label + " ")[1])  # "2-week"
    }
    loose = [m for label in labels if label not in codes and (m := _LOOSELY_CODED.fullmatch(label))]
    wordings = {match[2] for match in loose}
    every = codes | {match[0]: float(match[1]) for match in loose}
    if len(wordings) < len(loose) or any(is_period(wording.split()[0]) for wording in wordings):
        return codes
    # Amounts in four different units would hardly be numbered 1, 2, 3, 4.
    in_a_row = len(every) >= 4 and max(every.values()) - min(every.values()) <= len(every)
    return every if in_a_row or any(map(is_scale_label, wordings)) else codes


def _signed_ranks(labels: list[str]) -> Ranks:
    signs = filter(_SIGNS.fullmatch, labels)
    return {label: float(label.count("+") - label.count("-")) for label in signs}


def signs_on_scale(labels: list[str]) -> list[str]:
    """The labels of a scale from '--' to '++', on which a dash is an answer. Otherwise none."""
    signs = [label for label in labels if _SIGNS.fullmatch(fold(label))]
    keys = set(map(fold, signs))
    return signs if keys & {"+", "++"} or keys >= {"--", "-", "0"} else []


def score_labels(labels: list[str]) -> dict[str, float]:
    """Scores for the labels that lie on one known scale, if two or more do."""
    # ODK and KoboToolbox write 'strongly_agree'.
    label_of = {re.sub(r"(?<=[a-z])_(?=[a-z])", " ", fold(label)): label for label in labels}
    keys = list(label_of)
    numbered = max(rank_quantities(keys), _coded_ranks(keys), _signed_ranks(keys), key=len)
    graded = _graded_ranks(keys)
    ladders = [{key: ladder[key] for key in keys if key in ladder} for ladder in _LADDERS]
    ranks = max([numbered, *ladders, graded], key=len)
    steps = set(ranks.values())
    if len(steps) < max(len(ranks), 2):
        return {}
    if ranks is numbered:
        return {label_of[key]: rank for key, rank in ranks.items()}
    if ranks is graded and min(steps) < -2:
        steps |= {-step for step in steps}  # keeps the gap of a category that nobody chose
    return {label_of[key]: sorted(steps).index(rank) + 1.0 for key, rank in ranks.items()}


def is_scale_label(text: str) -> bool:
    """Whether a text, seen alone, is an answer rather than the name of a column."""
    key = fold(text)
    graded = _GRADED.fullmatch(key)
    return len(key) > 1 and (
        any(key in ladder for ladder in _LADDERS)
        or bool(_MIDPOINT.fullmatch(key))
        or bool(graded and (graded[1] or graded[2] in ("agree", "disagree")))
    )
