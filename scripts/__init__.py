"""Scripts that build the shipped data and measure the product. Run as `python -m scripts.NAME`."""
