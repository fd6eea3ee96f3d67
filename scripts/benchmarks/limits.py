"""Time a whole explanation of the hardest pairs that the limits allow."""

import resource
import time

import pairlens


def filled(phrase: str) -> str:
    """The phrase, whose tokens have spaces between them, as often as the limits allow."""
    return f"{phrase} " * min(5000 // len(phrase.split()), 30_000 // (len(phrase) + 1))


CASES = {
    "one word repeated": (filled("dog"), filled("dog")),
    "two words of many senses": (filled("break"), filled("cut")),
    "opposites": (filled("hot"), filled("cold")),
    "no spaces": ("abcdefghij" * 3000, "jihgfedcba" * 3000),
    "no words": ("!," * 2500, "😀" * 5000),
    "dots": ("a." * 14_999, "a@b-" * 1250),
    "numbers": (" ".join(map(str, range(5000))), " ".join(map(str, range(5000, 10_000)))),
    "no full stops": (
        filled("he may not give the dog to her and"),
        filled("she must give him a cat or"),
    ),
    "one-word sentences": (filled("No ."), filled("Yes .")),
}

if __name__ == "__main__":
    pairlens.compare("Warm up.", "Load all.").to_dict()
    for name, (a, b) in CASES.items():
        start = time.perf_counter()
        pairlens.compare(a, b).to_dict()
        print(f"{name}: {time.perf_counter() - start:.1f} s", flush=True)
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3:.0f} MB")
