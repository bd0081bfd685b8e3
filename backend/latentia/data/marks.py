"""Commas and points between digits: decimal marks, thousands separators, or lists of answers."""

import re
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from latentia.data.cells import Cells, compact, distinct_texts
from latentia.data.wording import quote

_FIRST_TEXTS = 200
_DIGITS = r"^\s*[-+−]?[\d., ]*\d[.,]?([eE][-+]?\d+)?\s*$"
_WHOLE = r"^\s*\d*[0-8]\d*\s*$"  # 9, 99 and so on are missing codes, which are often left bare
_LIST = r"^\s*[1-9]?\d(, ?[1-9]\d?)+\s*$"
_GAPS = " \u00a0\u202f'\u2019"  # between digits, these can only separate thousands
_COMMON_FRACTIONS = {5, 25, 75, 33, 67}


@dataclass(frozen=True)
class Marks:
    """What a column's cells say about their commas and points."""

    thousands: str | None = None  # the mark that can be read as a thousands separator
    proven: bool = False  # whether it can be nothing else
    doubt: str | None = None  # the question, if the user must say how to read them


def judge_marks(cells: Cells, decimal_mark: str) -> Marks:
    """`decimal_mark` is the one that is usual in files of this kind."""
    texts = distinct_texts(cells)
    if not _has_marks(texts):
        return Marks()
    if _any_match(texts, _grouped(_GAPS)):
        return Marks(_GAPS, proven=True)
    for mark in ",.":
        if not len(marked := _if_all_match(texts, mark, _grouped(mark))):
            continue
        if _any_match(marked, r"[.,].*[.,]"):
            return Marks(mark, proven=True)
        if mark == decimal_mark and not _any_match(texts, _WHOLE):
            return Marks(mark)
        return Marks(
            mark,
            doubt=f"{quote(marked[0].as_py())} may be a decimal or have a thousands separator. "
            "List the column under 'decimal' or 'thousands' to say which.",
        )
    lists = _if_all_match(texts, ",", _LIST).unique().to_pylist()
    if lists and _may_be_choices(lists, texts):
        return Marks(
            doubt=f"Cells such as {quote(lists[0])} may be several answers, which need a yes/no "
            "column each: set 'split' under 'recode'. If they are numbers, list the "
            "column under 'decimal'."
        )
    return Marks()


def has_decimal_comma(cells: Cells) -> bool:
    texts = distinct_texts(cells)
    return _has_marks(texts) and len(_numbers_with(texts, ",")) > 0


def without_separators(cells: Cells, mark: str) -> Cells:
    texts = cells.cast(pa.string())
    grouped = pc.match_substring_regex(texts, _grouped(mark))
    return compact(pc.if_else(grouped, pc.replace_substring_regex(texts, f"[{mark}]", ""), texts))


def plain_decimals(texts: Cells) -> Cells:
    """For numbers that a file stores as such: unlike 1.234, 1.2340 cannot be read as thousands."""
    return pc.replace_substring_regex(texts, r"^(-?\d{1,3}\.\d{3})$", r"\10")


def _has_marks(texts: Cells) -> bool:
    return bool(pa.types.is_string(texts.type) and pc.ascii_is_decimal(texts).false_count > 0)


def _grouped(mark: str) -> str:
    other = ".,".replace(mark, "")
    return rf"^\s*[-+−]?[1-9]\d{{0,2}}([{mark}]\d{{3}})+([{other}]\d+)?\s*$"


def _any_match(texts: Cells, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(texts, pattern)).as_py())


def _numbers_with(texts: Cells, mark: str) -> Cells:
    texts = texts.filter(pc.match_substring(texts, mark))
    return texts.filter(pc.match_substring_regex(texts, _DIGITS))


def _if_all_match(texts: Cells, mark: str, pattern: str) -> Cells:
    """The numbers that have the mark, or none unless they all fit the pattern."""
    # One exception settles it, and ordinary decimals show one early.
    for part in texts[:_FIRST_TEXTS], texts:
        marked = _numbers_with(part, mark)
        if pc.match_substring_regex(marked, pattern).false_count:
            return marked[:0]
    return marked


def _may_be_choices(lists: list[str], texts: Cells) -> bool:
    """Whether '1,3' may stand for options 1 and 3, in the order of the list or of the clicks."""
    choices = [[int(code) for code in text.split(",")] for text in lists]
    if any(len(set(codes)) < len(codes) for codes in choices):
        return False
    if any(re.search(r",.*,|, ", text) for text in lists):
        return True
    firsts, seconds = map(set, zip(*choices, strict=True))
    if seconds <= _COMMON_FRACTIONS:
        return False
    if all(_any_match(texts, rf"^\s*{code}\s*$") for code in firsts | seconds):
        return True
    rising = all(first < second for first, second in choices)
    return firsts != {0} and (rising or bool(firsts & seconds))  # not 0,4 and not 36,8
