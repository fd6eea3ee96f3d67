"""From unlabelled pairs to a matcher of known precision, by asking for few labels."""
