"""Probability of Expression (POE) for Jupyter.

Each public name loads its module on first use, so importing the package is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from poe_nb.analysis.association import associate as associate
    from poe_nb.analysis.classifier import Classifier as Classifier
    from poe_nb.analysis.combining.combine import combine as combine
    from poe_nb.analysis.combining.result import Combined as Combined
    from poe_nb.analysis.gene_fit import gene_fit as gene_fit
    from poe_nb.analysis.mining import Miner as Miner
    from poe_nb.analysis.mining import mine as mine
    from poe_nb.analysis.mixture_trial import try_mixture as try_mixture
    from poe_nb.analysis.ordering import centred as centred
    from poe_nb.analysis.ordering import cluster as cluster
    from poe_nb.analysis.outcome.cox import cox as cox
    from poe_nb.analysis.outcome.crosstab import crosstab as crosstab
    from poe_nb.analysis.outcome.kaplan_meier import kaplan_meier as kaplan_meier
    from poe_nb.analysis.patterns import pattern_log_probability as pattern_log_probability
    from poe_nb.analysis.patterns import set_agreement as set_agreement
    from poe_nb.analysis.profiles import profiles as profiles
    from poe_nb.fitting.fit import fit as fit
    from poe_nb.fitting.result import Fit as Fit
    from poe_nb.fitting.run import Run as Run
    from poe_nb.fitting.scores import Scores as Scores
    from poe_nb.fitting.simulate import simulate as simulate
    from poe_nb.fitting.storage import load as load
    from poe_nb.readers import read as read
    from poe_nb.study import Study as Study
    from poe_nb.widgets.comparison.widget import Comparison as Comparison
    from poe_nb.widgets.explorer import explore as explore
    from poe_nb.widgets.gene import GeneView as GeneView
    from poe_nb.widgets.gene.picture import draw_gene as draw_gene
    from poe_nb.widgets.heatmap import Heatmap as Heatmap
    from poe_nb.widgets.mining import MiningPlot as MiningPlot
    from poe_nb.widgets.mining.picture import draw_sets as draw_sets
    from poe_nb.widgets.mixture import MixtureLab as MixtureLab
    from poe_nb.widgets.picture import draw_heatmap as draw_heatmap
    from poe_nb.widgets.profile_builder import ProfileBuilder as ProfileBuilder

_HOMES = {
    "draw_sets": "widgets.mining.picture",
    "draw_gene": "widgets.gene.picture",
    "MiningPlot": "widgets.mining",
    "GeneView": "widgets.gene",
    "gene_fit": "analysis.gene_fit",
    "fit": "fitting.fit",
    "Fit": "fitting.result",
    "Run": "fitting.run",
    "simulate": "fitting.simulate",
    "load": "fitting.storage",
    "Scores": "fitting.scores",
    "read": "readers",
    "Study": "study",
    "Heatmap": "widgets.heatmap",
    "MixtureLab": "widgets.mixture",
    "try_mixture": "analysis.mixture_trial",
    "ProfileBuilder": "widgets.profile_builder",
    "explore": "widgets.explorer",
    "Comparison": "widgets.comparison.widget",
    "centred": "analysis.ordering",
    "cluster": "analysis.ordering",
    "draw_heatmap": "widgets.picture",
    "associate": "analysis.association",
    "Classifier": "analysis.classifier",
    "Miner": "analysis.mining",
    "mine": "analysis.mining",
    "pattern_log_probability": "analysis.patterns",
    "set_agreement": "analysis.patterns",
    "profiles": "analysis.profiles",
    "combine": "analysis.combining.combine",
    "Combined": "analysis.combining.result",
    "cox": "analysis.outcome.cox",
    "crosstab": "analysis.outcome.crosstab",
    "kaplan_meier": "analysis.outcome.kaplan_meier",
}
_SUBMODULES = ["datasets", "plots"]
__all__ = [*_HOMES, *_SUBMODULES]


def __getattr__(name: str) -> Any:
    if name in _SUBMODULES:
        return import_module(f"poe_nb.{name}")
    if name in _HOMES:
        return getattr(import_module(f"poe_nb.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'poe_nb' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
