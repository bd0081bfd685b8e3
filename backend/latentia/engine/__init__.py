"""Model parts, kernels and the search. Arrays in, arrays out."""
