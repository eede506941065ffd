"""Putting studies from different platforms on one probability scale."""
