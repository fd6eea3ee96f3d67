"""A web service that scores one pair a request. docs/guides/serving.md explains it.

gunicorn --preload --workers 2 scripts.examples.server:app
"""

import gc

from flask import Flask, request

import pairlens

model = pairlens.load("similarity")
model.predict([("Load the tables for 5 pairs.", "Load them, Zorblat.")])
gc.freeze()  # so that the workers go on sharing those pages

app = Flask(__name__)
app.config["MAX_CONTENT_LENGTH"] = 500_000


@app.post("/score")
def score() -> tuple[dict[str, object], int]:
    try:
        return {"score": model.predict([request.get_json()]).item()}, 200
    except pairlens.PairlensError as error:
        return {"error": str(error)}, 400
