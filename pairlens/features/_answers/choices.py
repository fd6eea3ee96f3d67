"""Tie the letter of a multiple-choice answer to its option in the question."""

import re
from functools import lru_cache
from string import ascii_lowercase, ascii_uppercase

from pairlens.features._answers.amounts import amount_of, amounts_in, is_same_amount
from pairlens.features._answers.clauses import affirmed, content_words, is_reason, restated_share
from pairlens.features._answers.settling import TURN, Settled

_MARKER = re.compile(r"(?<![^\s,;:?])(?:[(\[]([A-Ja-j])[)\]]|([A-Ja-j])(?:\)|[.:](?= )))")
_LABELLED = re.compile(r"(?i:option |choice )?\(?([A-Ha-h])(?:[.)]?|[):] (.+))")
_LETTER = re.compile(
    r"(?<![\w'./-])(?:[B-HJ]|A(?! (?!(?:is|was|and|or|because|since|as|seems|looks|fits)\b)\w))"
    r"(?![\w'/+#-]|\.\w)"
    r"|(?<=[a-z:] )A\b|(?<![\w'])[a-j](?=\))|(?:(?<=option )|(?<=choice ))[a-j]\b"
    r"|(?<![\w'.])(?:[b-h](?![\w'-]|\.\w)|a(?=[.,;]?$|[.,;] | or | and ))"
)
_EXPLANATION = re.compile(
    r"(?<=\w)[,:] (?![A-J]\b|or\b|and\b)| - |(?<=\b[A-J][.)]) (?=[A-Z])(?=(?:\S+ ){3})"
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_BY_PLACE = re.compile(rf"(?i)\bthe ({'|'.join(_ORDINALS)}|last) (?:one|option|choice|answer)\b")
_PARTS = re.compile(r",(?! \w+(?:,| or | and ))| and (?=\w+ \w+ \w)")  # but not those of a list
Options = dict[str, str]  # each letter's text, which may be ""


@lru_cache(maxsize=256)
def options_of(question: str) -> tuple[str, Options]:
    """The question without its options, and those.

    >>> options_of("Which is red? (a) a lime (b) a cherry")
    ('Which is red?', {'A': 'a lime', 'B': 'a cherry'})
    """
    markers: list[re.Match[str]] = []
    for marker in _MARKER.finditer(question):
        letter = (marker[1] or marker[2]).upper()
        if letter == "A" and len(markers) < 2:
            markers = [marker]
        elif markers and letter == ascii_uppercase[len(markers)]:
            markers.append(marker)
    if len(markers) < 2:
        return question, {}
    ends = [marker.start() for marker in markers[1:]] + [len(question)]
    texts = [question[marker.end() : end] for marker, end in zip(markers, ends, strict=True)]
    texts[-1] = re.split(r"(?<=\w\w[.?]) (?=[A-Z])", texts[-1])[0]  # "... Answer with a letter."
    texts = [text.strip().removesuffix(" or").strip(" ,;.?") for text in texts]
    return question[: markers[0].start()].strip(), dict(zip(ascii_uppercase, texts, strict=False))


def options_without_question(reference: str) -> Options:
    """For a reference such as "B" or "B) otter", whose options the question does not list."""
    if not (found := _LABELLED.fullmatch(reference)):
        return {}
    return dict.fromkeys("ABCDEFGH", "") | {found[1].upper(): found[2] or ""}


def _spelt_out(text: str, options: Options, stem: str) -> tuple[set[str], str]:
    """The options whose own words the text has, and the text without those that it quotes."""
    found, amounts = set(), [amount for amount in amounts_in(text) if not amount.is_in(stem)]
    for letter, option in sorted(options.items(), key=lambda item: -len(item[1])):
        if amount := amount_of(option):
            if any(is_same_amount(amount, own) for own in amounts):
                found.add(letter)
        elif len(option) > 1:
            # In "A lizard", the article is no letter.
            quoted = rf"(?:^A )?(?i:(?<!\w){re.escape(option)}(?!\w))"
            text, count = re.subn(quoted, " ", text)
            is_in_stem = re.search(rf"(?i)\b{re.escape(option)}\b", stem)
            if count and not (is_in_stem and content_words(text)):
                found.add(letter)
    said, asked = content_words(text), content_words(stem)
    asked |= set(ascii_lowercase)  # the C of "vitamin C" tells nothing by itself
    words = {letter: content_words(option) - asked for letter, option in options.items()}
    for letter, own in words.items():
        telling = own.difference(*(other for key, other in words.items() if key != letter))
        if telling and 3 * len(telling & said) >= 2 * len(telling):
            found |= set() if amount_of(options[letter]) else {letter}
    return found, text


def named_options(text: str, options: Options, stem: str) -> set[str]:
    """The letters of the options that a text names, by letter or by their words."""
    if bare := {key for key, own in options.items() if own.lower() == text.lower().strip(" .")}:
        return {text} & options.keys() or bare  # a letter comes before an option that is a letter
    spelt, rest = _spelt_out(text, options, stem)
    letters = {letter.upper() for letter in _LETTER.findall(rest)}
    for place in map(str.lower, _BY_PLACE.findall(rest)):
        letters.add(max(options) if place == "last" else ascii_uppercase[_ORDINALS.index(place)])
    return spelt | (letters & options.keys())


def chosen_options(answer: Settled, options: Options, stem: str) -> set[str]:
    """The letters of the options that an answer settles on."""
    clauses = [affirmed(clause, stem) for clause in answer.clauses]
    named = [(clause, named_options(clause, options, stem)) for clause in clauses]
    named = [own for own in named if own[1] and not is_reason(own[0])] or [
        own for own in named if own[1]
    ]
    if not named:
        return set()
    # A clause that opens with nothing but a choice may go on to explain it.
    own_words = content_words(" ".join(f"{key} {own}" for key, own in options.items()))
    chosen: set[str] = set()
    for clause, _ in named:
        lead = _EXPLANATION.split(clause)[0]
        if content_words(lead) <= own_words and (own := named_options(lead, options, stem)):
            if TURN.search(clause):
                chosen = own
            elif not chosen or content_words(clause) <= own_words:
                chosen |= own
    if chosen:
        return chosen
    # Otherwise it goes through the options, and says what the question asks of only one.
    parts = [part for clause, _ in named for part in _PARTS.split(clause)]
    named = [(part, own) for part in parts if (own := named_options(part, options, stem))] or named
    shares = [restated_share(clause, content_words(stem)) for clause, _ in named]
    return set().union(
        *(own for (_, own), x in zip(named, shares, strict=True) if x == max(shares))
    )
