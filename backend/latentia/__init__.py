"""Latent class, latent profile and latent Markov analysis."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from latentia.errors import InputError

if TYPE_CHECKING:
    from latentia.api.comparisons import Compared, compare
    from latentia.api.fits import Fit, example, fit
    from latentia.api.panels import Panel, panel, preview
    from latentia.api.reuse import run, score
    from latentia.api.simulations import Design, Simulated, simulate
    from latentia.api.survey import Survey, read

__all__ = [
    "Compared",
    "Design",
    "Fit",
    "InputError",
    "Panel",
    "Simulated",
    "Survey",
    "compare",
    "example",
    "fit",
    "panel",
    "preview",
    "read",
    "run",
    "score",
    "simulate",
]
_HOMES = {
    "comparisons": ("Compared", "compare"),
    "fits": ("Fit", "example", "fit"),
    "panels": ("Panel", "panel", "preview"),
    "reuse": ("run", "score"),
    "simulations": ("Design", "Simulated", "simulate"),
    "survey": ("Survey", "read"),
}


def __getattr__(name: str) -> Any:
    """Load the numerical libraries on first use, so that `latentia --help` need not wait."""
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"latentia.api.{home}"), name)
    raise AttributeError(f"module 'latentia' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
