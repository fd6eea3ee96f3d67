"""Whether a says of b's words what b says of them, or only has them somewhere.

Each word of b is traced to its source in a. The features ask how the sources are strung together,
whether they stand in the same relations, and whether they lie under an operator that b lacks.
"""

import numpy as np

from pairlens._lexicon.operators import (
    BELIEF,
    CONDITION,
    DENIAL,
    NEGATION,
    OPERATORS,
    POSSIBILITY,
    PRONOUN,
    REPORT,
)
from pairlens._lexicon.vectors import word_cosine
from pairlens._runtime.compiling import kernel, step
from pairlens._text.analysis import RELATIONS, Tag
from pairlens.features._batch import Column, Family, PairBatch
from pairlens.features._scopes import Scopes
from pairlens.features._tracing import trace
from pairlens.features._words import Words

_SUBJECT, _OBJECT, _OBLIQUE, _MODIFIER, _SAME_THING = range(1, 6)
_ROLE_NAMES = {
    _SUBJECT: "nsubj nsubj:pass csubj",
    _OBJECT: "obj iobj ccomp xcomp",
    _OBLIQUE: "obl obl:agent nmod",
    _MODIFIER: "amod nummod nmod:poss",
    _SAME_THING: "conj appos flat compound",  # such a word has the role of its head
}
_ROLE_OF = {name: role for role, names in _ROLE_NAMES.items() for name in names.split()}
_ROLES = np.array([_ROLE_OF.get(name, 0) for name in RELATIONS])
_CASE, _PASSIVE = RELATIONS.index("case"), RELATIONS.index("nsubj:pass")
_FAR = 6  # steps in a tree; also stands for another sentence
_BLOCKING = NEGATION | DENIAL | CONDITION | BELIEF | POSSIBILITY

_COPYING = (
    Column("copied_bigrams", "Share of b's adjacent words whose sources in a are adjacent too."),
    Column("copied_trigrams", "The same for three words in a row."),
    Column("longest_copy", "The longest stretch that b copies, as a share of b."),
    Column("copy_skips", "n / (n + 2), for the places where b skips ahead in a sentence of a."),
    Column("copy_returns", "The same for the places where it goes back in one."),
    Column("copy_splices", "The same for the places where it goes on in another sentence."),
    Column("longest_skip", "n / (n + 5), for the most words that b skips at once."),
    Column("skipped_verbs", "n / (n + 2), for the verbs that it skips."),
    Column("skipped_subjects", "The same for the subjects."),
    Column("skipped_start", "n / (n + 5), for the words in its sentence before b's first source."),
    Column("one_sentence_share", "Share of b, by rarity, that is traced to one sentence."),
    Column("other_sentence_share", "Share that is traced to the other sentences."),
)
_CROSSING = (
    Column("crossed_after", "Where b jumps in a, how alike its next word is to a's own next."),
    Column("crossed_before", "The same for the words before the place where it lands."),
    Column("crossed_both", "The lesser of the two at one jump, as between two parallel clauses."),
    Column("crossed_joints", "n / (n + 2), for the jumps over a word such as 'and' or 'while'."),
    Column("content_order", "Share of b's content words whose source follows that of the last."),
    Column("content_gap", "n / (n + 5), for the mean distance between those sources."),
    Column("name_broken", "Whether a name of b continues otherwise than it does in a."),
)
_RELATING = (
    Column("relations_kept", "Share of b's dependencies whose two sources are linked in a too."),
    Column("relations_distance", "The mean steps between those sources in a's tree, over 6."),
    Column("relations_farthest", "The most such steps, over 6."),
    Column("relations_split", "n / (n + 2), for those whose sources are in different sentences."),
    Column("relations_displaced", "The same for those where a has another word in that role."),
    Column("subject_distance", "The most steps between the sources of a subject and its verb."),
    Column("subject_displaced", "Whether a gives a verb of b another subject."),
    Column("subject_resolved", "Whether that subject is a pronoun, which b may have spelt out."),
    Column("subject_role_changed", "Whether a subject of b is an object in a, or the reverse."),
)
_OPERATOR_NAMES = {
    "negation": "a negation, or a quantifier such as 'few'",
    "denial": "a word such as 'deny', 'false' or 'fail'",
    "condition": "a condition or a question",
    "belief": "a word such as 'claim' or 'believe'",
    "report": "a word such as 'say'",
    "possibility": "a word such as 'might' or 'plan'",
    "alternative": "'or'",
}
_SCOPING = (
    *(
        Column(f"under_{name}_a", f"Share of the traced words that only a has under {said}.")
        for name, said in _OPERATOR_NAMES.items()
    ),
    *(
        Column(f"under_{name}_b", f"Share that only b has under {said}.")
        for name, said in _OPERATOR_NAMES.items()
    ),
    Column("predicate_blocked", "Whether only a has b's main word under one, 'say' aside."),
    Column("operator_kept", "Share of the traced words that both have under the same one."),
)
_CROSSING_FROM = len(_COPYING)
_RELATING_FROM = _CROSSING_FROM + len(_CROSSING)
_SCOPING_FROM = _RELATING_FROM + len(_RELATING)
_WIDTH = _SCOPING_FROM + len(_SCOPING)


@step
def _copying(words: Words, scopes: Scopes, a: int, source: np.ndarray, row: np.ndarray) -> None:
    """The first ten of `_COPYING`."""
    bigrams = trigrams = run = longest = 0
    skips = returns = splices = longest_skip = verbs = subjects = lead = 0
    last = -1
    for j in range(len(source)):
        here = source[j]
        if here < 0:
            run = 0
            continue
        is_same_sentence = last >= 0 and scopes.sentence[last] == scopes.sentence[here]
        run = run + 1 if is_same_sentence and here == last + 1 else 1
        bigrams += run >= 2
        trigrams += run >= 3
        longest = max(longest, run)
        if last < 0:
            while here - lead > a and scopes.sentence[here - lead - 1] == scopes.sentence[here]:
                lead += 1
        elif not is_same_sentence:
            splices += 1
        elif here <= last:
            returns += 1
        elif here > last + 1:
            skips += 1
            longest_skip = max(longest_skip, here - last - 1)
            for skipped in range(last + 1, here):
                verbs += words.tag[skipped] == Tag.VERB
                subjects += _ROLES[words.relation[skipped]] == _SUBJECT
        last = here
    row[0], row[1] = bigrams / max(len(source) - 1, 1), trigrams / max(len(source) - 2, 1)
    row[2] = longest / len(source)
    row[3], row[4], row[5] = skips / (skips + 2), returns / (returns + 2), splices / (splices + 2)
    row[6] = longest_skip / (longest_skip + 5)
    row[7], row[8], row[9] = verbs / (verbs + 2), subjects / (subjects + 2), lead / (lead + 5)


@kernel
def _sentence_shares(
    words: Words, scopes: Scopes, span: np.ndarray, source: np.ndarray
) -> tuple[float, float]:
    """The last two of `_COPYING`."""
    a, a_end, b, _ = span
    held = np.zeros(scopes.sentence[a_end - 1] - scopes.sentence[a] + 1)
    whole, traced, most = 1e-9, 0.0, 0.0
    for j in range(len(source)):
        if words.content[b + j]:
            whole += words.idf[b + j]
            if source[j] >= 0:
                sentence = scopes.sentence[source[j]] - scopes.sentence[a]
                held[sentence] += words.idf[b + j]
                traced += words.idf[b + j]
                most = max(most, held[sentence])
    return most / whole, max(traced - most, 0.0) / whole


@step
def _kind(words: Words, word: int) -> int:
    """The tag, with names and pronouns as nouns."""
    tag = words.tag[word]
    return Tag.NOUN.value if tag == Tag.PROPN or tag == Tag.PRON else int(tag)


@step
def _rivalry(
    words: Words, directions: np.ndarray, span: np.ndarray, x: int, y: int, way: int
) -> float:
    """Whether a and b, read on from the words `x` and `y`, have different content words.

    `way` is 1 to read forward, and -1 backward. The result is higher for one tag and near vectors.
    """
    a, a_end, b, b_end = span
    x, y = x + way, y + way
    while a <= x < a_end and b <= y < b_end and words.lemma[x] == words.lemma[y]:
        x, y = x + way, y + way
    if not (a <= x < a_end and b <= y < b_end and words.content[x] and words.content[y]):
        return 0.0
    cosine = min(max(word_cosine(directions, words.form[x], words.form[y]), 0.0), 1.0)
    return 0.1 + 0.3 * (_kind(words, x) == _kind(words, y)) + 0.6 * cosine


@step
def _crossing(
    words: Words, directions: np.ndarray, span: np.ndarray, source: np.ndarray, row: np.ndarray
) -> None:
    """In "Ben bought apples and Kim sold pears", the claim "Ben sold pears" jumps once.

    It has "sold" for "bought" after Ben, and Ben for Kim before "sold". No parser is needed.
    """
    b = span[2]
    last = last_content = -1
    joints = in_order = steps = gaps = 0
    for j in range(len(source)):
        here = source[j]
        if here < 0:
            continue
        if last >= 0 and here != source[last] + 1:
            after = _rivalry(words, directions, span, source[last], b + last, 1)
            before = _rivalry(words, directions, span, here, b + j, -1)
            row[0], row[1] = max(row[0], after), max(row[1], before)
            row[2] = max(row[2], min(after, before))
            has_joint = False
            for between in range(min(here, source[last]) + 1, max(here, source[last])):
                has_joint |= words.tag[between] == Tag.CCONJ or words.tag[between] == Tag.SCONJ
            joints += has_joint
        last = j
        if words.content[b + j]:
            if last_content >= 0:
                steps += 1
                in_order += here > last_content
                gaps += abs(here - last_content) - (here != last_content)
            last_content = here
        for way in (-1, 1):
            x, y = here + way, b + j + way
            if words.tag[b + j] == Tag.PROPN and span[0] <= x < span[1] and b <= y < span[3]:
                are_names = words.tag[x] == Tag.PROPN and words.tag[y] == Tag.PROPN
                row[6] = max(row[6], 1.0 * (are_names and source[j + way] < 0))
    gap = gaps / max(steps, 1)
    row[3], row[4], row[5] = joints / (joints + 2), in_order / max(steps, 1), gap / (gap + 5)


@step
def _phrase_head(words: Words, word: int) -> int:
    """The head of the name or the list of nouns that the word is part of."""
    while words.head[word] >= 0 and _ROLES[words.relation[word]] == _SAME_THING:
        if words.tag[word] == Tag.VERB or words.tag[word] == Tag.ADJ:
            break
        word = words.head[word]
    return word


@step
def _tree_distance(words: Words, x: int, y: int) -> int:
    """The steps between two words, up to `_FAR`."""
    fewest = _FAR
    for up in range(_FAR):
        other = y
        for down in range(_FAR - up):
            if other == x:
                fewest = min(fewest, up + down)
            if other >= 0:
                other = words.head[other]
        x = words.head[x]
        if x < 0:
            break
    return fewest


@step
def _preposition(words: Words, word: int, first: int) -> int:
    """The lemma of the preposition that leads the word's phrase, or -1."""
    for before in range(word - 1, max(first, word - _FAR) - 1, -1):
        if words.head[before] == word and words.relation[before] == _CASE:
            return words.lemma[before]
    return -1


@step
def _role_filler(words: Words, span: np.ndarray, head: int, like: int) -> int:
    """The word of a that has the role under `head` which the word `like` has in b; or -1."""
    role = _ROLES[words.relation[like]]
    if role == 0 or role == _SAME_THING:
        return -1
    preposition = _preposition(words, like, span[2])
    for word in range(max(span[0], head - 40), min(span[1], head + 40)):
        is_rival = words.head[word] == head and _ROLES[words.relation[word]] == role
        if is_rival and _preposition(words, word, span[0]) == preposition:
            return word
    return -1


@step
def _relating(
    words: Words, scopes: Scopes, span: np.ndarray, source: np.ndarray, row: np.ndarray
) -> None:
    b = span[2]
    count = kept = steps = farthest = split = displaced = 0
    for j in range(len(source)):
        word, head = b + j, words.head[b + j]
        role = _ROLES[words.relation[word]]
        if head < 0 or source[j] < 0 or source[head - b] < 0:
            continue
        if not words.content[word] and role != _SUBJECT:
            continue
        own, governor = _phrase_head(words, source[j]), source[head - b]
        distance = min(
            _tree_distance(words, own, governor), _tree_distance(words, source[j], governor)
        )
        count += 1
        kept += distance <= 1
        steps += distance
        farthest = max(farthest, distance)
        split += scopes.sentence[own] != scopes.sentence[governor]
        filler = _role_filler(words, span, governor, word) if distance > 1 else -1
        is_pronoun = filler >= 0 and scopes.kinds[filler] & PRONOUN != 0
        displaced += filler >= 0 and not is_pronoun
        if role == _SUBJECT:
            row[5] = max(row[5], distance / _FAR)
            if filler >= 0:
                row[7 if is_pronoun else 6] = 1
        is_active = words.relation[word] != _PASSIVE and words.relation[own] != _PASSIVE
        roles = role, _ROLES[words.relation[own]]
        if is_active and min(roles) == _SUBJECT and max(roles) == _OBJECT and distance == 1:
            row[8] = 1
    row[0], row[1], row[2] = kept / max(count, 1), steps / max(count, 1) / _FAR, farthest / _FAR
    row[3], row[4] = split / (split + 2), displaced / (displaced + 2)


@step
def _scoping(words: Words, scopes: Scopes, b: int, source: np.ndarray, row: np.ndarray) -> None:
    count = 0
    for j in range(len(source)):
        if source[j] < 0 or not words.content[b + j]:
            continue
        count += 1
        in_a, in_b = scopes.under[source[j]], scopes.under[b + j]
        for operator in range(OPERATORS):
            row[operator] += (in_a & ~in_b) >> operator & 1
            row[OPERATORS + operator] += (in_b & ~in_a) >> operator & 1
        row[2 * OPERATORS + 1] += in_a & in_b & ~REPORT != 0
    for column in range(len(row)):
        row[column] /= max(count, 1)
    for j in range(len(source)):
        is_root = source[j] >= 0 and words.head[b + j] < 0
        if is_root and scopes.under[source[j]] & ~scopes.under[b + j] & _BLOCKING:
            row[2 * OPERATORS] = 1


@kernel
def _support(
    words: Words,
    scopes: Scopes,
    directions: np.ndarray,
    spans: np.ndarray,
    slots: np.ndarray,
    partners: np.ndarray,
) -> np.ndarray:
    table = np.zeros((len(spans), _WIDTH))
    for pair in range(len(spans)):
        span, row = spans[pair], table[pair]
        of_b = partners[slots[2 * pair + 1] : slots[2 * pair + 2]]
        source = trace(words, scopes.sentence, span, of_b)
        _copying(words, scopes, span[0], source, row)
        row[10], row[11] = _sentence_shares(words, scopes, span, source)
        _crossing(words, directions, span, source, row[_CROSSING_FROM:_RELATING_FROM])
        _relating(words, scopes, span, source, row[_RELATING_FROM:_SCOPING_FROM])
        _scoping(words, scopes, span[2], source, row[_SCOPING_FROM:])
    return table


def _compute(batch: PairBatch) -> np.ndarray:
    partners, slots = batch.alignment.partner, batch.slots.offsets
    return _support(
        batch.words, batch.scopes, batch.vectors.directions, batch.spans, slots, partners
    )


FAMILY = Family(
    "support",
    (*_COPYING, *_CROSSING, *_RELATING, *_SCOPING),
    _compute,
    needs=("trees", "cosines", "alignment"),
)
