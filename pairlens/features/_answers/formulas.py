"""Compare formulas by their values, so that "(x + 1)(x - 1)" is "x^2 - 1" and not "x^2 + 1".

A formula in LaTeX or plain text is respelt as a Python expression. `ast` parses that, and nothing
is ever executed: mpmath computes the tree at a few fixed points. The length of a formula, the
precision and the size of every intermediate result are bounded, and so the time is.
"""

import ast
import operator
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

MOST_CHARACTERS = 200  # of one formula
_MOST_FORMULAS = 20  # the last ones of a text
_DIGITS, _TOLERANCE = 60, 1e-45
_LARGEST, _LARGEST_EXPONENT = 1e300, 1000
_POINTS = 4  # at which a formula with variables is computed
_FUNCTIONS = {name: name for name in "sqrt sin cos tan cot sec csc sinh cosh tanh exp ln".split()}  # noqa: SIM905
_FUNCTIONS |= {"log": "ln", "abs": "fabs", "arcsin": "asin", "arccos": "acos", "arctan": "atan"}
_GREEK = "alpha beta gamma delta theta lambda mu sigma phi omega".split()  # noqa: SIM905
_SIGNS = {
    **dict.fromkeys(("\\cdot", "\\times", "×", "·", "⋅"), "*"),
    **dict.fromkeys(("\\div", "÷"), "/"),
    **dict.fromkeys(("\\leq", "\\le", "≤"), "<="),
    **dict.fromkeys(("\\geq", "\\ge", "≥"), ">="),
    **dict.fromkeys(("\\approx", "≈"), "="),
    **dict.fromkeys(("\\dfrac", "\\tfrac", "\\frac"), "frac"),
    **{"\\pm": "±", "^": "**", "√": "sqrt", "π": "pi", "∞": "infty", "{": "(", "}": ")"},
}
_NAMES = "|".join(sorted([*_FUNCTIONS, *_GREEK, "pi"], key=len, reverse=True))
# Two letters are two variables, unless they are a word.
_WORDS = "am|an|as|at|be|by|do|go|he|if|in|is|it|me|my|no|of|on|or|so|to|up|us|we"
_TOKEN = (
    rf"\\[a-z]+|\\?[{{}}]|(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?|{_NAMES}"
    r"|\*\*|[<>]=|[A-Za-zα-ω]|[-+*/^=<>()\[\],!|±×·⋅÷≤≥≈√∞]"
)
_TOKENS = re.compile(_TOKEN)
_PROSE = re.compile(
    rf"(?<![\\A-Za-z])(?![a-z]?(?:{_NAMES})[a-z]?(?![A-Za-z]))"
    rf"(?:[A-Za-z]*'[a-z]+|[A-Za-z]{{3,}}|(?i:{_WORDS})(?![A-Za-z]| ?[-+^=])|[aAI](?= [a-z]{{3}}))"
    r"|[.;:?$\"](?!\d)"
)
_SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹⁻ⁿ]+")
_MATHEMATICAL = re.compile(
    r"[\\^√π=<>≤≥±⁰¹²³⁴-⁹]|sqrt|\bpi\b|^[(\[].*,.*[)\]]$|\d ?\* ?\w|\d[a-z(]|\)\("
    r"|\b[a-z] ?[-+*/] ?(?:\d|[a-z]\b)|\d ?[-+*/] ?[a-z]\b|\b(?:sin|cos|tan|ln|log|exp)\b"
)
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_SET = re.compile(r"(?<![\w}^])\\?\{([^{}]*,[^{}\\]*)\\?\}")  # its items have no order
_RELATION = re.compile(r"<=|>=|[=<>]")


class Formula(NamedTuple):
    """What a formula computes. Two are equal if their shapes and their values are."""

    shape: str  # "" for an expression, a relation such as "<=", or the brackets of a tuple
    values: tuple[Any, ...]  # at each point; for a tuple, those of one item after another's
    written: str

    @property
    def constant(self) -> float | None:
        """Its value, if it is one real number."""
        first = self.values[0]
        is_constant = not self.shape and all(value == first for value in self.values)
        return float(first.real) if is_constant and not first.imag else None


@cache
def _mathematics() -> Any:
    """A context of our own, whose precision no other code changes."""
    import mpmath

    context = mpmath.mp.clone()
    context.dps = _DIGITS
    return context


def _tokens(text: str) -> list[str]:
    text = _SUPERSCRIPTS.sub(lambda own: f"^({unicodedata.normalize('NFKC', own[0])})", text)
    text = re.sub(r"(\d+) ?(\\[dt]?frac\{\d+\}\{\d+\})", r"(\1+\2)", text)  # two and a half
    text = re.sub(r"(\\[dt]?frac) ?(\d)(\d)", r"\1{\2}{\3}", text.replace("−", "-"))
    text = re.sub(r"\\sqrt\[(\d+)\]", r"\\root{\1}", text)
    text = re.sub(r"\|([^|]+)\|", r"abs(\1)", text)
    text = re.sub(r"(\d+|[a-z])!", r"\\factorial(\1)", text)
    text = re.sub(r"(?<=[a-z])'+(?= ?[(=])", "", text)  # the name "f'(x)"
    if _TOKENS.sub("", text).strip():
        raise ValueError("it has characters that no formula has")
    tokens = [_SIGNS.get(token, token) for token in _TOKENS.findall(text)]
    return [_SIGNS.get(token.lstrip("\\"), token.lstrip("\\")) for token in tokens]


def _python(tokens: Sequence[str]) -> str:
    """With the products and the brackets that mathematics leaves out: "2 sin x" is 2*sin(x)."""
    parts: list[str] = []
    closers: list[bool] = []  # for each open bracket, whether another argument follows it
    ends_operand, waiting = False, 0
    for place, token in enumerate(tokens):
        following = tokens[place + 1] if place + 1 < len(tokens) else ""
        starts_operand = token in "([" or token[0].isalnum() or token[0] == "."
        if ends_operand and starts_operand:
            if token[0].isdigit() and tokens[place - 1][0].isdigit():
                raise ValueError("two numbers stand side by side")
            parts.append("*")
        ends_operand = False
        if token in ("frac", "root", "factorial", *_FUNCTIONS):
            is_bare = following != "("
            parts.append(token + "(" * is_bare)
            waiting += is_bare
        elif token in "([":
            closers.append(place > 0 and tokens[place - 1] in ("frac", "root"))
            parts.append("(")
        elif token in ")]":
            ends_operand = not (closers and closers.pop())
            parts.append(")")
        elif starts_operand:
            # As a string, a number keeps all its digits, and "lambda" is no keyword.
            parts.append(repr(token))
            ends_operand = True
            goes_on = token[0].isdigit() and len(following) == 1 and following.isalpha()
            if waiting and not (goes_on and tokens[place - 1] != "sqrt"):  # "sin 2x", "√2x"
                parts.append(")" * waiting)
                waiting = 0
        else:
            parts.append(token)
    return "".join(parts)


def _atom(name: str, point: int) -> Any:
    mathematics = _mathematics()
    if not name.isalpha():
        if not float(name) < _LARGEST or len(name.lower().partition("e")[2]) > 4:
            raise OverflowError
        return mathematics.mpf(name)
    constants = {"pi": mathematics.pi, "e": mathematics.e, "i": mathematics.j, "infty": 1e99}
    if name in constants:
        return mathematics.mpmathify(+constants[name])
    if len(name) > 1 and name not in _GREEK:
        raise ValueError(f"{name} is not known")
    # Each variable has its own irrational values. One is negative, so that |x| is not x.
    value = mathematics.frac(mathematics.sqrt(sum(map(ord, name)) * 7 + 1000 * point + 0.3)) + 0.5
    return -value if point == _POINTS - 1 else value


def _computed(node: ast.expr, point: int) -> Any:
    mathematics = _mathematics()
    match node:
        case ast.Constant(value=str(name)):
            return _atom(name, point)
        case ast.UnaryOp(op=sign, operand=operand) if type(sign) in _OPERATORS:
            function, operands = _OPERATORS[type(sign)], [operand]
        case ast.BinOp(left=left, op=operation, right=right) if type(operation) in _OPERATORS:
            function, operands = _OPERATORS[type(operation)], [left, right]
        case ast.Call(func=ast.Call(func=ast.Name(id="frac"), args=[above]), args=[below]):
            function, operands = operator.truediv, [above, below]
        case ast.Call(func=ast.Call(func=ast.Name(id="root"), args=[degree]), args=[radicand]):
            function, operands = lambda x, n: x ** (1 / n), [radicand, degree]
        case ast.Call(func=ast.Name(id=name), args=[argument]) if name not in ("frac", "root"):
            function, operands = getattr(mathematics, _FUNCTIONS.get(name, "factorial")), [argument]
        case _:
            raise ValueError("it is not arithmetic")
    values = [_computed(operand, point) for operand in operands]
    grows_fast = function is operator.pow or isinstance(node, ast.Call)
    is_safe = function in (operator.truediv, mathematics.sqrt, mathematics.ln, mathematics.fabs)
    if (
        grows_fast
        and not is_safe
        and not 1e-30 < abs(values[-1]) + (values[-1] == 0) <= _LARGEST_EXPONENT
    ):
        raise OverflowError
    result = function(*values)
    if result and not 1 / _LARGEST < abs(result) < _LARGEST:
        raise OverflowError
    return result


def _values(tokens: Sequence[str]) -> tuple[Any, ...]:
    tree = ast.parse(_python(tokens), mode="eval").body
    return tuple(_computed(tree, point) for point in range(_POINTS))


def _split(tokens: Sequence[str], is_separator: Callable[[str], object]) -> list[list[str]]:
    """At the separators outside all brackets. Those are the parts in the odd places."""
    parts: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token in "([") - (token in ")]")
        if depth == 0 and is_separator(token):
            parts += [[token], []]
        else:
            parts[-1].append(token)
    return parts


def _formula(tokens: list[str]) -> Formula:
    written = "".join(tokens)
    parts = _split(tokens, _RELATION.fullmatch)
    sides, relations = parts[::2], [own[0] for own in parts[1::2]]
    if set(relations) - {"="}:  # "3 < x" is "x > 3": each is a difference that is positive
        values: list[Any] = []
        for left, relation, right in zip(sides, relations, sides[1:], strict=False):
            low, high = (left, right) if relation[0] == "<" else (right, left)
            values += [y - x for x, y in zip(_values(low), _values(high), strict=True)]
        return Formula("".join(relations).replace(">", "<"), tuple(values), written)
    last = sides[-1]
    if last and last[0] in "([" and len(items := _split(last[1:-1], ",".__eq__)[::2]) > 1:
        values = [value for item in items for value in _values(item)]
        return Formula(last[0] + last[-1], tuple(values), written)
    # "x = 2" and "f(x) = 2x" give their right side, and "x + y = 2" is an equation.
    is_named = re.fullmatch(r"[^\W\d]+(?:\(\w\))?|d\w/d\w", "".join(sides[0]))
    if len(sides) == 2 and not is_named:
        left_values, right_values = _values(sides[0]), _values(last)
        difference = tuple(x - y for x, y in zip(left_values, right_values, strict=True))
        if any(abs(value) > _TOLERANCE for value in difference) and len(set(left_values)) > 1:
            return Formula("=", difference, written)
    return Formula("", _values(last), written)


@lru_cache(maxsize=1024)
def read_formulas(text: str) -> tuple[Formula, ...]:
    """The formulas of a text that has nothing else: one, or several as in "x = ±2" and "1, 3"."""
    if len(text) > MOST_CHARACTERS:
        return ()
    try:
        items = [item for item in _split(_tokens(text), ",".__eq__)[::2] if item]
        signed = [
            [sign if token == "±" else token for token in item]
            for item in items
            for sign in ("+-" if "±" in item else "+")
        ]
        return tuple(map(_formula, signed))
    except (ValueError, SyntaxError, ArithmeticError, RecursionError, MemoryError):
        return ()  # Python's parser raises the last two for brackets that nest too deeply


def stretches(text: str) -> Iterator[str]:
    """The stretches of a text that have no English words."""
    for stretch in _PROSE.split(text):
        stretch = stretch.strip(" ,").removesuffix("(").strip()
        if stretch.count(")") + stretch.count("]") > stretch.count("(") + stretch.count("["):
            stretch = stretch.removesuffix(")")
        if stretch:
            yield stretch


def is_mathematical(text: str) -> bool:
    """Whether it is written as a formula is, unlike "1990-91" and "AC/DC"."""
    return bool(_MATHEMATICAL.search(text))


def formulas_in(text: str) -> list[Formula]:
    """Those of a text with words between them."""
    found = list(stretches(_SET.sub(r"\1", text)))[-_MOST_FORMULAS:]
    return [formula for stretch in found for formula in read_formulas(stretch.lstrip("= "))]


def formulas_of(reference: str) -> list[Formula]:
    """The formulas that make up a whole reference, with at most "and" or "or" between them."""
    if not is_mathematical(reference):
        return []
    joined = _SET.sub(r"\1", re.sub(r",? (?:and|or) ", ", ", reference.rstrip(".")))
    return [] if _PROSE.search(joined) else list(read_formulas(joined))


def are_equal(x: Formula, y: Formula) -> bool:
    r"""Whether two formulas say the same. An equation may be multiplied through.

    >>> are_equal(*read_formulas(r"2\sqrt{3}, √12")), are_equal(*read_formulas("(3, 8), (8, 3)"))
    (True, False)
    """
    if x.shape != y.shape or len(x.values) != len(y.values):
        return False
    factor = 1
    if _RELATION.match(x.shape) and x.values[0] and y.values[0]:
        factor = x.values[0] / y.values[0]
        if x.shape != "=" and not factor.real > 0:
            return False
    pairs = zip(x.values, y.values, strict=True)
    return all(abs(p - factor * q) <= _TOLERANCE * max(abs(p), 1e-10) for p, q in pairs)
