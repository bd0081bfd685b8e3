"""How numbers and lists are written, the same in every table and sentence."""

import math
from collections.abc import Sequence

NOT_APPLICABLE = "–"


def format_number(value: float | None, decimals: int = 1) -> str:
    if value is None:
        return NOT_APPLICABLE
    return f"{value:z,.{decimals}f}" if abs(value) < 1e12 else f"{value:.2e}"


def format_share(share: float) -> str:
    """A percentage that never rounds a real class down to nothing."""
    return "<0.1%" if 1e-9 < share < 0.0005 else f"{share:.1%}"


def format_p(p: float | None) -> str:
    return "<0.001" if p is not None and p < 0.001 else format_number(p, 3)


def p_in_words(p: float) -> str:
    """As APA style has it in a sentence."""
    if not 0.001 <= p <= 0.999:
        return "p < .001" if p < 0.001 else "p > .999"
    return f"p = {f'{p:.3f}'.removeprefix('0')}"


def decimals_for(scale: float) -> int:
    """Enough to tell apart values that vary by about `scale`, whatever their unit."""
    return max(0, 2 - math.floor(math.log10(scale or 1)))


def class_count(n_classes: int) -> str:
    return "1 class" if n_classes == 1 else f"{n_classes} classes"


def format_count(expected: float) -> str:
    """An expected count, with a decimal where rounding would hide it."""
    return f"n = {format_number(expected, 1 if 0.05 <= expected < 9.95 else 0)}"


def wave_names(labels: Sequence[str]) -> list[str]:
    """A small number does not say by itself that it is a wave's."""
    return [f"Wave {label}" if label.isdigit() and len(label) < 4 else label for label in labels]


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def joined(words: Sequence[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last
