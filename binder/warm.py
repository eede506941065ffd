"""Put every kernel into Numba's cache."""

import poe_nb as poe

study = poe.simulate(genes=100, samples=30)
fit = poe.fit(study, progress=False)
# Scoring new samples has a kernel of its own.
fit.transform(study)
