"""How much data is accepted."""

from latentia.errors import InputError

MAX_FILE_BYTES = 2 * 1024**3
MAX_ROWS = 10_000_000
MAX_COLUMNS = 20_000
MAX_CATEGORIES = 50
MAX_GROUPS = 1_000


def check_shape(name: str, n_rows: int, n_columns: int) -> None:
    if n_rows > MAX_ROWS:
        raise InputError(
            f"{name} has more than the limit of {MAX_ROWS:,} rows. Use a sample of them, or one "
            "row per response pattern with a frequency column."
        )
    if n_columns > MAX_COLUMNS:
        raise InputError(
            f"{name} has {n_columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Remove the columns that you do not need."
        )
