"""Check a release before it goes out, and record what it computes and saves."""
