"""Words under which a statement is not asserted, and words that make a claim stronger or weaker.

"She denied that it closed", "if it closed" and "it may close" all hold the words of "it closed",
and none of them says so. Verbs such as "know", "admit" and "confirm" do, and are not listed.
"""

#: The operators. Each is a bit.
NEGATION, DENIAL, CONDITION, BELIEF, REPORT, POSSIBILITY, ALTERNATIVE = (1 << n for n in range(7))
OPERATORS = 7
#: Other kinds of word, as further bits.
ABSOLUTE, HEDGE, CAUSE, DEGREE, ORDER, OPINION = (1 << n for n in range(7, 13))
CONTRAST, TRUTH, FALSITY, INDEFINITE, PRONOUN = (1 << n for n in range(13, 18))

# Lemmas, and forms where the lemma has other uses.
_WORDS = {
    NEGATION: """not n't never no none nobody nothing nowhere neither nor without hardly barely
        scarcely few rarely seldom unable cannot""",
    DENIAL: """denial dispute doubt reject dismiss falsely wrongly incorrectly mistakenly
        erroneously pretend feign fail refuse neglect forget prevent forbid prohibit ban avoid
        impossible almost nearly instead""",
    # These can also deny what stands before them.
    DENIAL | FALSITY: """deny doubtful refute disprove debunk retract false untrue wrong incorrect
        myth hoax lied misconception unlikely unfounded baseless""",
    CONDITION: "if unless suppose supposing assuming provided providing ?",
    BELIEF: """claim allege allegedly allegation alleged accuse suspect rumour rumor rumoured
        rumored believe belief think suppose supposedly assume imagine dream speculate speculation
        guess reportedly purportedly insist argue suggest fear worry wonder whether ask unclear
        theory legend seem apparently feel""",
    REPORT: "say tell state report announce write according add explain",
    POSSIBILITY: """may might could would should perhaps maybe possibly possible probably likely
        hope want wish plan intend aim try attempt seek promise threaten propose proposal expect
        predict forecast consider urge recommend offer schedule""",
    ALTERNATIVE: "or either",
    ABSOLUTE: """all every each always only entire entirely completely totally ever any anything
        anyone everyone everything everybody exactly solely whole whatsoever just still exclusively
        absolutely remain same""",
    HEDGE: """some someone something somebody sometimes least several can may might could certain
        various around about approximately somewhat possible""",
    CAUSE: "because due so since therefore thanks cause reason result order why purpose",
    DEGREE: """most more less many much very extremely highly best better worst worse first last
        largest biggest majority lot often usually mostly than too major main""",
    ORDER: "before after until earlier later prior then during while already again soon ago",
    OPINION: """love like enjoy hate favorite favourite prefer happy sad famous popular good great
        bad beautiful important successful proud excited angry fun friend""",
    CONTRAST: "but however although though whereas yet ;",
    TRUTH: "true correct accurate case happen",
    INDEFINITE: "a an",
    PRONOUN: "he she it they him her them his its their this that these those who which we i you",
}


def _bits() -> dict[str, int]:
    bits: dict[str, int] = {}
    for bit, words in _WORDS.items():
        for word in words.split():
            bits[word] = bits.get(word, 0) | bit
    return bits


#: For each word in lower case, the bits of the kinds that it belongs to.
WORD_KINDS = _bits()
