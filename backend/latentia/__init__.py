"""Latent class and latent profile analysis."""
