"""Models that are saved with their codebook, and the scoring of new cases with them."""
