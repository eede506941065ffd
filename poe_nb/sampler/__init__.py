"""Markov chain Monte Carlo for POE: Numba kernels over plain arrays."""
