"""A pair becomes numbers."""
