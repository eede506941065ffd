"""All the widgets as one linked workspace."""

from poe_nb.widgets.explorer.widget import Explorer, explore

__all__ = ["Explorer", "explore"]
