"""The lemma of a tagged word."""

from functools import lru_cache

from pairlens._lexicon.lemmas import base_form, commonness
from pairlens._lexicon.wordnet import NOUN
from pairlens._text.analysis import WORDNET_PARTS, Tag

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
