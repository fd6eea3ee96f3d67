"""One reader for each format, and what they need: bytes, text, rows and a header."""
