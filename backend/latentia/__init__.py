"""Latent class and latent profile analysis."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from latentia.errors import InputError

if TYPE_CHECKING:
    from latentia.api.comparisons import Compared, compare
    from latentia.api.fits import Fit, example, fit

__all__ = ["Compared", "Fit", "InputError", "compare", "example", "fit"]


def __getattr__(name: str) -> Any:
    """Load the numerical libraries on first use, so that `latentia --help` need not wait."""
    if name not in __all__:
        raise AttributeError(f"module 'latentia' has no attribute {name!r}")
    home = "comparisons" if name in ("Compared", "compare") else "fits"
    return getattr(import_module(f"latentia.api.{home}"), name)


def __dir__() -> list[str]:
    return __all__
