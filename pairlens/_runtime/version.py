"""The version of pairlens."""

__version__ = "0.3.0"
