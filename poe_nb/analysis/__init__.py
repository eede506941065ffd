"""What can be learnt from a fit, as plain functions."""
