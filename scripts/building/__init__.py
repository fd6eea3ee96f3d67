"""Build the tables and models in pairlens/data. `make data` runs these scripts in order."""
