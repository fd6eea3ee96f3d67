"""The built-in analyzer: rules for tokens and lemmas, perceptrons for tags and trees."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from pairlens._lexicon.common_words import UNKNOWN, load_common_words
from pairlens._lexicon.tables import read_table
from pairlens._lexicon.wordnet import NOUN, base_form, commonness
from pairlens._runtime.compiling import kernel, step
from pairlens._text import labeller, parser, tagger
from pairlens._text.analysis import WORDNET_PARTS, Analysis, Tag, number_strings
from pairlens._text.perceptron import WordClasses, spellings
from pairlens._text.tokenizer import Tokens, distinct_spellings, split_texts

_FORMS = {
    "be": "am is are was were been being 'm 're",
    "have": "has had having 've",
    "do": "does did",
    "not": "n't nt",
    "can": "ca",
    "will": "wo 'll",
    "shall": "sha",
    "would": "'d",
    "a": "an",
    "i": "me",
    "he": "him",
    "they": "them",
    "go": "gon",
    "want": "wan",
    "to": "na ta",
    "person": "people",
}
_CLOSED = {form: lemma for lemma, forms in _FORMS.items() for form in forms.split()}
_NOT_PLURAL = ("ss", "us", "is")


@lru_cache(maxsize=2**16)
def lemmatize(form: str, tag: int) -> str:
    """The lemma of a lower-case form.

    >>> lemmatize("saw", Tag.VERB), lemmatize("saw", Tag.NOUN), lemmatize("n't", Tag.PART)
    ('see', 'saw', 'not')
    """
    if form in _CLOSED and tag != Tag.PROPN:
        return _CLOSED[form]
    if form == "'s":
        return "be" if tag in (Tag.AUX, Tag.VERB) else form
    part = WORDNET_PARTS.get(tag)  # type: ignore[call-overload]
    if part is None or len(form) < 3:
        return form
    lemma = base_form(form, part)
    looks_plural = tag == Tag.NOUN and lemma.endswith("s") and not lemma.endswith(_NOT_PLURAL)
    return lemma[:-1] if looks_plural and lemma.isalpha() and not commonness(lemma, NOUN) else lemma


@step
def _find_inflected(
    form: np.ndarray,
    tags: np.ndarray,
    rows: np.ndarray,
    lemma_rows: np.ndarray,
    lemma: np.ndarray,
    seen: np.ndarray,
    wanted: np.ndarray,
) -> int:
    """List in `wanted` each distinct form and tag that may not be its own lemma; return how many.

    `rows` are the forms' among the common words. A token's `lemma` becomes its form, or else the
    number of forms plus its place in `wanted`, which `seen` remembers for each form and tag.
    """
    count = 0
    for token in range(len(form)):
        word, tag = form[token], tags[token]
        row = UNKNOWN if rows[word] == UNKNOWN else lemma_rows[rows[word], tag]
        if row != UNKNOWN and row == rows[word]:
            lemma[token] = word
            continue
        if not seen[word, tag]:
            wanted[count, 0], wanted[count, 1], wanted[count, 2] = word, tag, row
            seen[word, tag] = len(rows) + count
            count += 1
        lemma[token] = seen[word, tag]
    return count


def _lemmas(form: np.ndarray, tags: np.ndarray, numbers: dict[str, int]) -> np.ndarray:
    """Each token's lemma, as its place in `numbers`, which holds the forms and gets the rest."""
    forms, common = list(numbers), load_common_words()
    lemma, seen = np.empty_like(form), np.zeros((len(forms), tagger.N_TAGS), np.int32)
    wanted = np.empty((len(form), 3), np.int64)
    count = _find_inflected(form, tags, common.find(forms), common.lemmas, lemma, seen, wanted)
    lemmas = [
        lemmatize(forms[word], tag) if row == UNKNOWN else common.words[row]
        for word, tag, row in wanted[:count].tolist()
    ]
    unchanged = np.arange(len(forms), dtype=np.int32)
    return np.concatenate([unchanged, number_strings(lemmas, numbers)])[lemma]


@kernel
def _places_in_texts(
    tokens: Tokens, offsets: np.ndarray, text_starts: np.ndarray, sentence_heads: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The columns `start`, `end`, `sentence_start` and `head`, which count within each text."""
    size = len(sentence_heads)
    start, end, head = np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size, np.int64)
    sentence_start = np.empty(size, np.bool_)
    sentence = -1
    for text in range(len(offsets) - 1):
        for token in range(offsets[text], offsets[text + 1]):
            start[token] = tokens.start[token] - text_starts[text]
            end[token] = tokens.end[token] - text_starts[text]
            sentence_start[token] = token == tokens.sentences[sentence + 1]
            if sentence_start[token]:
                sentence += 1
            head[token] = sentence_heads[token]
            if head[token] >= 0:
                head[token] += tokens.sentences[sentence] - offsets[text]
    return start, end, sentence_start, head


class BuiltinAnalyzer:
    """An `Analyzer` that needs no download. `table` defaults to the shipped weights."""

    def __init__(self, table: Mapping[str, np.ndarray] | None = None) -> None:
        self._table = read_table("analyzer") if table is None else table
        self._classes = WordClasses(self._table["class_keys"], self._table["class_codes"])

    def annotate(self, tokens: Tokens, *, parse: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Tags, heads within the sentence, and relations."""
        words = spellings(tokens, self._classes)
        tags = tagger.tag(words, tokens.sentences, self._table["tagger"])
        if not parse:
            return tags, np.full(len(tags), -1), np.zeros(len(tags), np.int8)
        heads = parser.parse(words, tags, tokens.sentences, self._table["parser"])
        relations = labeller.label(words, tags, heads, tokens.sentences, self._table["labeller"])
        return tags, heads, relations

    def analyze(self, texts: Sequence[str], *, parse: bool) -> Analysis:
        tokens, offsets, text_starts, joined = split_texts(texts)
        tags, heads, relations = self.annotate(tokens, parse=parse)
        numbers: dict[str, int] = {}
        spelling, firsts = distinct_spellings(tokens)
        spans = zip(tokens.start[firsts].tolist(), tokens.end[firsts].tolist(), strict=True)
        lowered = [joined[start:end].lower() for start, end in spans]
        form = number_strings(lowered, numbers)[spelling]
        lemma = _lemmas(form, tags, numbers)
        start, end, sentence_start, head = _places_in_texts(tokens, offsets, text_starts, heads)
        return Analysis(
            strings=list(numbers),
            offsets=offsets,
            start=start,
            end=end,
            sentence_start=sentence_start,
            form=form,
            lemma=lemma,
            tag=tags,
            head=head,
            relation=relations,
        )
