"""Numbers become a prediction: members, stacking and voting. Nothing here knows of text."""
