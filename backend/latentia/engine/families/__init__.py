"""Measurement families: how a class answers its items.

A family is a class, which describes its cells, starts, estimates, sampler and derivatives, and four
kernels:

- `prepare` works out whatever depends on theta alone;
- `score` multiplies a chunk's likelihoods by those of its items;
- `count` adds up the chunk's expected counts;
- `update` turns the sums into the totals and weights of its block.

The discrete families share their `score` and `count`, in `lookup`.
"""

from latentia.engine.lanes import Floats

# Of one class's log-likelihood in its rows of theta: the slopes [row, pattern], and minus the
# second derivatives [row, row], summed over the class's people.
Derivatives = tuple[Floats, Floats]
