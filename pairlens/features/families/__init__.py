"""The feature families, one a file. `pairlens.features.registry` puts them in order."""
