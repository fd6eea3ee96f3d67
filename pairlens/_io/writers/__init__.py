"""One writer for each format, and what they need: column types and number formatting."""
