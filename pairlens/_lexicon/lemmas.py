"""The base form of a word, by WordNet's rules."""

from pairlens._lexicon.wordnet import ADJECTIVE, ADVERB, NOUN, VERB, load_dictionary

_ENDINGS = {
    NOUN: "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
    VERB: "s: ies:y es:e es: ed:e ed: ing:e ing:",
    ADJECTIVE: "er: est: er:e est:e",
    ADVERB: "",
}
_RULES = {part: [rule.split(":") for rule in rules.split()] for part, rules in _ENDINGS.items()}
_ANY_ENDING = {part: tuple(ending for ending, _ in rules) for part, rules in _RULES.items()}


def commonness(lemma: str, part: int) -> int:
    """0 if WordNet lacks the lemma in this part of speech, else 1 + the times it was tagged."""
    wordnet, lemmas, _ = load_dictionary()
    index = lemmas.get(lemma)
    if index is None:
        return 0
    first, last = wordnet.senses.offsets[4 * index + part : 4 * index + part + 2].tolist()
    return (last > first) + sum(wordnet.counts[first:last].tolist())


def base_form(word: str, part: int) -> str:
    """The commonest lemma that the lower-case `word` can be a form of, or else `word`.

    >>> base_form("leaves", NOUN), base_form("leaves", VERB)
    ('leaf', 'leave')
    """
    candidates = load_dictionary().irregular.get((word, part))
    if not candidates and word.endswith(_ANY_ENDING[part]):
        candidates = [word[: -len(end)] + base for end, base in _RULES[part] if word.endswith(end)]
    if not candidates:
        return word
    return max([word, *candidates], key=lambda lemma: commonness(lemma, part))
