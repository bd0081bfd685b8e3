"""What a column's name says about its wave and its item."""

import re
from collections import Counter
from typing import NamedTuple

from latentia.data.names import unique_names

# Words for waves, with their places before or after any numbered wave.
PHASES = {
    word: place
    for words, place in {
        "baseline pre pretest before": -1,
        "mid midline": 1_000_001,
        "post posttest after endline": 1_000_002,
        "followup fu": 1_000_003,
    }.items()
    for word in words.split()
}
_UNITS = "grade|age|year|yr|month|mo|week|wk|day"
_COUNTERS = "wave|timepoint|time|visit|round|occasion|period|follow.?up|fu|[wt]"
_START = r"(?:(?<![^\W\d_])|(?-i:(?<=[a-z])(?=[A-Z])))"  # of a word, also in camel case
_END = r"(?:(?![^\W\d_])|(?-i:(?<=[a-z])(?=[A-Z])))"
_GAP = " _.-:"
_MARKS = [  # the surest first: a pattern, and whether its number is a time
    (re.compile(pattern, re.IGNORECASE), timed)
    for pattern, timed in [
        (rf"{_START}(?P<word>{_COUNTERS})[ _.]?(?P<at>\d+)", False),
        (rf"{_START}(?P<word>{_UNITS})[ _.]?(?P<at>\d+)", True),
        (rf"(?<![^\W_])(?P<at>\d+)[ _]?(?P<word>{_UNITS}|m)s?{_END}", True),
        (r"(?P<word>)(?<!\d)(?P<at>(19|20)\d\d)(?!\d)", True),
        (r"(?<=[_. ])(?P<word>[vy])(?P<at>\d+)$", False),
        (rf"{_START}(?P<word>)(?P<at>{'|'.join(PHASES)}|follow.up){_END}", False),
    ]
]


class WaveName(NamedTuple):
    """'smoke_grade6' has the stem 'smoke', the word 'grade' and the place 6."""

    stem: str  # empty if the name tells only the wave
    word: str
    place: int
    marked: bool  # whether the name says that this is a wave, as a bare number does not
    timed: bool


def split_name(name: str) -> WaveName | None:
    for pattern, timed in _MARKS:
        if matches := list(pattern.finditer(name)):
            match = matches[-1]
            before, after = name[: match.start()], name[match.end() :]
            stem = before.rstrip(_GAP + "([") + after.lstrip(")]")
            at = re.sub(r"[\W_]", "", match["at"].lower())
            place = PHASES[at] if at in PHASES else int(at)
            return WaveName(stem.strip(_GAP), match["word"], place, True, timed)
    if bare := re.fullmatch(r"(.*\D)(\d+)", name):
        return WaveName(bare[1].strip(_GAP), "", int(bare[2]), False, False)
    return None


def item_names(columns_of_items: list[list[str]]) -> list[str]:
    """Each item's name: the stem that its columns alone share, or else its first column."""
    stems = [_shared_stem(columns) for columns in columns_of_items]
    times = Counter(stems)
    return unique_names(
        [
            stem if stem and times[stem] == 1 else columns[0]
            for stem, columns in zip(stems, columns_of_items, strict=True)
        ]
    )


def _shared_stem(columns: list[str]) -> str:
    stems = [(parts.stem or parts.word) if (parts := split_name(c)) else c for c in columns]
    return stems[0] if len({stem.casefold() for stem in stems}) == 1 else ""
