"""All that only the files and pickles of earlier releases need.

`manifests` brings the description of a model up to date, and `bridges` supplies the features that
it was trained on. `old_modules` and `pickles` turn old pickles into today's plain state.
"""
