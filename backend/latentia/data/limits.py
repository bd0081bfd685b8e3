"""How much data is accepted."""

from latentia.errors import InputError

MAX_FILE_BYTES = 2 * 1024**3
MAX_UNPACKED_BYTES = 4 * 1024**3
MAX_ROWS = 10_000_000
MAX_COLUMNS = 20_000
MAX_CATEGORIES = 50
MAX_GROUPS = 1_000


def check_size(name: str, n_bytes: int) -> None:
    if n_bytes > MAX_FILE_BYTES:
        raise InputError(
            f"{name} is larger than the limit of {MAX_FILE_BYTES / 1024**3:g} GB. "
            "Remove the columns that you do not need."
        )


def check_unpacked(name: str, n_bytes: int) -> None:
    if n_bytes > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES / 1024**3:g} GB. "
            "Remove the sheets or columns that you do not need."
        )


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
