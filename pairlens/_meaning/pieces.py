"""Cut a text into *pieces*: its values, its other words, and its marks.

Every character but a space lies in exactly one piece, so no difference can escape the judge.
An empty piece with the cue EDGE stands before and after each text, so every piece has neighbours.
"""

import numpy as np

from pairlens._lexicon import small_words as small
from pairlens._lexicon.cues import ING
from pairlens._lexicon.inflections import PAST, PLAIN, WITH_ING, WITH_S
from pairlens._lexicon.phrases import UNLISTED
from pairlens._lexicon.values import LITERAL
from pairlens._meaning.tokens import Texts, is_capital, is_small_letter
from pairlens._runtime.arrays import mix
from pairlens._runtime.compiling import kernel, step
from pairlens._text.analysis import Tag

PIECE = np.dtype(
    [
        ("written", np.int64),  # a hash of its characters
        ("folded", np.int64),  # a hash of its tokens in lower case
        ("cues", np.int64),  # of its token, if it is just one
        ("size", np.float64),  # of an amount
        ("start", np.int32),  # characters into its text
        ("end", np.int32),
        ("place", np.int32),  # its start among the characters of all texts
        ("gap", np.int32),  # spaces before it
        ("token", np.int32),  # its first
        ("tokens", np.int32),  # how many
        ("word", np.int32),  # among the listed words, or UNLISTED
        ("key", np.int32),  # of its lemma or its value
        ("form_key", np.int32),
        ("stem", np.int32),  # the key that its prefix denies, or -1
        ("american", np.int32),  # the key of its American spelling
        ("value", np.int32),  # its place in the list of values, or -1
        ("exact", np.int32),  # equal for two spellings of one value; -1 if it is none
        ("after_a", np.int32),  # the same, if "a" stands before it
        ("family", np.int32),  # of its value, or 0
        ("tag", np.int32),
        ("inflection", np.int32),
        ("casing", np.int32),
        ("style", np.int32),  # of its whole text
        ("site", np.int32),  # once it is compared: the site that it lies in, or -1
        ("frequency", np.float32),
        ("starts_sentence", bool),
        ("is_known", bool),  # WordNet has it, or it is a stop word
        ("is_marker", bool),  # the number of a clause or of a list's item
    ],
    align=True,
)
#: A piece's casing: "word" or no letter, "Word", "WORD", "iWord".
LOWER, CAPITALISED, UPPER, MIXED = range(4)
#: A text's style, as bits.
(
    CASE_IS_UNIFORM,  # all small, all capitals, or a title: its capitals tell nothing
    HAS_PUNCTUATION,
    HAS_BRACKETS,
    HAS_QUOTES,
    IS_CONTRACT,
    IS_REQUEST,
    IS_ORDERED,  # it has a word such as "respectively"
    IS_QUESTION,  # its last sentence begins as a question does
) = (1 << bit for bit in range(8))
_SEED = 2**40  # of a hash. A small one could cancel the number of a token's string
_LONGEST_ITEM = 8  # pieces, in a list


@step
def _fill_spelling(texts: Texts, piece: np.void) -> None:
    """From its characters and its tokens."""
    capitals = letters = 0
    written = folded = _SEED
    for k in range(piece["place"], piece["place"] + piece["end"] - piece["start"]):
        written = mix(written + 1, texts.characters[k])
        capitals += is_capital(texts.characters[k])
        letters += is_small_letter(texts.characters[k] | 32)
    for k in range(piece["token"], piece["token"] + piece["tokens"]):
        folded = mix(folded + 1, texts.tokens[k]["form"])
    piece["written"], piece["folded"] = written, folded
    if capitals == 1 and is_capital(texts.characters[piece["place"]]):
        piece["casing"] = CAPITALISED
    elif capitals:
        piece["casing"] = UPPER if capitals == letters else MIXED


@step
def _fill_word(texts: Texts, piece: np.void) -> None:
    """From what is known of its first token."""
    token = texts.tokens[piece["token"]]
    form, lemma = texts.spellings[token["form"]], texts.spellings[token["lemma"]]
    kind = texts.types[token["form"]]
    piece["key"], piece["form_key"], piece["american"] = lemma["key"], form["key"], form["american"]
    piece["stem"] = form["stem"] if form["stem"] >= 0 else lemma["stem"]
    piece["tag"], piece["starts_sentence"] = token["tag"], token["sentence_start"]
    piece["frequency"] = kind["frequency"]
    in_wordnet = max(kind["wordnet"], texts.types[token["lemma"]]["wordnet"]) >= 0
    piece["is_known"] = in_wordnet or kind["is_stop"]
    piece["word"], piece["inflection"] = UNLISTED, PLAIN
    if piece["tokens"] == 1 and piece["family"] != LITERAL:
        piece["word"] = form["word"]
        piece["cues"] = form["cues"] | (0 if kind["is_word"] else small.MARK)
    if token["form"] != token["lemma"]:
        piece["inflection"] = PAST
        if form["cues"] & small.ENDS_IN_S:
            piece["inflection"] = WITH_S
        elif form["cues"] & ING:
            piece["inflection"] = WITH_ING


@step
def _style(pieces: np.ndarray) -> int:
    cues = np.int64(0)
    has_capital = has_small = has_small_word = is_question = is_opening = False
    for piece in pieces:
        cues |= piece["cues"] & ~(small.ORDERING * piece["starts_sentence"])  # "Order two."
        is_word = piece["cues"] & small.LETTERS != 0
        has_capital |= piece["casing"] != LOWER
        has_small |= is_word and piece["casing"] != UPPER and piece["end"] - piece["start"] > 1
        is_long = is_word and not piece["cues"] & small.STOP_WORD and piece["gap"] > 0
        has_small_word |= is_long and piece["casing"] == LOWER
        is_opening |= piece["starts_sentence"]
        is_question &= not piece["starts_sentence"]
        if is_opening and not piece["cues"] & small.OPENER:
            is_question |= piece["cues"] & (small.ASKING | small.AUXILIARY) != 0
            is_opening = False
        is_opening |= piece["cues"] & small.PAUSE != 0
    style = 0
    if not (has_capital and has_small) or (not has_small_word and len(pieces) > 5):
        style |= CASE_IS_UNIFORM
    style |= HAS_PUNCTUATION if cues & (small.PAUSE | small.STOP | small.QUESTION_MARK) else 0
    style |= HAS_BRACKETS if cues & (small.OPENING | small.CLOSING | small.ANGLE) else 0
    style |= HAS_QUOTES if cues & small.QUOTE else 0
    style |= IS_CONTRACT if cues & small.CONTRACTUAL else 0
    style |= IS_REQUEST if cues & small.REQUESTING else 0
    style |= IS_ORDERED if cues & small.ORDERING else 0
    return style | (IS_QUESTION if is_question else 0)


@kernel
def cut_pieces(texts: Texts, found: np.ndarray, pieces: np.ndarray) -> np.ndarray:
    """Fill the zeroed `pieces`, and return each text's offset. `found` are the texts' values."""
    offsets, tokens = np.zeros(len(texts.starts), np.int64), texts.tokens
    size = waiting = 0
    for text in range(len(offsets) - 1):
        k, last = texts.offsets[text], texts.offsets[text + 1]
        size += 1  # for the edge
        while k < last:
            piece, after = pieces[size], k + 1
            piece["value"] = piece["exact"] = piece["after_a"] = -1
            is_found = waiting < len(found) and found[waiting]["token"] == k
            while is_found and after < last and tokens[after]["start"] < found[waiting]["end"]:
                after += 1
            piece["token"], piece["tokens"] = k, after - k
            piece["start"], piece["end"] = tokens[k]["start"], tokens[after - 1]["end"]
            piece["place"] = texts.starts[text] + piece["start"]
            piece["gap"] = piece["start"] - tokens[k - 1]["end"] if k > texts.offsets[text] else 1
            piece["family"] = found[waiting]["family"] if is_found else 0
            _fill_spelling(texts, piece)
            _fill_word(texts, piece)
            if is_found:
                value = found[waiting]
                piece["value"], piece["key"] = value["value"], value["key"]
                piece["size"], piece["is_marker"] = value["size"], value["value"] < 0
                # If its last token goes on, the value does not account for all its characters.
                if piece["end"] <= value["end"] + (texts.characters[piece["place"]] > ord("9")):
                    piece["exact"], piece["after_a"] = value["exact"], value["after_a"]
                waiting += 1
            if pieces[size - 1]["is_marker"]:
                piece["starts_sentence"] = True
            size, k = size + 1, after
        size += 1
        for edge in (pieces[offsets[text]], pieces[size - 1]):
            edge["cues"], edge["tag"] = small.EDGE, Tag.PUNCT
            edge["value"] = edge["exact"] = edge["after_a"] = edge["key"] = -1
            edge["written"] = edge["folded"] = -1
        style = _style(pieces[offsets[text] : size])
        for piece in pieces[offsets[text] : size]:
            piece["style"], piece["site"] = style, -1
        offsets[text + 1] = size
    return offsets


@step
def has(piece: np.void, cues: int) -> bool:
    """Whether it has any of these cues."""
    return piece["cues"] & cues != 0


@step
def is_name(piece: np.void) -> bool:
    """Whether it has a capital that neither its place nor its text's style accounts for."""
    if piece["casing"] == LOWER or piece["style"] & CASE_IS_UNIFORM:
        return False
    is_i = has(piece, small.STOP_WORD) and piece["end"] - piece["start"] == 1 and piece["value"] < 0
    return piece["casing"] != CAPITALISED or not (piece["starts_sentence"] or is_i)


@step
def is_nominal(piece: np.void) -> bool:
    """Whether it can be the head of a noun phrase."""
    tag = piece["tag"]
    return tag == Tag.NOUN or tag == Tag.PROPN or tag == Tag.PRON or piece["value"] >= 0


@step
def starts_clause(pieces: np.ndarray, i: int) -> bool:
    before = pieces[i - 1]
    if has(before, small.HYPHEN) and before["gap"] == 0:
        return False
    return has(before, small.BREAK | small.OPENER) or pieces[i]["starts_sentence"]


@step
def lists_on(pieces: np.ndarray, i: int) -> bool:
    """Whether an "and" or an "or" soon follows, in the same sentence."""
    for k in range(i, min(i + _LONGEST_ITEM, len(pieces))):
        if has(pieces[k], small.AND_OR | small.STOP):
            return has(pieces[k], small.AND_OR)
    return False
