"""The engine's choices, apart from it so that naming them does not load the compiler."""

from typing import Literal

Variances = Literal["equal", "varying"]
Covariances = Literal["zero", "equal", "varying"]
Stop = Literal["replicated", "budget", "fixed"]
