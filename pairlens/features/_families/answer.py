"""Whether the answer b gives the reference a, and stands by it. It reads the question too."""

import re

import numpy as np
from rapidfuzz import fuzz

from pairlens._lexicon.closed_classes import NEGATION
from pairlens._lexicon.pooling import cosine, sum_pool
from pairlens._lexicon.values import COUNTRY
from pairlens._runtime.arrays import Ragged
from pairlens._text.analysis import Tag
from pairlens._text.cleaning import clean
from pairlens.features._answers.amounts import closeness, date_of
from pairlens.features._answers.evidence import FOUND, MOST_COMPARED, Evidence
from pairlens.features._answers.results import ASKS_WHEN
from pairlens.features._answers.rulings import RIGHT, WRONG, read_rows
from pairlens.features._answers.yes_no import verdict
from pairlens.features._batch import Column, Family, PairBatch, ratio, squashed

Values = dict[str, np.ndarray]

_MOST_EDITS = 3  # terms of both texts, in which a near copy may differ
_LIKELY = 0.5  # the judge's probability, from which a change in a near copy is wrong
_MOST_ORDERED = 14  # terms of a reference, up to which an exchange of two is believed
_ASKING = {
    "question_when": ASKS_WHEN,
    "question_who": re.compile(r"(?i)\bwho(?:m|se)?\b"),
    "question_why": re.compile(r"(?i)\b(?:why|explain|describe|how (?!many|much|long|old|far))"),
    "question_negation": re.compile(r"(?i)\b(?:not|never|no|except)\b|n't"),
}
_WORDS = re.compile(r"[-+]?\d+(?:[.,]\d+)*|\w+[+#]*|[^\w\s.,;:!?'\"()\[\]*`-]")


def _containment(found: Evidence) -> tuple[np.ndarray, np.ndarray]:
    """Whether the answer holds the reference's words; and the same, if it has no terms, as "It"."""
    has_terms = np.diff(found.reference.offsets) > 0
    words = [
        [f" {' '.join(_WORDS.findall(text.lower())) or text} " for text in row[:2]]
        for row in found.rows
    ]
    held = np.array([a in b for a, b in words])
    plain = held & ~has_terms
    for pair in np.flatnonzero(plain).tolist():  # only its capitals tell a title from a filler
        reference, answer = found.rows[pair][:2]
        title = rf"(?<!\w){re.escape(reference.strip('.()'))}(?! [a-z]|\w)"
        plain[pair] = words[pair][0] == words[pair][1] or bool(re.search(title, answer))
    return held & has_terms, plain


def _spelt(reference: str, answer: str) -> float:
    """The search takes cubic time beyond 64 characters, so a longer reference is cut."""
    if len(reference) > len(answer):
        return fuzz.ratio(reference, answer) / 100
    return fuzz.partial_ratio(reference[:64], answer) / 100


def _is_near_copy(found: Evidence) -> np.ndarray:
    """Whether the reference is a statement, and the answer differs from it in a few terms."""
    a, b, sides = found.reference, found.answer, found.sides
    words = np.array([len(row.reference.split()) for row in found.rows])
    has_verb = a.any((a.terms["tag"] == Tag.VERB) | a.terms["after_be"])
    is_statement = (words >= np.where(has_verb, 3, 5)) & (
        a.mean(a.terms["is_name"], a.is_content) < 0.75
    )
    kept, lost = a.sum(a.alike >= FOUND), a.sum(sides.differs[a.term] & (a.alike < FOUND))
    added = b.sum(sides.differs[b.term] & (b.alike < FOUND))
    is_copy = is_statement & (lost + added <= _MOST_EDITS) & (kept >= np.maximum(lost, added))
    return is_copy & (abs(np.diff(a.offsets) - np.diff(b.offsets)) <= _MOST_EDITS)


def _change(found: Evidence, is_copy: np.ndarray) -> np.ndarray:
    """How surely the judge finds that the answer changes what the reference says.

    An answer may say more or less than the reference, so a word that only one has is no change,
    unless it is a negation, or a word such as "except" in a near copy.
    """
    a, b, sides, judged = found.reference, found.answer, found.sides, found.batch.differences
    terms, links, pair = sides.terms, sides.links, sides.side // 2
    # In a long text, a repeated word is easily taken for one that has changed places.
    is_exchanged = (sides.places["exchanged"] >= 0) & (np.diff(a.offsets)[pair] <= _MOST_ORDERED)
    is_turning = (sides.rival >= 0) | (sides.group == NEGATION) | is_exchanged
    is_turning |= is_copy[pair] & ~sides.is_content & ~found.read.is_unsure
    change = judged.probability * np.where(judged.verdict >= 0, is_turning, links["in_place"])
    # The judge only doubts these, but no reader would take one name for another.
    is_other_name = terms["is_name"] & terms["is_name"][sides.rival] & links["in_place"]
    change[a.term[is_other_name[a.term] & is_copy[a.pair] & (a.alike < 0.5)]] = 1
    # A value may be rounded to the reference's digits, and a word may be misspelt.
    is_misspelt = (a.alike >= FOUND) & (terms["lemma"][found.partner[a.term]] < 0) & ~a.is_value
    is_matched = ((a.same > 0) & a.is_value | is_misspelt) & (sides.mate[a.term] < 0)
    change[a.term[is_matched]] = change[found.partner[a.term[is_matched]]] = 0
    return np.maximum(a.max(change[a.term]), b.max(change[b.term])) * a.any(a.alike >= FOUND)


def _coverage(found: Evidence, rulings: np.ndarray) -> Values:
    a, is_wanted = found.reference, found.is_wanted
    wanted, main = found.weight * is_wanted, is_wanted & ~found.read.in_brackets[a.term]
    is_last = main & (a.count_before(main) + 1 == a.sum(main)[a.pair])
    is_item = main & a.spread(found.read.series, found.read.is_and[a.term])
    is_met = a.spread(found.read.mention, a.alike >= FOUND)
    held, plain = _containment(found)
    spelt = [_spelt(row.reference.lower(), row.answer.lower()) for row in found.rows]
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
    # What a rule has decided is given wholly or not at all, whichever words occur.
    return {
        name: np.where(rulings, rulings == RIGHT, np.maximum(share, plain))
        for name, share in shares.items()
    } | {
        "reference_cut": a.any(main & (a.alike < 0.5) & (a.terms["phrase"] >= 0)),
        "reference_items_missing": a.mean(~is_met, is_item),
        "reference_found": squashed(a.sum(wanted * a.alike), 10),
        "reference_missing": squashed(a.sum(wanted * (1 - a.near)), 10),
        "reference_opposed": a.any(found.is_opposed),
        "reference_terms": squashed(a.sum(is_wanted)),
        "reference_verbs": a.mean(a.terms["tag"] == Tag.VERB, a.is_content),
        "reference_values": a.mean(a.is_value & (a.terms["meanings"] != COUNTRY), wanted),
        "reference_names": a.mean(a.terms["is_name"], wanted),
        "reference_name_missing": a.max(main * a.terms["is_name"] * (1 - a.alike)),
        "reference_in_question": a.mean(a.in_question, found.weight),
    }


def _focus(found: Evidence) -> Values:
    a, b, read, is_hit = found.reference, found.answer, found.read, found.is_hit
    new, in_mention = b.weight * ~b.in_question, b.spread(read.mention, is_hit)
    is_early = (b.count_before(is_hit) == 0) & ~in_mention
    is_name = found.is_extra & (b.terms["is_name"] | b.is_value | (b.terms["lemma"] < 0))
    sentence = b.count_before(opens := read.opens_sentence[b.term]) + opens
    vectors = found.sides.vectors
    pooled = [
        sum_pool(Ragged(own.offsets, own.terms["form"].copy()), vectors, kept.astype("f4"))
        for own, kept in ((a, found.is_wanted), (b, b.is_content & ~b.in_question))
    ]
    pairs = np.arange(2 * len(found.rows)).reshape(2, -1).T.copy()
    is_choice = ~a.any(found.is_wanted & ~a.in_question)
    goes_on = ~b.starts(read.mention)
    is_beside = (np.roll(is_hit, 1) & goes_on) | np.roll(is_hit & goes_on, -1)
    is_half_met = found.is_wanted & (a.alike < 0.5) & a.spread(read.mention, a.alike >= FOUND)
    return {
        "answer_alike": b.mean(b.alike, new),
        "answer_near": b.mean(b.near, new),
        "answer_cosine": cosine(np.concatenate(pooled), pairs),
        "answer_extra": squashed(b.sum(found.is_extra), 5),
        "answer_names": b.mean(is_name, new),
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
    first, is_negated = b.is_first(found.is_hit), found.sides.places["is_negated"][b.term]
    in_series = b.spread(read.series, first)
    is_other = b.starts(read.mention) & b.is_content & ~b.spread(read.mention, b.alike >= FOUND)
    is_other &= b.spread(read.mention, b.is_content & ~found.is_accepted)
    others = b.sum(in_series & is_other & ~is_negated)
    has_or = b.any(in_series & read.is_or[b.term]) & ~a.any(read.is_or[a.term])
    is_negation = read.group == NEGATION
    # The mentions from the last negation to each term, its own included.
    mentions = np.cumsum(b.starts(read.mention) & b.is_content)
    reach = mentions - np.maximum.accumulate(np.where(is_negation[b.term], mentions, 0))
    is_followed = read.after(
        (is_negation | read.after(is_negation) & ~read.is_content) & ~read.after_pause
    )
    is_rejected = b.spread(read.mention, (is_followed & read.is_content)[b.term])
    is_compared = read.before(np.array([word.endswith("than") for word in read.words], bool))
    asking = {
        name: np.array([bool(pattern.search(row.question)) for row in found.rows])
        for name, pattern in _ASKING.items()
    }
    has_negation = a.any(is_negation[a.term])
    return asking | {
        "answer_denies": b.sum((first & found.is_turned) / np.where(is_negated, reach.clip(1), 1)),
        "answer_rejects": b.any(first & is_rejected) & ~has_negation & ~asking["question_negation"],
        "answer_outdone": b.any(first & is_compared[b.term] & ~b.is_value)
        & ~a.any(is_compared[a.term]),
        "answer_negation": b.any(is_negation[b.term]) * 1.0 - has_negation,
        "answer_alternatives": has_or & (others > 0),
        "answer_series": squashed(others),
        "answer_hedges": squashed(b.sum(read.is_unsure[b.term])),
        "answer_refuses": np.array([row.refuses for row in found.rows]),
        "answer_displaces": np.array([row.is_displaced for row in found.rows]),
        "answer_verdict": np.array([_verdicts(*row[:2]) for row in found.rows]),
        "question_given": np.array([bool(row.question) for row in found.rows]),
    }


def _verdicts(reference: str, answer: str) -> int:
    wanted = verdict(reference)
    return wanted and wanted * verdict(answer)


def _values(found: Evidence) -> Values:
    a, b, values = found.reference, found.answer, found.sides.values
    is_wanted, is_other = a.is_value & found.is_wanted, b.is_value & (b.same == 0) & ~b.in_question
    replaced, nearest, same_year, rivals = np.zeros((4, len(found.rows)))
    for pair in np.flatnonzero(a.any(is_wanted) & b.any(is_other)).tolist():
        i, j = a.slots(pair), b.slots(pair)
        given = [(values[n], date_of(values[n])) for n in b.terms["value"][j][is_other[j]].tolist()]
        for slot in i.start + np.flatnonzero(is_wanted[i])[:MOST_COMPARED]:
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
    rows, accepted = [], []
    for place in batch.filled.tolist():
        given = batch.rows[place]
        reference, answer = given[::-1] if batch.swapped[place] else given
        rows.append((reference, answer, getattr(given, "question", "")))
        accepted.append(clean(getattr(given, "accepted", "")))
    found = Evidence(read_rows(rows), accepted)
    rulings = np.array([row.ruling for row in found.rows])
    is_copy = _is_near_copy(found)
    change = _change(found, is_copy)
    rulings[(rulings == 0) & is_copy & (change >= _LIKELY)] = WRONG
    values = _coverage(found, rulings) | _stance(found) | _values(found)
    values |= {name: own * (rulings != WRONG) for name, own in _focus(found).items()}
    values |= {"answer_ruling": rulings, "answer_change": change, "copy_change": change * is_copy}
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
        Column("reference_names", "Share of names among them."),
        Column("reference_name_missing", "How much b lacks of the name that it meets worst."),
        Column("reference_in_question", "Share of a that the question holds."),
        Column("answer_alike", "Share of b's terms that a meets, leaving out the question's."),
        Column("answer_near", "The same, also counting near word vectors."),
        Column("answer_cosine", "Cosine of the two texts without the question's words.", low=-1),
        Column("answer_extra", "n / (n + 5), for b's terms in neither a nor the question."),
        Column("answer_names", "Share of b's terms that are such names or values."),
        Column("answer_in_question", "Share of b that the question holds."),
        Column("answer_sentence", "1 / n, if b first meets a in its sentence n."),
        Column("answer_names_before", "n / (n + 2), for other names and values before that place."),
        Column("answer_choices_before", "The same for the question's terms, if it holds all of a."),
        Column("answer_mention", "Share of the phrases in which b meets a that a accounts for."),
        Column("answer_other_name", "Whether such a phrase has another name for a part of a."),
        Column("answer_other_word", "The same for any word, if it stands next to one of a's."),
        Column("answer_denies", "1 / n, if just one text denies it, n phrases after the denial."),
        Column("answer_rejects", "Whether b goes on with a denial, as in 'Paris is not it'."),
        Column("answer_outdone", "Whether b has it after 'than', as in 'larger than Paris'."),
        Column("answer_negation", "1 if only b has a denial, and -1 if only a has.", low=-1),
        Column("answer_alternatives", "Whether b joins a to something else with 'or'."),
        Column("answer_series", "n / (n + 2), for the other items of the list in which b gives a."),
        Column("answer_hedges", "n / (n + 2), for b's words such as 'maybe'."),
        Column("answer_refuses", "Whether b says that it does not know."),
        Column("answer_displaces", "Whether b only mentions a, and gives something else."),
        Column("answer_verdict", "1 if both open with yes or with no; -1 if they differ.", low=-1),
        Column(
            "answer_ruling",
            "1 if a rule finds b right, and -1 if wrong: a choice, a yes or no, an amount, a "
            "formula, a refusal, or a near copy that contradicts a.",
            low=-1,
        ),
        Column("answer_change", "How surely the judge finds that b changes a term of a."),
        Column("copy_change", "The same, if b is a near copy of a statement."),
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
