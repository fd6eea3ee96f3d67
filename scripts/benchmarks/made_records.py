"""Make up products and people, for the benchmark and the tests. Run it to rewrite the examples.

Products come in families that differ in one size and one part of the model number. A supplier lists
each of them in its own way, with gaps and typing errors.
"""

import csv
import random
from pathlib import Path

Record = dict[str, str]
_THINGS = """
    cordless phone, laser printer, coffee maker, desk lamp, steam iron, hair dryer, monitor,
    wireless router, vacuum cleaner, toaster, microwave oven, speaker, hard drive, drill, kettle,
    air purifier, keyboard, security camera, blender, space heater, projector, scanner, tablet"""
_COLOURS = ("black", "white", "silver", "red", "blue", "grey")
_LEGAL_FORMS = {"Inc.": "Incorporated", "Ltd": "Limited", "Corp.": "Corporation"}
_FIRST_NAMES = """
    Alice Bruno Carmen Dmitri Elena Farid Grace Hugo Ingrid Jamal Keiko Lucas Maya Nikolai Olivia
    Pedro Quentin Rosa Samir Tessa Ulrich Vera Walter Ximena Yusuf Zoe Arthur Bianca Conrad Delia"""


def _word(draw: random.Random) -> str:
    syllables = (draw.choice("bdfgklmnprstvz") + draw.choice("aeiou") for _ in range(3))
    return "".join(syllables)[: draw.randint(5, 6)].title()


def products(count: int, seed: int) -> list[Record]:
    """The members of a family stand together."""
    draw, made = random.Random(seed), list[Record]()
    things = [thing.strip() for thing in _THINGS.split(",")]
    brands = [f"{_word(draw)} {draw.choice([*_LEGAL_FORMS])}" for _ in range(5 + count // 200)]
    while len(made) < count:
        brand, series, thing = draw.choice(brands), _word(draw), draw.choice(things)
        stem = f"{''.join(draw.choices('ABCDFHKMPRSTVX', k=2))}-{draw.randint(10, 99)}"
        price = draw.uniform(15, 400)
        for size in draw.sample(range(2, 10), draw.randint(1, 4)):
            colour = draw.choice(_COLOURS)
            made.append(
                {
                    "title": f"{series} {size}00 {thing}, {colour}",
                    "brand": brand,
                    "model": f"{stem}{size}{colour[0].upper()}",
                    "price": f"{price * (1 + size / 10):.2f}",
                }
            )
    return made[:count]


def relisted(product: Record, draw: random.Random) -> Record:
    """The same product, as another catalogue has it."""
    (name, form), words = product["brand"].split(), product["title"].replace(",", "").split()
    model = draw.choice([product["model"], product["model"].replace("-", "").lower()])
    if draw.random() < 0.3:
        words.pop(draw.randrange(len(words)))
    if draw.random() < 0.3:
        word = words[place := draw.randrange(len(words))]
        gap = draw.randrange(len(word))
        words[place] = word[:gap] + word[gap + 1 :] if word.isalpha() else word
    if draw.random() < 0.3:
        words.insert(0, words.pop())
    brand = draw.choice([name, f"{name} {_LEGAL_FORMS[form]}", ""])
    if draw.random() < 0.5:
        words, model = words + [model] * (draw.random() < 0.6), ""
    price = f"${float(product['price']) * draw.uniform(0.85, 1.15):.2f}" * (draw.random() < 0.8)
    title = " ".join([name] * (not brand) + words).upper()
    return {"title": title, "brand": brand, "model": model, "price": price}


def catalogues(count: int, seed: int) -> tuple[list[Record], list[Record], list[int]]:
    """A shop's products, a supplier's, and for each of the shop's its row at the supplier."""
    draw, shop = random.Random(seed), products(count, seed)
    order = draw.sample(range(count), count)
    supplier = [relisted(shop[row], draw) for row in order]
    return shop, supplier, sorted(range(count), key=order.__getitem__)


def labelled_pairs(count: int, seed: int) -> tuple[list[tuple[Record, Record]], list[int]]:
    """Each of `count` products with its own listing, its neighbour's and some other's."""
    draw, made = random.Random(seed), products(count, seed)
    steps = [(row, step) for row in range(count) for step in (0, 1, draw.randrange(2, count))]
    X = [(made[row], relisted(made[(row + step) % count], draw)) for row, step in steps]
    return X, [int(step == 0) for _, step in steps]


def people(count: int, seed: int) -> list[Record]:
    draw = random.Random(seed)
    return [
        {
            "first": draw.choice(_FIRST_NAMES.split()),
            "last": _word(draw),
            "born": f"{draw.randint(1940, 2005)}-{draw.randint(1, 12):02}-{draw.randint(1, 28):02}",
            "street": f"{draw.randint(1, 199)} {_word(draw)} Road",
            "town": draw.choice(["Leeds", "York", "Hull", "Derby", "Bath"]),
        }
        for _ in range(count)
    ]


def twin(person: Record, draw: random.Random) -> Record:
    others = [name for name in _FIRST_NAMES.split() if name != person["first"]]
    return person | {"first": draw.choice(others)}


def reentered(person: Record, draw: random.Random) -> Record:
    """The same person, with typing errors, short forms and gaps."""
    again = dict(person)
    for name in ("first", "last"):
        if draw.random() < 0.25:
            gap = draw.randrange(1, len(person[name]))
            again[name] = person[name][:gap] + person[name][gap + 1 :]
    if draw.random() < 0.1:
        again["first"] = f"{person['first'][0]}."
    if draw.random() < 0.5:
        again["street"] = person["street"].replace("Road", "Rd")
    return again | {name: "" for name in ("born", "street", "town") if draw.random() < 0.1}


def labelled_people(count: int, seed: int) -> tuple[list[tuple[Record, Record]], list[int]]:
    """Each of `count` people with their own second entry, a namesake's and a stranger's."""
    draw, X = random.Random(seed), []
    made = people(2 * count, seed)
    for person, stranger in zip(made[:count], made[count:], strict=True):
        namesake = stranger | {"last": person["last"], "town": person["town"]}
        X += [(person, reentered(other, draw)) for other in (person, namesake, stranger)]
    return X, [1, 0, 0] * count


def paired_row(a: Record, b: Record) -> Record:
    return {f"left_{k}": v for k, v in a.items()} | {f"right_{k}": v for k, v in b.items()}


def write_rows(path: Path, rows: list[Record]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    folder = Path(__file__).parents[2] / "examples"
    shop, supplier, partners = catalogues(30, seed=1)
    lacking = partners[2::10]
    write_rows(folder / "shop.csv", [{"id": f"S{n}"} | own for n, own in enumerate(shop, 1)])
    write_rows(
        folder / "supplier.csv",
        [{"id": str(7001 + n)} | own for n, own in enumerate(supplier) if n not in lacking],
    )
    pairs = zip(*labelled_pairs(60, seed=2), strict=True)
    write_rows(folder / "product_pairs.csv", [paired_row(*x) | {"label": str(y)} for x, y in pairs])
