"""Labelled expression data."""

from poe_nb.study.study import Study, as_study

__all__ = ["Study", "as_study"]
