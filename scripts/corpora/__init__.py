"""Find, fetch and read the public data sets."""
