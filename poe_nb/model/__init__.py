"""The densities, priors and simulation of POE: each formula once, in plain NumPy."""
