"""An explanation on one screen. Signs carry the meaning, so it reads without colour."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from pairlens._reports import explanation
from pairlens._reports.explanation import Result
from pairlens._reports.family_meanings import family_meaning
from pairlens._reports.pages import visible
from pairlens._reports.terminal import grid_table

_MARKS = {"flag": ("*{}*", "bold red"), "alone": ("[{}]", "yellow"), "near": ("~{}", "cyan")}
_MOST_CLAIMS = 6
_MOST_FLAGS, _MOST_FAMILIES, _TEXT_LINES, _BAR = 3, 5, 3, 8


def _shown(pieces: list[tuple[str, str]], room: int) -> list[bool]:
    """Which pieces fit: those nearest to a flag, then to an unmatched word, then to the start."""
    distance = [float(place + 8) for place in range(len(pieces))]
    for order in (range(len(pieces)), range(len(pieces) - 1, -1, -1)):
        last = float("inf")
        for place in order:
            last = min(
                last + 1, distance[place], {"flag": 0, "alone": 6}.get(pieces[place][1], last + 1)
            )
            distance[place] = last
    shown = [False] * len(pieces)
    for place in sorted(range(len(pieces)), key=distance.__getitem__):
        starts_run = not any(shown[max(0, place - 1) : place + 2])
        room -= len(pieces[place][0]) + 5 * starts_run
        if room < 0:
            break
        shown[place] = True
    return shown


def _marked(result: Result, side: str, room: int) -> Text:
    pieces = []
    for _, characters, kind in explanation.pieces(result, side):
        plain = visible(characters)
        plain = plain if len(plain) < room // 2 else f"{plain[: room // 4]}..."
        pieces.append((_MARKS.get(kind, ("{}",))[0].format(plain), kind))
    fits = sum(len(piece) for piece, _ in pieces) <= room
    shown, text = [True] * len(pieces) if fits else _shown(pieces, room), Text()
    for place, (piece, kind) in enumerate(pieces):
        if shown[place]:
            text.append(piece, _MARKS[kind][1] if kind in _MARKS else "")
        elif place == 0 or shown[place - 1]:
            text.append(" ... ", "dim")
    return text


def _texts(result: Result, width: int) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold")
    table.add_column(overflow="fold")
    for side in "ab":
        table.add_row(side, _marked(result, side, _TEXT_LINES * max(width - 10, 20)))
    return table


def _evidence(result: Result, width: int) -> list[RenderableType]:
    """Of many sentences, those that do not follow come first."""
    rows = explanation.evidence_rows(result)
    hidden = len(rows) - _MOST_CLAIMS
    if hidden > 0:
        rows = sorted(rows, key=lambda row: row[0].lower().startswith("entailment"))[:_MOST_CLAIMS]
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold")
    table.add_column(overflow="fold")
    for label, claim, sentences in rows:
        lines = [("b", Text.assemble((f"{visible(label)}: ", "bold"), visible(claim)))]
        lines += [("a", Text(visible(sentence), "dim")) for sentence in sentences]
        for side, line in lines:
            line.truncate(_TEXT_LINES * max(width - 10, 20), overflow="ellipsis")
            table.add_row(side, line)
        table.add_row()
    more = [Text(f"{hidden} more sentences: see --json or --html.")] if hidden > 0 else []
    return [table, *more] if rows else []


def _near_matches(result: Result, width: int) -> list[Text]:
    near = [link for link in result["alignment"] if link["reason"] != "same word"]
    near.sort(key=lambda link: link["reason"] == "lemma")
    said = dict.fromkeys(visible(f"{link['a']} ~ {link['b']} ({link['reason']})") for link in near)
    line = Text(", ".join(said))
    line.truncate(2 * width - 16, overflow="ellipsis")
    return [line] if near else []


def _listed(title: str, result: Result, name: str, width: int, style: str) -> list[Text]:
    """The doubts or the reasons, on at most two lines."""
    said = ", ".join(map(explanation.difference_words, result[name]))
    line = Text(visible(f"{title}: {said}"), style)
    line.truncate(2 * width - 16, overflow="ellipsis")
    return [line] if said else []


def _bars(result: Result, width: int) -> Table:
    ranked = explanation.ranked_contributions(result, _MOST_FAMILIES)
    largest = max(abs(value) for _, value in ranked) or 1
    table = Table.grid(padding=(0, 1))
    for justify in ("left", "right", "right", "left", "left", "left"):
        table.add_column(justify=justify, no_wrap=True)
    # The meanings get what the names, the values and the bars leave of the line.
    longest = min(24, max(len(visible(family)) for family, _ in ranked))
    room = max(1, width - longest - 2 * _BAR - 14)
    for family, value in ranked:
        size = round(_BAR * abs(value) / largest)
        down, up = Text("-" * size * (value < 0), "red"), Text("+" * size * (value > 0), "green")
        name = Text(f"  {visible(family)[:24]}")
        meaning = Text(family_meaning(family, result), "dim")
        meaning.truncate(room, overflow="ellipsis")
        table.add_row(name, f"{value:+z.2f}", down, "|", up, meaning)
    return table


def drawing(result: Result, width: int) -> RenderableType:
    """For a Rich console of this width."""
    headline = Text.assemble(
        (visible(explanation.headline(result)), "bold"),
        (f"\nModel: {visible(result['model'])}", "dim"),
    )
    shares = Text(visible(explanation.base_sentence(result))), _bars(result, width)
    if "fields" in result:
        fields = grid_table(explanation.field_grid(result, max(width, 20)))
        verdict = Text(explanation.verdict_sentence(result), "bold")
        doubts = _listed("? In doubt", result, "doubts", width, "yellow")
        return Group(headline, Text(), fields, Text(), verdict, *doubts, *shares)
    if evidence := _evidence(result, width):  # it says more than the differences of long texts
        return Group(headline, Text(), *evidence, *shares)
    flags = [explanation.flag_sentence(flag) for flag in result["flags"]]
    if len(flags) > _MOST_FLAGS + 1:
        flags[_MOST_FLAGS:] = [f"{len(flags) - _MOST_FLAGS} more flags: see --json or --html."]
    return Group(
        headline,
        Text(),
        _texts(result, width),
        Text("   ~near match  [no partner]  *flagged*", "dim"),
        Text(),
        Text(explanation.verdict_sentence(result), "bold"),
        *(Text(f"! {visible(sentence)}", "bold red") for sentence in flags),
        *_listed("? In doubt", result, "doubts", width // 2 + 8 if flags else width, "yellow"),
        *_listed("= Harmless", result, "reasons", width // 2 + 8 if flags else width, "green"),
        *_near_matches(result, width),
        *shares,
    )
