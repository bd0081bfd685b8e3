"""Measurement families: how a class answers its items.

A family is a class, which describes its cells, starts, estimates and sampler, and four kernels:

- `prepare` works out whatever depends on theta alone;
- `score` multiplies a chunk's likelihoods by those of its items;
- `count` adds up the chunk's expected counts;
- `update` turns the sums into the totals and weights of its block.
"""
