"""One gene's fit."""

from poe_nb.widgets.gene.widget import GeneView

__all__ = ["GeneView"]
