"""Users' own files, as studies."""

from poe_nb.readers.read import read

__all__ = ["read"]
