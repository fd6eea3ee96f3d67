"""What both views of an explanation say. They take `Comparison.to_dict()`."""

from collections.abc import Iterator, Mapping
from typing import Any

from pairlens._reports.pages import Grid

Result = Mapping[str, Any]

# The levels of the STS scale (Cer et al. 2017).
_LEVELS = (
    "unrelated",
    "on one topic, but they say different things",
    "they share some details, but do not say the same",
    "roughly the same, but something important differs",
    "the same, but for minor details",
    "they mean the same",
)
_SENTENCES = {
    "negation": "Negation: a has {a}, but b has {b}.",
    "opposite": "Opposites: {a} against {b}.",
    "number": "The numbers differ: {a} against {b}.",
    "role": "The roles are swapped: {a} against {b}.",
    "modal": "The obligation or certainty differs: {a} against {b}.",
    "quantifier": "How many or how often differs: {a} against {b}.",
    "question": "The questions differ: {a} against {b}.",
    "pronoun": "The persons differ: {a} against {b}.",
    "connective": "The condition or the logic differs: {a} against {b}.",
    "relation": "The order, place or limit differs: {a} against {b}.",
    "symbol": "The symbols differ: {a} against {b}.",
    "name": "The names differ: {a} against {b}.",
    "word": "The words differ in meaning: {a} against {b}.",
    "tense": "The tense differs: {a} against {b}.",
    "plural": "One has a singular where the other has a plural: {a} against {b}.",
    "order": "The order differs: {a} stands in another place.",
}
_VERDICTS = {
    "same": "Verdict: same. Every difference is harmless.",
    "unsure": "Verdict: unsure. Some differences are not shown to be harmless.",
    "different": "Verdict: different.",
}
_RECORD_VERDICTS = {
    "same": "Verdict: same.",
    "unsure": "Verdict: unsure. The records share less than any of the model's training matches.",
    "different": "Verdict: different.",
    None: "",
}


def headline(result: Result) -> str:
    """The prediction, and what it means."""
    if "score" not in result:
        ranked = sorted(result["probabilities"].items(), key=lambda item: -item[1])
        if len(ranked) == 2 and not isinstance(label := result["label"], str):  # such as 0 and 1
            return f"Class {label}, with a probability of {result['probabilities'][label]:.2f}"
        return f"{result['label']} ({', '.join(f'{name} {p:.2f}' for name, p in ranked[:4])})"
    if result["scale"] is None:
        return f"{result['score']:.2f}"
    low, high = result["scale"]
    level = f": {_LEVELS[int(result['score'] + 0.5)]}" if result["sts_scale"] else ""
    if level and result["score"] >= 3.5 and result["flags"]:  # one word moves a long text little
        level = ": much alike, but see the flags"
    elif level and result["score"] >= 3.5 and result["doubts"]:
        level = ": much alike, but see the doubts"
    return f"{result['score']:.2f} on a scale of {low:g} to {high:g}{level}"


def _quoted(words: str) -> str:
    return f'"{words}"' if len(words) <= 50 else f'"{words[:24]} ... {words[-20:]}"'


def flag_sentence(flag: Mapping[str, Any]) -> str:
    """A flag in plain words."""
    if flag["kind"] == "language":
        which = (
            "Both texts are" if flag["a"] and flag["b"] else f"Text {'a' if flag['a'] else 'b'} is"
        )
        return f"{which} mostly not English, so the result means little."
    if not (flag["a"] and flag["b"]):
        return f"Only {'a' if flag['a'] else 'b'} has {_quoted(flag['a'] or flag['b'])}."
    return _SENTENCES[flag["kind"]].format(a=_quoted(flag["a"]), b=_quoted(flag["b"]))


def verdict_sentence(result: Result) -> str:
    if "fields" in result:
        if result["doubts"]:
            return "Verdict: unsure. The model's training matches did not disagree like this."
        return _RECORD_VERDICTS[result["verdict"]]
    if not (result["flags"] or result["doubts"] or result["reasons"]):
        return "Verdict: same. The texts are identical."
    is_unrelated = result["verdict"] == "different" and not result["flags"]
    return _VERDICTS[result["verdict"]] + (" The texts share too little." if is_unrelated else "")


def difference_words(difference: Mapping[str, Any]) -> str:
    """A doubt with its kind, or a reason with its rule."""
    a, b = difference["a"], difference["b"]
    name = difference.get("rule") or difference["kind"]
    if a == b:
        return f"{_quoted(a)} ({name})"
    if a and b:
        return f"{_quoted(a)} for {_quoted(b)} ({name})"
    return f"{_quoted(a or b)} only in {'a' if a else 'b'} ({name})"


def ranked_contributions(result: Result, most: int) -> list[tuple[str, float]]:
    """The largest first, with those beyond `most` summed."""
    ranked = sorted(result["contributions"].items(), key=lambda item: -abs(item[1]))
    if len(ranked) <= most + 1:
        return ranked
    return [
        *ranked[:most],
        (f"{len(ranked) - most} others", sum(value for _, value in ranked[most:])),
    ]


def evidence_rows(result: Result) -> list[tuple[str, str, list[str]]]:
    """For each sentence of b: its label, its words, and those of its evidence in a.

    It is empty if that would only repeat the two texts.
    """
    rows = [
        (
            f"{own['label']} ({own['probability']:.2f})",
            result["b"][slice(*own["span"])],
            [result["a"][slice(*span)] for span in own["a_spans"]],
        )
        for own in result["evidence"]
    ]
    return [] if len(rows) == 1 and rows[0][2] == [result["a"].strip()] else rows


def base_sentence(result: Result) -> str:
    """What the contributions are added to."""
    subject = "score" if "score" in result else f"probability of {result['label']}"
    part = "field" if "fields" in result else "family of features"
    return (
        f"The usual {subject}, this model's mean over typical pairs, is {result['base']:.2f}. "
        f"Each {part} adds:"
    )


def field_grid(result: Result, room: int | None = None) -> Grid:
    """Two records side by side. A value of over `room` characters is cut."""

    def cell(value: str | None) -> str:
        if value is None:
            return "(missing)"
        return f"{value[: room - 3]}..." if room and len(value) > room else value

    rows = [
        [
            own["field"],
            cell(own["a"]),
            cell(own["b"]),
            "" if own["similarity"] is None else f"{own['similarity']:.2f}",
        ]
        for own in result["fields"]
    ]
    return Grid("", ["field", "a", "b", "alike"], rows, text_columns=(0, 1, 2))


def pieces(result: Result, side: str) -> Iterator[tuple[int, str, str]]:
    """All of one text, as (start, characters, kind): "flag", "alone", "near", "same" or ""."""
    kinds = {tuple(word["span"]): "alone" for word in result["unmatched"][side]}
    for link in result["alignment"]:
        kinds[tuple(link[f"{side}_span"])] = "same" if link["reason"] == "same word" else "near"
    kinds |= {tuple(span): "flag" for flag in result["flags"] for span in flag[f"{side}_spans"]}
    text, done = result[side], 0
    for (start, end), kind in sorted(kinds.items(), key=lambda item: (item[0][0], -item[0][1])):
        if start >= done:
            if start > done:
                yield done, text[done:start], ""
            yield start, text[start:end], kind
            done = end
    if done < len(text):
        yield done, text[done:], ""
