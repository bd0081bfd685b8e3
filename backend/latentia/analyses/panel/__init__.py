"""Change over time: Markov chains of latent classes."""
