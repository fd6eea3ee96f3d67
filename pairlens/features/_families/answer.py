"""Whether the answer b gives the reference a, and stands by it. It reads the question too."""

import re

import numpy as np
from rapidfuzz import fuzz

from pairlens._lexicon.pooling import cosine, sum_pool
from pairlens._lexicon.values import COUNTRY
from pairlens._runtime.arrays import Ragged
from pairlens._text.analysis import Tag
from pairlens._text.cleaning import clean
from pairlens.features._answers.evidence import ANSWER, FOUND, QUESTION, REFERENCE, Evidence
from pairlens.features._answers.matching import closeness, date_of
from pairlens.features._answers.statements import verdict
from pairlens.features._batch import Column, Family, PairBatch, ratio, squashed

Values = dict[str, np.ndarray]

_MOST_VALUES = 20  # of one reference, that are set against the answer's other values
_ASKING = {
    "question_when": re.compile(r"^\W*when\b|\b(?:what|which) (?:year|month|da(?:y|te))\b"),
    "question_who": re.compile(r"\bwho(?:m|se)?\b"),
    "question_why": re.compile(r"\b(?:why|explain|describe|how (?!many|much|long|old|far))"),
}
_REFUSAL = re.compile(
    r"\bi(?: am|'m)? (?:do ?n[o']?t|can ?n?[o']?t|could ?n[o']?t|not|unable to|have no) "
    r"(?:know|sure|find|say|tell|remember|answer|idea|certain|have|provide)|\bno idea\b|\bi'm sorry"
)
_WORDS = re.compile(r"[-+]?\d+(?:[.,]\d+)*|\w+[+#]*|[^\w\s.,;:!?'\"()\[\]*`-]")


def _containment(found: Evidence) -> tuple[np.ndarray, np.ndarray]:
    """Whether the answer holds the reference's words; and the same, if it has no terms, as "It"."""
    texts, has_terms = found.read.texts, np.diff(found.reference.offsets) > 0
    words = [f" {' '.join(_WORDS.findall(text)) or text} " for text in found.lower]
    held = np.array([words[a] in words[b] for a, b in found.texts[:, :QUESTION].tolist()])
    plain = held & ~has_terms
    for pair in np.flatnonzero(plain).tolist():  # only its capitals tell a title from a filler
        a, b = found.texts[pair, :QUESTION]
        title = rf"(?<!\w){re.escape(texts[a].strip('.()'))}(?! [a-z]|\w)"
        plain[pair] = words[a] == words[b] or bool(re.search(title, texts[b]))
    return held & has_terms, plain


def _spelt(reference: str, answer: str) -> float:
    """The search takes cubic time beyond 64 characters, so a longer reference is cut."""
    if len(reference) > len(answer):
        return fuzz.ratio(reference, answer) / 100
    return fuzz.partial_ratio(reference[:64], answer) / 100


def _coverage(found: Evidence) -> Values:
    a, is_wanted = found.reference, found.is_wanted
    wanted, main = found.weight * is_wanted, is_wanted & ~found.read.in_brackets[a.term]
    is_last = main & (a.count_before(main) + 1 == a.sum(main)[a.pair])
    is_item = main & a.spread(found.read.series, found.read.is_and[a.term])
    is_met = a.spread(found.read.mention, a.alike >= FOUND)
    held, plain = _containment(found)
    spelt = [_spelt(found.lower[x], found.lower[y]) for x, y in found.texts[:, :QUESTION].tolist()]
    shares = {
        "reference_contained": held,
        "reference_spelt": np.array(spelt),
        "reference_same": a.mean(a.same, wanted),
        "reference_alike": a.mean(a.alike, wanted),
        "reference_near": a.mean(a.near, wanted),
        "reference_upheld": a.mean(found.upheld, wanted),
        "reference_whole": a.mean(a.alike, found.weight),
        "reference_whole_upheld": a.mean(found.upheld, found.weight),
        "reference_best": a.max(a.alike * is_wanted),
        "reference_worst": (1 - a.max((1 - a.alike) * main)) * a.any(main),
        "reference_rarest": a.max(a.alike * (wanted == a.max(wanted)[a.pair])),
        "reference_first": a.sum(a.alike * a.is_first(main)),
        "reference_last": a.sum(a.alike * is_last),
    }
    # A bare yes or no is met by an answer that opens with one, wherever else the word occurs.
    is_bare = found.each(REFERENCE, lambda text: text.strip(".!").isalpha() and verdict(text))
    agrees = is_bare * found.each(ANSWER, verdict) > 0
    return {
        name: np.where(is_bare, agrees, np.maximum(share, plain)) for name, share in shares.items()
    } | {
        "reference_cut": a.any(main & (a.alike < 0.5) & (found.read.phrase[a.term] >= 0)),
        "reference_items_missing": a.mean(~is_met, is_item),
        "reference_found": squashed(a.sum(wanted * a.alike), 10),
        "reference_missing": squashed(a.sum(wanted * (1 - a.near)), 10),
        "reference_opposed": a.any(found.is_opposed),
        "reference_terms": squashed(a.sum(is_wanted)),
        "reference_verbs": a.mean(a.terms["tag"] == Tag.VERB, a.is_content),
        "reference_values": a.mean(a.is_value & (a.terms["meanings"] != COUNTRY), wanted),
        "reference_in_question": a.mean(a.in_question, found.weight),
    }


def _focus(found: Evidence) -> Values:
    a, b, read, is_hit = found.reference, found.answer, found.read, found.is_hit
    new, in_mention = b.weight * ~b.in_question, b.spread(read.mention, is_hit)
    is_early = (b.count_before(is_hit) == 0) & ~in_mention
    is_name = found.is_extra & (b.terms["is_name"] | b.is_value | (b.terms["lemma"] < 0))
    sentence = b.count_before(opens := read.opens_sentence[b.term]) + opens
    pooled = [
        sum_pool(Ragged(own.offsets, own.terms["form"].copy()), read.vectors, kept.astype("f4"))
        for own, kept in ((a, found.is_wanted), (b, b.is_content & ~b.in_question))
    ]
    pairs = np.arange(2 * len(found.texts)).reshape(2, -1).T.copy()
    is_choice = ~a.any(found.is_wanted & ~a.in_question)
    goes_on = ~b.starts(read.mention)
    is_beside = (np.roll(is_hit, 1) & goes_on) | np.roll(is_hit & goes_on, -1)
    is_half_met = found.is_wanted & (a.alike < 0.5) & a.spread(read.mention, a.alike >= FOUND)
    return {
        "answer_alike": b.mean(b.alike, new),
        "answer_near": b.mean(b.near, new),
        "answer_cosine": cosine(np.concatenate(pooled), pairs),
        "answer_extra": squashed(b.sum(found.is_extra), 5),
        "answer_in_question": b.mean(b.in_question, b.weight),
        "answer_sentence": ratio(b.any(is_hit), b.sum(sentence * b.is_first(is_hit))),
        "answer_names_before": squashed(b.sum(is_name & is_early)),
        "answer_choices_before": squashed(b.sum(b.in_question & b.is_content & is_early))
        * is_choice,
        "answer_mention": b.mean(b.alike, b.weight * in_mention * (is_hit | ~b.in_question)),
        "answer_other_name": b.any(in_mention & is_name) & a.any(is_half_met),
        "answer_other_word": b.any(is_beside & found.is_extra) & a.any(is_half_met),
    }


def _stance(found: Evidence) -> Values:
    a, b, read = found.reference, found.answer, found.read
    first, is_denied = b.is_first(found.is_hit), read.is_denied[b.term]
    denies = np.bincount(read.text, read.is_denial, len(read.texts))[found.texts] > 0
    in_series = b.spread(read.series, first)
    is_other = b.starts(read.mention) & b.is_content & ~b.spread(read.mention, b.alike >= FOUND)
    is_other &= b.spread(read.mention, b.is_content & ~found.is_accepted)
    others = b.sum(in_series & is_other & ~is_denied)
    has_or = b.any(in_series & read.is_or[b.term]) & ~a.any(read.is_or[a.term])
    reach = np.where(is_denied, read.reach[b.term].clip(1), 1)
    is_corrected = read.is_corrected[b.term]
    is_dropped = b.any(found.is_hit) & ~b.any(found.is_hit & is_corrected)
    return {
        "answer_retracts": is_dropped & b.any(is_corrected & found.is_extra),
        "answer_denies": b.sum((first & found.is_turned) / reach),
        "answer_rejects": b.any(first & read.is_rejected[b.term])
        & ~(a.any(read.is_rejected[a.term]) | denies[:, QUESTION]),
        "answer_negation": denies[:, ANSWER] * 1.0 - denies[:, REFERENCE],
        "answer_alternatives": has_or & (others > 0),
        "answer_series": squashed(others),
        "answer_hedges": squashed(b.sum(read.is_unsure[b.term])),
        "answer_refuses": found.says(ANSWER, _REFUSAL),
        "answer_verdict": found.each(REFERENCE, verdict) * found.each(ANSWER, verdict),
        "question_given": found.each(QUESTION, bool),
        "question_negation": denies[:, QUESTION],
        **{name: found.says(QUESTION, pattern) for name, pattern in _ASKING.items()},
    }


def _values(found: Evidence) -> Values:
    a, b, values = found.reference, found.answer, found.read.values
    is_wanted, is_other = a.is_value & found.is_wanted, b.is_value & (b.same == 0) & ~b.in_question
    replaced, nearest, same_year, rivals = np.zeros((4, len(found.texts)))
    for pair in np.flatnonzero(a.any(is_wanted) & b.any(is_other)).tolist():
        i, j = a.slots(pair), b.slots(pair)
        given = [(values[n], date_of(values[n])) for n in b.terms["value"][j][is_other[j]].tolist()]
        for slot in i.start + np.flatnonzero(is_wanted[i])[:_MOST_VALUES]:
            date = date_of(wanted := values[a.terms["value"][slot]])
            years = [theirs[0] for _, theirs in given if theirs]
            alike = [own for own, theirs in given if not theirs and own.family == wanted.family]
            if a.same[slot]:
                rivals[pair] = max(rivals[pair], len(years if date else alike))
            elif date and years:
                replaced[pair] = 1
                same_year[pair] = max(same_year[pair], bool(date[0]) and date[0] in years)
            elif not date and alike:
                replaced[pair] = 1
                nearest[pair] = max(nearest[pair], *(closeness(wanted, own) for own in alike))
    return {
        "value_missing": a.max(is_wanted * (1 - a.alike)),
        "value_replaced": replaced,
        "value_closeness": nearest,
        "value_same_year": same_year,
        "value_rivals": squashed(rivals),
    }


def _compute(batch: PairBatch) -> np.ndarray:
    rows = []
    for (a, b), place in zip(batch.pairs.tolist(), batch.filled.tolist(), strict=True):
        context = (clean(getattr(batch.rows[place], x, "")) for x in ("question", "accepted"))
        rows.append((batch.texts[a], batch.texts[b], *context))
    found = Evidence(rows)
    values = _coverage(found) | _focus(found) | _stance(found) | _values(found)
    return np.column_stack([values[column.name] for column in FAMILY.columns])


FAMILY = Family(
    "answer",
    (
        Column("reference_contained", "Whether b holds all of a's words, in their order."),
        Column("reference_spelt", "How nearly a stretch of b spells a's first 64 characters."),
        Column(
            "reference_same",
            "Share of a's wanted terms, those not in the question, that b repeats; by rarity.",
        ),
        Column("reference_alike", "The same, counting synonyms, short forms and misspellings."),
        Column("reference_near", "The same, also counting near word vectors."),
        Column("reference_upheld", "`reference_alike`, without what just one text denies."),
        Column("reference_whole", "`reference_alike`, over all of a's terms."),
        Column("reference_whole_upheld", "`reference_upheld`, over all of a's terms."),
        Column("reference_best", "The best match of any wanted term."),
        Column("reference_worst", "The match of the wanted term that is met worst."),
        Column("reference_rarest", "The match of the rarest wanted term."),
        Column("reference_first", "The match of the first wanted term."),
        Column("reference_last", "The match of the last one, such as a surname."),
        Column("reference_found", "w / (w + 10), for the weight of the wanted terms that b meets."),
        Column("reference_missing", "The same, for those that it does not."),
        Column("reference_cut", "Whether b lacks a part of a fixed phrase, such as 'sea lion'."),
        Column("reference_items_missing", "Share of a's list, joined by 'and', that b lacks."),
        Column("reference_opposed", "Whether b has the opposite of a term that it lacks."),
        Column("reference_terms", "n / (n + 2), for the wanted terms."),
        Column("reference_verbs", "Share of verbs among a's content terms."),
        Column("reference_values", "Share of amounts, dates and codes among the wanted terms."),
        Column("reference_in_question", "Share of a that the question holds."),
        Column("answer_alike", "Share of b's terms that a meets, leaving out the question's."),
        Column("answer_near", "The same, also counting near word vectors."),
        Column("answer_cosine", "Cosine of the two texts without the question's words.", low=-1),
        Column("answer_extra", "n / (n + 5), for b's terms in neither a nor the question."),
        Column("answer_in_question", "Share of b that the question holds."),
        Column("answer_sentence", "1 / n, if b first meets a in its sentence n."),
        Column("answer_names_before", "n / (n + 2), for other names and values before that place."),
        Column("answer_choices_before", "The same for the question's terms, if it holds all of a."),
        Column("answer_mention", "Share of the phrases in which b meets a that a accounts for."),
        Column("answer_other_name", "Whether such a phrase has another name for a part of a."),
        Column("answer_other_word", "The same for any word, if it stands next to one of a's."),
        Column("answer_denies", "1 / n, if just one text denies it, n phrases after the denial."),
        Column("answer_rejects", "Whether b goes on with a denial, as in 'Paris is wrong'."),
        Column("answer_retracts", "Whether b later corrects itself, as in 'Paris? No, Lyon'."),
        Column("answer_negation", "1 if only b has a denial, and -1 if only a has.", low=-1),
        Column("answer_alternatives", "Whether b joins a to something else with 'or'."),
        Column("answer_series", "n / (n + 2), for the other items of the list in which b gives a."),
        Column("answer_hedges", "n / (n + 2), for b's words such as 'maybe'."),
        Column("answer_refuses", "Whether b says that it does not know."),
        Column("answer_verdict", "1 if both open with yes or with no; -1 if they differ.", low=-1),
        Column("question_given", "Whether there is a question."),
        Column("question_negation", "Whether it has a denial."),
        Column("question_when", "Whether it asks for a time."),
        Column("question_who", "Whether it asks for a person."),
        Column("question_why", "Whether it asks for an explanation."),
        Column("value_missing", "How much b lacks of the value of a that it meets worst."),
        Column("value_replaced", "Whether b has another value of that kind in its place."),
        Column("value_closeness", "The smaller of two such amounts over the larger."),
        Column("value_same_year", "Whether two such dates share their year."),
        Column(
            "value_rivals", "n / (n + 2), for b's other values of the kind of one that it meets."
        ),
    ),
    _compute,
)
