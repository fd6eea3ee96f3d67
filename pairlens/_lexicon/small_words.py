"""The marks and words that the rules of grammar look for. A class is one bit of a word's cues."""

from collections import defaultdict
from itertools import count

#: By word, in lower case.
GRAMMAR_CUES: dict[str, int] = defaultdict(int)
_BITS = count(4)  # the lower ones are those of `cues`


def _class(words: str = "") -> int:
    bit = 1 << next(_BITS)
    for word in words.split():
        GRAMMAR_CUES[word] |= bit
    return bit


# These are not listed: they follow from a token's spelling or place.
EDGE = _class()  # before and after a text
MARK = _class()  # punctuation
LETTERS = _class()  # nothing but letters
STOP_WORD = _class()
ENDS_IN_S = _class()

COMMA = _class(",")
PAUSE = _class(", ; : -- --- - .")
STOP = _class(". .. ! !! !!! ... ....")
QUESTION_MARK = _class("? ?? ??? ?! !?")
HYPHEN = _class("-")
DASH = _class("- -- ---")
QUOTE = _class("\" ' ` `` ''")
OPENING = _class("(")
CLOSING = _class(")")
ANGLE = _class("< >")
POSSESSIVE = _class("'s")
BREAK = EDGE | PAUSE | STOP | QUESTION_MARK | OPENING | CLOSING

ARTICLE = _class("a an the")
INDEFINITE = _class("a an")
DETERMINER = _class("a an the this that these those my your his her its our their 's")
QUANTIFYING = _class("all any both each every either few many most much no several some")
ANY = _class("any a an")  # after "not"
#: "A few" is not "few", nor "in the hospital" "in hospital".
TURNS_ON_ARTICLE = _class(
    """few little most least more number lot second third next last future past hospital prison
    school church college court bed sea office work time question case place charge control order
    line front board room paper glass chicken iron light business company"""
)
DENYING = _class("not n't nt no never neither nor none nobody nothing without hardly")
#: What these say depends on their place: "only I paid", and "happily, he died".
FOCUSING = _class(
    """only even just merely simply nearly mostly mainly really especially almost alone still again
    first then too enough well yet always so quite very as more most less clearly naturally happily
    honestly frankly sadly oddly strangely hopefully seriously fairly barely rarely seldom exactly
    solely exclusively allegedly reportedly partly legally illegally formally possibly probably"""
)
SUBJECT = _class("i you we he she it they")
YOU = _class("you")
FORM_OF_GET = _class("get gets got")
RELATIVE = _class("who whom which where")
THAT = _class("that")
ASKING = _class("who whom whose which what when where why how")
AND = _class("and &")
AND_OR = AND | _class("or")
TO = _class("to")
INTO = _class("into")
BY = _class("by")
OF = _class("of")
PARTICLE = _class("up down on off in out back away")
#: These open a phrase that may stand before its clause or after it.
FRONTING = _class("""in on at by for during within until after before since under upon despite
    from with according among across throughout inside outside near""")
SUBORDINATING = _class("if unless when once while because although though after before until")
IF = _class("if unless when")
TIMING = _class("last next this every each now")
#: People choose among these loosely, and so correct one to another.
LOOSE_PREPOSITION = _class("in on at of for into onto upon within about with")

FORM_OF_BE = _class("am is are was were be been being 'm 're")
FORM_OF_HAVE = _class("have has had 've")
FORM_OF_DO = _class("do does did")
MODAL_VERB = _class("can ca could may might must shall should will wo 'll would 'd")
AUXILIARY = FORM_OF_BE | FORM_OF_HAVE | FORM_OF_DO | MODAL_VERB
PRESENT_TENSE = _class("am is are 'm 're have has 've do does")
PAST_TENSE = _class("was were had did got")
FUTURE_TENSE = _class("will wo 'll shall")

SAYING = _class(
    """say says said claim claims claimed think thinks thought believe believes believed tell tells
    told ask asks asked report reports reported announce announces announced promise promised"""
)
#: "Send Ann the file" is "send the file to Ann".
GIVING = _class(
    """give gives gave given send sends sent show shows showed owe owes owed lend lends lent offer
    offers offered pay pays paid hand hands handed email emailed mail mailed forward forwarded
    sell sells sold pass passed bring brings brought grant grants granted issue issued throw threw
    teach teaches taught write writes wrote read award awards awarded assign assigned refund
    refunded serve served text texted post posted loan loaned feed fed promise promised"""
)
#: After these, "to" is "into".
CONVERTING = _class("convert converts converted converting translate translates translated")
#: A clause is still at its start after these.
OPENER = _class("please pls plz kindly hi hello hey ok okay so then")
REQUESTING = _class("me my us our please")
#: With these, the order of a list matters.
ORDERING = _class("respectively order sequence former latter first then")
CONTRACTUAL = _class(
    """shall hereby herein hereof hereto hereunder thereof thereto thereunder pursuant whereas
    notwithstanding agreement party parties"""
)
NAMES_A_NUMBER = _class("number version v nr no. #")
#: With a capital, these are something else: a name, a brand, a people or a month.
OTHER_WITH_CAPITAL = _class(
    """turkey china polish march may august japan jersey guinea chad jordan chile panama morocco
    nice reading bath mobile lima cork reunion split mercury earth moon sun cancer god catholic
    democratic republican conservative liberal labour labor congress house cabinet crown state
    states union west east north south orthodox pole swede welsh scotch dutch danish french roman
    apple amazon windows word excel office teams outlook slack zoom python java ruby rust swift go
    react angular shell chrome safari edge explorer android oracle adobe target gap visa discover
    chase subway delta united jaguar ford dove tide sprint orange signal notion square stripe box
    drive meet maps photos mail notes pages numbers prime kindle echo nest ring boots next sky times
    post guardian time nature science bill mark will pat sue rob jack john frank grant chuck bob ray
    rose lily iris daisy violet ivy holly hazel grace hope faith joy dawn summer amber ginger penny
    rich art dean earl guy drew miles cliff glen dale baker cook smith miller mason hunter carter
    brown green white black young king bush lent fall giants bears eagles who us it aids sad mad
    pin ram rom cat pet act sat gas tin vat ice led lead cd get put head patch delete null none
    true false"""
)
#: Split or in a compound, these mean something else: "re-sign", "green house", "wine glass".
TURNS_IN_COMPOUNDS = _class(
    """resign resigned resigns recover recovered recovers resent recreate recreation reform reformed
    relay release released repress reserve reserved resort resorted retreat remark remarked refund
    repair resolve resolved represent represented react redress refuse recount recollect relive
    greenhouse blackbird bluebird darkroom whiteboard blackboard shorthand longhand highchair hotdog
    highway softball hardware software lighthouse redhead gentleman madman strongbox shortcut
    highlight wetsuit freehand blacksmith grandchild overall overtime overlook overcome overdue
    overtake oversee undertake undergo understand underground background outside therapist notable
    manslaughter mankind carpet glass cup mug bottle box bag bowl jar can pot tin case pack packet
    plate spoon jug bucket basket barrel tank tube carton tray"""
)
