"""Measure time and memory, as ratios in one run. `make bench` runs these scripts."""
