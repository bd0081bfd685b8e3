"""Rows that survey platforms export although they are seldom meant to be analysed."""

from latentia.data.cells import fold
from latentia.data.codebook import Column
from latentia.data.wording import counted, quote

_TRIALS = {"survey preview", "survey test", "spam", "survey preview spam", "imported spam"}
_SIGNS = {
    "status": (_TRIALS, "a preview, a test or spam"),
    "finished": ({"false", "0"}, "unfinished"),
    "complete?": ({"incomplete"}, "unfinished"),
}


def platform_notes(columns: list[Column]) -> list[str]:
    notes = []
    for column in columns:
        answers, finding = _SIGNS.get(fold(column.name), (set(), ""))
        marked = (c for c in column.categories if fold(c.label).split(" = ")[-1] in answers)
        if answers and (n_rows := sum(category.count for category in marked)):
            notes.append(
                f"Column {quote(column.name)} marks {counted(n_rows, 'row')} as {finding}. "
                "Such rows are used, unless 'only' leaves them out."
            )
    return notes
