"""Rebuild the accuracy tables of docs/results.md from the raw data."""
