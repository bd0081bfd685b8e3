"""Draft text for a paper, as plain paragraphs. Whoever shows it does the escaping."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Prose:
    methods: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)  # in full, in APA style
