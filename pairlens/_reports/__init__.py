"""Results become terminal tables, plots and web pages. Everything here takes plain data."""
