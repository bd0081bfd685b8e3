"""Where a file's answers begin, and what its columns are called."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from latentia.data.cells import as_number, fold, is_non_answer
from latentia.data.names import is_id_name
from latentia.data.scales import is_scale_label
from latentia.data.wording import counted, quote
from latentia.errors import InputError

Record = list[str]

_JUDGED_COLUMNS = 100
_JUDGED_ROWS = 40


@dataclass(frozen=True)
class Header:
    """Everything above the first person."""

    records: list[Record]
    names: list[str]  # blank where the file gives none
    notes: list[str]


def find_header(head: list[Record], name: str) -> Header:
    """Judge the first records of a file."""
    lengths = Counter(len(record) for record in head if len(_filled(record)) > 1)
    width = max(lengths, key=lambda length: (lengths[length], length), default=len(head[-1]))
    start = _first_person(head, width)
    if start is None:
        raise InputError(
            f"{name} has no rows of answers. Choose a file with one row per person and one "
            "column per item."
        )
    above = [record for record in head[:start] if _filled(record)]
    fullest = max((len(_filled(record)) for record in above), default=0)
    used = sum(any(cells) for cells in zip(*(r for r in head if len(r) == width), strict=True))
    if fullest < min(2, used) or (fullest <= used / 2 and len(above[-1]) < width):
        notes = [*_title_notes(above), "There is no header, so the columns are named V1, V2, …"]
        return Header(head[:start], [""] * width, notes)

    top = next(i for i, record in enumerate(above) if len(_filled(record)) >= 0.8 * fullest)
    if top and _is_subheader(above[top], above[top - 1]):
        top -= 1
    names, *extra = above[top:]
    notes = _title_notes(above[:top])
    if extra and _is_subheader(extra[0], names):
        names = _join(names, extra.pop(0))
        notes.append("The columns' names were put together from two header rows.")
    if extra:
        notes.append(
            f"Skipped {counted(len(extra), 'further header row')}, starting with "
            f"{quote(_filled(extra[0])[0])}."
        )
    return Header(head[:start], _align(names, head[start:], width, name), notes)


def _filled(record: Record) -> Record:
    return [cell for cell in record if cell.strip()]


def _title_notes(titles: list[Record]) -> list[str]:
    if not titles:
        return []
    first = quote(" ".join(_filled(titles[0])))
    return [f"Skipped {counted(len(titles), 'title row')}, starting with {first}."]


def _first_person(head: list[Record], width: int) -> int | None:
    """The first record whose cells are mostly of the kind that the records below it hold."""
    number, key = cache(as_number), cache(fold)
    rows = [record[:_JUDGED_COLUMNS] for record in head]
    blank_from = None  # a row of blanks right under the header is a person who answered nothing
    for index, row in enumerate(rows):
        if not _filled(head[index]):
            if blank_from is None and index and len(_filled(head[index - 1])) > width / 2:
                blank_from = index
            continue
        below = [other for other in rows[index + 1 :] if other != row and len(other) >= width / 2]
        below = below or [other for other in rows[index + 1 :] if other != row]
        seen = {key(cell) for other in below for cell in other}
        votes = []  # for each telling cell, whether it is a name rather than an answer
        for position, cell in enumerate(row):
            column = [
                r[position] for r in below[:_JUDGED_ROWS] if position < len(r) and r[position]
            ]
            numeric = sum(number(text) is not None for text in column) > len(column) / 2
            repeats = len(set(column)) <= 0.7 * len(column) or any(map(is_scale_label, column[-3:]))
            if not cell.strip() or (is_non_answer(cell) and index):
                continue
            if number(cell) is not None:
                votes.append(False)
            elif numeric and not is_non_answer(cell):
                votes.append(True)
            elif repeats or len(below) < 5:
                known = is_non_answer(cell) or is_scale_label(cell)
                votes.append(not known and key(cell) not in seen)
        named_above = any(len(_filled(record)) > width / 2 for record in head[:index])
        if named_above:
            heading = sum(votes) > len(votes) / 2 and (len(below) >= 5 or all(votes))
            heading = heading and (len(below) >= 5 or _numbers_in(below))
        else:
            heading = sum(votes) >= len(votes) / 2 or _is_numbered_header(row, below)
            heading = heading or (len(head[index]) < width / 2 and number(row[0]) is None)
            heading = heading and not all(map(is_non_answer, row))
        survey_monkey = index and not row[0] and key(head[index - 1][0]) == "respondent id"
        if not (heading or survey_monkey or row[0].startswith('{"ImportId"')):
            return index if blank_from is None else blank_from
        blank_from = None
    return None


def _numbers_in(rows: list[Record]) -> bool:
    return any(as_number(cell) is not None for row in rows for cell in row)


def _is_numbered_header(row: Record, below: list[Record]) -> bool:
    """Items that are named by number: 'id,1,2,3', or '0,1,2,3' above answers from 1 to 2."""
    numbers = [number for cell in row if (number := as_number(cell)) is not None]
    if len(numbers) < 2 or any(after <= before for before, after in pairwise(numbers)):
        return False
    if is_id_name(row[0]):
        return True
    answers = {as_number(cell) for other in below for cell in other[1:]}
    in_a_row = all(after == before + 1 for before, after in pairwise(numbers))
    return in_a_row and len(numbers) > 2 and len(below) >= 10 and not answers.issuperset(numbers)


def _is_subheader(lower: Record, upper: Record) -> bool:
    """SurveyMonkey puts a question above its first column only, and its parts below."""
    return len(upper) == len(lower) and len(_filled(upper)) > 1 and bool(upper[0]) and not lower[0]


def _join(upper: Record, lower: Record) -> Record:
    names, question = [], ""
    for top, following, part in zip(upper, [*upper[1:], "end"], lower, strict=True):
        question = top or question
        spans_columns = not top or not following
        names.append(f"{question} [{part}]" if part and spans_columns else top)
    return names


def _align(names: Record, body: list[Record], width: int, name: str) -> Record:
    """One name for each column."""
    full = [record for record in body if len(record) == width]
    if not any(cell.strip() for record in full for cell in record[len(names) :]):
        return names + [""] * (width - len(names))
    if len(names) == width - 1 and all(record[0] == str(i) for i, record in enumerate(full, 1)):
        return ["row", *names]  # R writes no name above its row numbers
    raise InputError(
        f"{name} has {counted(len(names), 'name')} in its header, but its rows have "
        f"{counted(width, 'cell')}. Give every column a name, and save the file as CSV from a "
        "spreadsheet if its numbers have decimal commas."
    )
