"""Latent class and latent profile analysis."""

from typing import TYPE_CHECKING, Any

from latentia.errors import InputError

if TYPE_CHECKING:
    from latentia.api.fits import Fit, example, fit

__all__ = ["Fit", "InputError", "example", "fit"]


def __getattr__(name: str) -> Any:
    """Load the numerical libraries on first use, so that `latentia --help` need not wait."""
    if name not in __all__:
        raise AttributeError(f"module 'latentia' has no attribute {name!r}")
    from latentia.api import fits

    return getattr(fits, name)


def __dir__() -> list[str]:
    return __all__
