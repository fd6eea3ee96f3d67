"""Scripts for the developers of pairlens. Run one as `python -m scripts.FOLDER.NAME`."""
