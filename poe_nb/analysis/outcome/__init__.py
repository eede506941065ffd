"""Relating profiles, classes and genes to what became of the patients."""
