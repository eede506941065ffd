"""The live heatmap."""

from poe_nb.widgets.heatmap.widget import Heatmap

__all__ = ["Heatmap"]
