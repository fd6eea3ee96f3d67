"""Turn the trees of spaCy's English models into those of Universal Dependencies.

spaCy's models follow ClearNLP, where function words are heads and conjuncts form a chain.
"""

from typing import Any

_RELATIONS = dict(
    pair.split(">")
    for pair in """
    ROOT>root nsubjpass>nsubj:pass csubjpass>csubj auxpass>aux:pass dobj>obj dative>iobj attr>xcomp
    acomp>xcomp oprd>xcomp poss>nmod:poss prt>compound:prt relcl>acl:relcl neg>advmod nmod>compound
    quantmod>advmod predet>det preconj>cc intj>discourse agent>obl:agent pobj>obl pcomp>advcl
    meta>parataxis
    """.split()  # noqa: SIM905
)
_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM", "DET", "SYM")
_SUBJECTS = ("nsubj", "nsubjpass")


class _Tree:
    """A document's heads and relations, while they are redrawn."""

    def __init__(self, document: Any) -> None:
        self.heads = [-1 if token.head.i == token.i else token.head.i for token in document]
        self.relations = list(map(_relation, document))

    def attach(self, child: int, head: int, relation: str) -> None:
        self.heads[child], self.relations[child] = head, relation

    def children(self, head: int) -> list[int]:
        return [child for child, own in enumerate(self.heads) if own == head]

    def promote(self, child: int, demoted: str, relation: str | None = None) -> None:
        """`child` takes its head's place and dependents, and the head becomes its `demoted`."""
        head = self.heads[child]
        for other in self.children(head):
            self.heads[other] = child
        self.attach(child, self.heads[head], relation or self.relations[head])
        self.attach(head, child, demoted)


def _relation(token: Any) -> str:
    """The relation that a token has if no head moves."""
    if token.dep_ in ("prep", "npadvmod") or (token.dep_, token.pos_) == ("dative", "ADP"):
        return "nmod" if token.head.pos_ in _NOMINAL else "obl"
    if (token.dep_, token.tag_) == ("aux", "TO"):
        return "mark"
    if token.dep_ == "attr" and _has(token.head, "expl"):  # There is a dog.
        return "nsubj"
    return _RELATIONS.get(token.dep_, token.dep_)


def _has(token: Any, *relations: str) -> bool:
    return any(child.dep_ in relations for child in token.children)


def _lower_prepositions(tree: _Tree, document: Any) -> None:
    """In "sat on a mat", the mat depends on "sat", and "on" on the mat."""
    for token in document:
        preposition = tree.heads[token.i]
        if token.dep_ in ("pobj", "pcomp") and preposition == token.head.i:
            is_clause = token.dep_ == "pcomp" and token.pos_ in ("VERB", "AUX")
            relation = tree.relations[preposition]
            if relation in ("advmod", "advcl", "acl", "compound:prt"):
                relation = "obl"
            if is_clause:
                relation = {"obl": "advcl", "nmod": "acl"}.get(relation, relation)
            tree.promote(token.i, "mark" if is_clause else "case", relation)
        elif token.dep_ == "prep" and token.head.pos_ == "ADP" and token.i == preposition + 1:
            tree.promote(token.i, "case")  # out of the house


def _lower_copulas(tree: _Tree, document: Any) -> None:
    """In "is happy", "is a dog" and "is in the park", the predicate is the head."""
    for verb in document:
        if verb.lemma_ != "be" or _has(verb, "expl") or verb.dep_ in ("aux", "auxpass"):
            continue
        children = tree.children(verb.i)
        named = [i for i in children if document[i].dep_ in ("attr", "acomp")]
        places = [i for i in children if i > verb.i and tree.relations[i] == "obl"]
        places += [i for i in children if i > verb.i and document[i].lower_ in ("here", "there")]
        if named:
            tree.promote(named[-1], "cop")
        elif places and not _has(verb, "ccomp", "xcomp"):
            tree.promote(places[0], "cop")


def _raise_objects(tree: _Tree, document: Any) -> None:
    """In "wants him to go" and "makes him happy", "him" is the object of the first verb."""
    for token in document:
        clause = token.head
        is_infinitive = any(child.tag_ == "TO" for child in clause.children)
        is_bare = clause.tag_ in ("VB", "JJ", "NN") and not _has(clause, "aux", "mark")
        is_small = clause.dep_ == "ccomp" and (is_infinitive or is_bare)
        if token.dep_ in _SUBJECTS and is_small and clause.head.i < token.i:
            tree.attach(token.i, clause.head.i, "obj")
            tree.relations[clause.i] = "xcomp"


def _flatten_conjuncts(tree: _Tree, document: Any) -> None:
    """Every conjunct depends on the first, and each comma or "and" on the conjunct after it."""
    for token in (token for token in document if token.dep_ == "conj"):
        earlier = tree.heads[token.i]
        for i in tree.children(earlier):
            is_link = tree.relations[i] == "cc" or document[i].text in (",", ";")
            if is_link and earlier < i < token.i and token.left_edge.i - i <= 2:
                tree.heads[i] = token.i
        if tree.relations[earlier] == "conj":
            tree.heads[token.i] = tree.heads[earlier]


def _raise_currencies(tree: _Tree, document: Any) -> None:
    """In "$ 5", the sign is the noun that the number counts."""
    for token in document:
        if token.tag_ == "$" and token.head.pos_ == "NUM" and tree.heads[token.i] == token.head.i:
            tree.promote(token.i, "nummod")


def universal_tree(document: Any) -> tuple[list[int], list[str]]:
    """Each token's head, which is -1 for a root, and its relation."""
    tree = _Tree(document)
    _flatten_conjuncts(tree, document)
    _raise_objects(tree, document)
    _lower_prepositions(tree, document)
    _lower_copulas(tree, document)
    _raise_currencies(tree, document)
    return tree.heads, tree.relations
