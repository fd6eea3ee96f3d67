"""Common English nicknames that cannot be told from the spelling of the full name."""

from itertools import permutations

_NAMES = """
    abigail abby, alexander sandy xander, alexandra lexi sandra, amanda mandy, andrew andy drew,
    anthony tony, barbara babs, benjamin benny, catherine cathy kate katie, charles charlie chuck,
    cynthia cindy, daniel danny, david dave, deborah debbie, dorothy dot dottie,
    edward ed eddie ned ted, elizabeth beth betsy betty lisa liz lizzie, eugene gene, francis frank,
    frederick freddie, gerald jerry, henry hank harry, jacob jake, james jamie jim jimmy,
    jennifer jenny, john jack johnny, joseph joe joey, judith judy, katherine kate kathy katie,
    kathleen kathy, kenneth kenny, lawrence larry, margaret maggie meg peggy, mary molly polly,
    michael mick mike, nicholas nick, patricia patty tricia trish, peter pete, rebecca becky,
    richard dick rick ricky, robert bob bobby robbie, ronald ronnie, samuel sammy, sandra sandy,
    sarah sally, stephen steve, susan sue susie, theodore ted, thomas tom tommy, timothy timmy,
    victoria vicky, virginia ginny, william bill billy liam"""
_COUPLES = {couple for names in _NAMES.split(",") for couple in permutations(names.split(), 2)}


def are_one_name(first: str, second: str) -> bool:
    """Whether two different words in lower case are forms of one first name."""
    return (first, second) in _COUPLES
