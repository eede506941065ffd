"""The figures of a POE analysis, as Altair charts that draw without a network."""

from poe_nb.plots.chains import trace
from poe_nb.plots.classes import mining, profiles
from poe_nb.plots.densities import density, mixture
from poe_nb.plots.display import offline
from poe_nb.plots.matrices import clustered, denoised, scales
from poe_nb.plots.studies import platforms
from poe_nb.plots.survival import kaplan_meier

__all__ = [
    "clustered",
    "denoised",
    "density",
    "kaplan_meier",
    "mining",
    "mixture",
    "offline",
    "platforms",
    "profiles",
    "scales",
    "trace",
]
