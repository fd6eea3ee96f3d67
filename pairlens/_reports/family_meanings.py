"""What each part of an explanation measures, in a line for someone who has not read the manual."""

from collections.abc import Mapping
from typing import Any

MEANINGS = {
    "length": "how long the two texts are",
    "ngram": "shared words, phrases and runs of letters",
    "sequence": "what the texts share in the same order",
    "syntax": "shared grammatical structure",
    "translation": "overlap, by translation metrics such as BLEU",
    "alignment": "how many words have a partner in the other text",
    "wordnet": "how closely a thesaurus relates the words",
    "embedding": "how close the words are in meaning, by their vectors",
    "leftovers": "how much the words with no partner matter",
    "differences": "changed numbers, negations, names and the like",
    "counterparts": "whether each term is kept, replaced or lost",
    "inference": "whether b claims more or less than a",
    "intent": "whether the texts ask for the same thing",
    "strings": "how alike the texts are spelt",
    "support": "whether a relates b's words as b does, and asserts them",
    "claims": "which kinds of word b adds or replaces",
    "encoder": "how close a neural sentence encoder finds them",
    "answer": "whether the answer gives the reference, and stands by it",
    # These are not families of features, but they get a share of the score too.
    "words": "which particular words differ",
    "prior": "the score of the model that this one builds on",
    "rules": "the fixed answer for identical or blank texts",
    "passages": "scoring long texts sentence by sentence",
    "all_fields": "how alike the whole records are",
}


def family_meaning(family: str, result: Mapping[str, Any]) -> str:
    """For a key of a comparison's `contributions`. It is empty for a user's own family."""
    if any(field["field"] == family for field in result.get("fields", ())):
        return "how alike the records are in this field"
    return MEANINGS.get(family, "")
