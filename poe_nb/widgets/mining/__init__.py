"""The mining plot."""

from poe_nb.widgets.mining.widget import MiningPlot

__all__ = ["MiningPlot"]
