"""The words of analysed texts, with what the lexicon knows of each."""

import math
from typing import NamedTuple

import numpy as np

from pairlens._lexicon.frequency import idf_weights
from pairlens._lexicon.numerals import SCALE_LETTERS, read_number
from pairlens._lexicon.wordnet import ADVERB, NOUN
from pairlens._runtime.arrays import lengths_of, offsets_of
from pairlens._runtime.compiling import kernel
from pairlens._text.analysis import WORDNET_PARTS, Analysis, Tag

# WordNet files numbers under nouns, and "above" and "below" under adverbs.
_PARTS = np.array([{Tag.NUM: NOUN, **WORDNET_PARTS}.get(tag, ADVERB) for tag in Tag])
_GO_ON = {"and", "-", *SCALE_LETTERS}  # what a number goes on with, beside another number
# "No one" and "wait a second" count nothing.
_NUMBER_ONLY_AS = {"one": (Tag.NUM,), "second": (Tag.ADJ, Tag.ADV, Tag.PROPN)}
_LONGEST_NUMBER = 12  # words


class Words(NamedTuple):
    """One row a word. Punctuation is left out, except from a text that has nothing else."""

    offsets: np.ndarray  # text i has the rows offsets[i]:offsets[i + 1]
    token: np.ndarray  # the row in the Analysis
    form: np.ndarray
    lemma: np.ndarray
    tag: np.ndarray
    head: np.ndarray  # a row, or -1
    relation: np.ndarray
    content: np.ndarray  # not a stop word, unless the text has only those
    entry: np.ndarray  # in WordNet, or -1
    idf: np.ndarray
    value: np.ndarray  # of the whole number that the word is part of, or NaN


def count_per_text(chosen: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """How many of each text's rows are `chosen`."""
    return lengths_of(offsets_of(chosen)[offsets])


@kernel
def _find_words(
    token_offsets: np.ndarray, form: np.ndarray, token_heads: np.ndarray, types: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The columns `offsets`, `token` and `head`. A word's head is its nearest word above."""
    offsets = np.zeros(len(token_offsets), np.int64)
    tokens, heads = np.empty(len(form), np.int64), np.empty(len(form), np.int64)
    row_of = np.empty(len(form), np.int64)  # each token's word, or -1
    size = 0
    for text in range(len(offsets) - 1):
        first, last = token_offsets[text], token_offsets[text + 1]
        has_words = False
        for token in range(first, last):
            has_words = has_words or types[form[token]]["is_word"]
        for token in range(first, last):
            row_of[token] = -1
            if types[form[token]]["is_word"] or not has_words:
                row_of[token], tokens[size] = size, token
                size += 1
        offsets[text + 1] = size
        for row in range(offsets[text], size):
            head = token_heads[tokens[row]]
            while head >= 0 and row_of[first + head] < 0:
                head = token_heads[first + head]
            heads[row] = row_of[first + head] if head >= 0 else -1
    return offsets, tokens[:size], heads[:size]


@kernel
def _look_up(
    offsets: np.ndarray, form: np.ndarray, lemma: np.ndarray, tag: np.ndarray, types: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The columns `content` and `entry`."""
    content, entry = np.empty(len(form), np.bool_), np.empty(len(form), np.int64)
    for text in range(len(offsets) - 1):
        has_content = False
        for i in range(offsets[text], offsets[text + 1]):
            content[i] = not (types[form[i]]["is_stop"] or types[lemma[i]]["is_stop"])
            has_content = has_content or content[i]
            in_wordnet = types[lemma[i]]["wordnet"]
            entry[i] = -1 if in_wordnet < 0 else 4 * in_wordnet + _PARTS[tag[i]]
        if not has_content:
            for i in range(offsets[text], offsets[text + 1]):
                content[i] = True
    return content, entry


def _values(analysis: Analysis, types: np.ndarray) -> np.ndarray:
    """For each token, the value of the whole number that it is part of, or NaN."""
    strings, form = analysis.strings, analysis.form
    values = types["value"][form]
    numerals = (values == values).nonzero()[0]  # NaN alone differs from itself
    if not len(numerals):
        return values
    text_ends = analysis.offsets[analysis.offsets.searchsorted(numerals, side="right")]
    end = 0
    for start, text_end in zip(numerals.tolist(), text_ends.tolist(), strict=True):
        if start < end:
            continue
        tags = _NUMBER_ONLY_AS.get(strings[form.item(start)])
        if tags and analysis.tag.item(start) not in tags:
            values[start] = np.nan
            continue
        after = min(start + 1, text_end - 1)
        goes_on = strings[form.item(after)] in _GO_ON or not math.isnan(values.item(after))
        if goes_on or not values.item(start).is_integer():  # which tidies a fraction
            ahead = [strings[i] for i in form[start:text_end][:_LONGEST_NUMBER].tolist()]
            places = [i for i, word in enumerate(ahead) if word != "-"]
            value, taken = read_number([ahead[i] for i in places])
            end = start + places[taken - 1] + 1
            values[start:end] = value
    return values


def words_of(analysis: Analysis, types: np.ndarray) -> Words:
    """`types` are the `word_types` of the analysis's strings."""
    offsets, token, head = _find_words(analysis.offsets, analysis.form, analysis.head, types)
    form, lemma, tag = analysis.form[token], analysis.lemma[token], analysis.tag[token]
    content, entry = _look_up(offsets, form, lemma, tag, types)
    return Words(
        offsets=offsets,
        token=token,
        form=form,
        lemma=lemma,
        tag=tag,
        head=head,
        relation=analysis.relation[token],
        content=content,
        entry=entry,
        idf=idf_weights(types["frequency"]).take(form),
        value=_values(analysis, types)[token],
    )
