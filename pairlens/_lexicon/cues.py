"""The word lists: stop words, and the classes that turn a meaning, such as opposites."""

from pairlens._lexicon.wordnet import load_dictionary

STOP_WORDS = frozenset(
    """
    a an the this that these those some any each every either neither another such
    i me my mine myself we us our ours ourselves you your yours yourself yourselves
    he him his himself she her hers herself it its itself they them their theirs themselves
    who whom whose which what when where why how there here
    be am is are was were been being have has had having do does did doing
    will would shall should can could may might must
    's 're 'm 've 'll 'd n't ca wo sha not no nor
    and or but so if then than as because while although though whether
    of in on at to for from by with about into onto upon through
    also just very too
    """.split()  # noqa: SIM905
)


NEGATIVE, BE, MUTUAL, ING = 1, 2, 4, 8

_CLASSES = {
    # These can say what another text says with "not", but negate nothing by themselves.
    NEGATIVE: """fail refuse reject decline forbid prohibit ban bar prevent avoid stop quit miss
        absent absence exclude exempt empty free lose forget ignore skip cancel doubt oppose wrong
        false dead broken out off little few poor short secret silent quiet alone optional void
        withhold refrain waive keep stay remain still only hate zero against""",
    BE: "be get",
    # The words on either side of these can change places without changing the meaning.
    MUTUAL: """and or nor but with between beside near next alongside opposite versus vs vs. v. & +
        as meet marry wed resemble equal match border join play tie say add ask reply write report
        explain aka""",
}

# Each scale has two ends. WordNet has few of these pairs: "raise" and "cut", "grant" and "deny".
_SCALES = (
    (
        """rise increase grow gain climb raise soar surge jump boost expand rally hike growth
        up high more strengthen accelerate double extend lengthen widen""",
        """fall decrease drop decline cut lower reduce shrink plunge slump sink slide dip slash
        tumble reduction down low less fewer few weaken slow halve shorten narrow""",
    ),
    (
        "approve accept allow permit grant authorize authorise agree back support endorse",
        "reject refuse deny forbid prohibit ban block veto oppose decline disallow dismiss",
    ),
    (
        "start begin open launch resume commence renew continue reopen",
        "stop end finish close halt cease terminate shut cancel suspend quit expire",
    ),
    ("win victory beat succeed success pass profit gain find", "lose loss fail failure"),
    (
        "love like enjoy adore praise admire",
        "hate dislike detest loathe despise criticize criticise",
    ),
    (
        "good great excellent wonderful fantastic delicious superb positive improve",
        "bad terrible awful horrible poor dreadful disgusting negative worsen deteriorate",
    ),
    ("happy glad pleased delighted cheerful laugh smile", "sad angry upset miserable cry frown"),
    ("before earlier prior precede early ahead", "after later follow late behind"),
    ("above over exceed maximum top", "below under beneath underneath minimum bottom"),
    (
        "into inside enter arrive indoors in arrival",
        "out outside exit leave depart outdoors departure",
    ),
    ("on enable activate", "off disable deactivate"),
    ("to toward towards", "from away"),
    ("for", "against"),
    ("all every always everyone everybody everything", "some sometimes few occasionally"),
    ("add install include attach insert create save keep", "remove delete exclude erase discard"),
    ("hire employ recruit appoint", "fire dismiss sack resign"),
    ("buy purchase buyer purchaser import", "sell sale seller vendor export"),
    ("give send lend pay deposit upload", "receive take borrow withdraw download"),
    ("build repair fix mend", "destroy demolish break damage wreck"),
    ("convict guilty arrest detain jail", "acquit innocent release clear"),
    ("alive survive live born", "dead die kill death"),
    ("hot warm heat boil melt", "cold cool freeze chilly"),
    ("fast quick quickly rapid rapidly", "slow slowly"),
    ("big large huge tall long giant", "small little tiny short"),
    ("cheap inexpensive affordable free", "expensive costly dear pricey"),
    ("safe harmless secure", "dangerous harmful risky toxic"),
    ("true correct right accurate", "false wrong incorrect"),
    ("stand", "sit lie"),
    ("tomorrow next", "yesterday last previous"),
)


def _bits(groups: dict[int, str]) -> dict[str, int]:
    bits: dict[str, int] = {}
    for bit, words in groups.items():
        for word in words.split():
            bits[word] = bits.get(word, 0) | bit
    return bits


_CLASS_BITS = _bits(_CLASSES)
# Scale n has bit 2n for one end, and bit 2n + 1 for the other.
SCALE_ENDS = _bits({1 << place: end for place, end in enumerate(e for s in _SCALES for e in s)})
_PREFIXES = ("non-", "non", "un", "dis", "in", "im", "il", "ir", "anti-")


def negated_stem(word: str) -> str | None:
    """What a word denies by its prefix.

    >>> negated_stem("unpaid"), negated_stem("impossible"), negated_stem("income")
    ('paid', 'possible', None)
    """
    if not word.startswith(_PREFIXES):
        return None
    wordnet, lemmas, _ = load_dictionary()
    for prefix in _PREFIXES:
        stem = word.removeprefix(prefix)
        if stem == word or len(stem) < 3 or stem not in lemmas:
            continue
        if word not in lemmas:
            if prefix in ("non-", "non", "un", "anti-"):
                return stem
        elif (
            lemmas[stem]
            in wordnet.antonyms.values[slice(*wordnet.antonyms.offsets[lemmas[word] :][:2])]
        ):
            return stem
    return None


def cues(word: str) -> int:
    """The classes that a lower-case word belongs to, as bits."""
    denies = negated_stem(word) or (word.endswith("less") and len(word) > 6)
    return _CLASS_BITS.get(word, 0) | (NEGATIVE if denies else 0) | (ING * word.endswith("ing"))
