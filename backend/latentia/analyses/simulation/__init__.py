"""Monte Carlo studies: how often each index finds the true number of classes."""
