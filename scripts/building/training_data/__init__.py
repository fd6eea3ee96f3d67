"""The pairs that the shipped models learn from, and the rules and networks that label them."""
