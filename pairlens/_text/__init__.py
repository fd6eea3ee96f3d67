"""A string becomes tokens, lemmas, tags and a dependency tree."""
