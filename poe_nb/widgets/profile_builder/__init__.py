"""The profile builder."""

from poe_nb.widgets.profile_builder.widget import ProfileBuilder

__all__ = ["ProfileBuilder"]
