"""The public fit, its result, its diagnostics and the background run."""
