"""Phrases that messages and notes share."""

from collections.abc import Sequence


def quote(text: str, width: int = 60) -> str:
    text = " ".join(text.split())
    return f"'{text}'" if len(text) <= width else f"'{text[: width - 1]}…'"


def listing(texts: Sequence[str], most: int = 5) -> str:
    """'a', 'b' and 'c', cut short if there are many."""
    shown = [quote(text) for text in texts[:most]]
    if len(texts) > most:
        shown.append(f"{len(texts) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def counted(number: int, noun: str) -> str:
    plural = "people" if noun == "person" else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"
