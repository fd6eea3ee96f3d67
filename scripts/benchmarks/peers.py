"""The systems that the benchmark times. Each is built for a number of threads, and scores pairs."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from scripts.benchmarks.timed_jobs import forget_words

Pairs = Sequence[tuple[str, str]]
System = Callable[[Pairs], np.ndarray]
Embed = Callable[[Sequence[str]], np.ndarray]


def units(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def by_cosine(build: Callable[[int], Embed]) -> Callable[[int], System]:
    """The system that compares two texts' vectors."""

    def score(embed: Embed, pairs: Pairs) -> np.ndarray:
        unit = units(embed([text for pair in pairs for text in pair]))
        return (unit[::2] * unit[1::2]).sum(axis=1)

    return lambda threads: partial(score, build(threads))


def similarity(threads: int) -> System:
    from pairlens._models.loading import as_model

    predictor = as_model("similarity")
    return lambda pairs: forget_words() or predictor.outputs(pairs, threads)[:, 0]


def classic_features(threads: int) -> System:
    from pairlens.features._extractor import make_extractor

    extractor = make_extractor("classic", False, "builtin", None)
    return lambda pairs: forget_words() or extractor.extract(pairs, threads)


def minilm(threads: int, file: str = "onnx/model.onnx") -> Embed:
    from tokenizers import Tokenizer

    from pairlens._text.encoder import hub_file, offline_runtime

    onnxruntime = offline_runtime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(hub_file(file), options)
    tokenizer = Tokenizer.from_file(str(hub_file("tokenizer.json")))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)

    def embed(given: Sequence[str]) -> np.ndarray:
        """Like pairlens, it reads each distinct text once."""
        texts = list(dict.fromkeys(given))
        ids = {text: tokenizer.encode(text).ids for text in texts}
        texts.sort(key=lambda text: len(ids[text]))
        vectors = {}
        for first in range(0, len(texts), 32):
            batch = texts[first : first + 32]
            padded = np.array([ids[t] + [0] * (len(ids[batch[-1]]) - len(ids[t])) for t in batch])
            mask = (padded > 0).astype(np.int64)
            feed = {"input_ids": padded, "attention_mask": mask, "token_type_ids": 0 * mask}
            summed = (session.run(None, feed)[0] * mask[:, :, None]).sum(axis=1)
            vectors |= dict(zip(batch, summed, strict=True))
        return np.array([vectors[text] for text in given])

    return embed


def wordllama(threads: int) -> Embed:
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer
    from wordllama.inference import WordLlamaInference

    from pairlens._lexicon.vectors import wordllama_files

    weights, tokenizer = wordllama_files()
    model = WordLlamaInference(
        load_file(weights)["embedding.weight"], Tokenizer.from_file(str(tokenizer))
    )
    return lambda texts: model.embed(list(texts))


def nltk_features(threads: int) -> System:
    """19 of our kinds of feature, written the usual way, with no tagger, parser or vectors."""
    import nltk
    from nltk.corpus import wordnet
    from nltk.translate import bleu_score, chrf_score, gleu_score, meteor_score

    def overlap(a: Any, b: Any, n: int) -> float:
        x, y = Counter(nltk.ngrams(a, n)), Counter(nltk.ngrams(b, n))
        return 2 * (x & y).total() / max(1, x.total() + y.total())

    def features(a: str, b: str) -> list[float]:
        x, y = (nltk.word_tokenize(text.lower(), preserve_line=True) for text in (a, b))
        lemmas = [[wordnet.morphy(word) or word for word in words] for words in (x, y)]
        row = [overlap(*sides, n) for sides in ((x, y), lemmas, (a, b)) for n in (1, 2, 3)]
        row += [nltk.edit_distance(x, y), nltk.edit_distance(a, b), chrf_score.sentence_chrf(a, b)]
        smoothing = bleu_score.SmoothingFunction().method2
        row += [bleu_score.sentence_bleu([x], y, smoothing_function=smoothing)]
        row += [gleu_score.sentence_gleu([x], y), meteor_score.meteor_score([x], y)]
        own, other = (
            [s for w in words if len(w) > 3 for s in wordnet.synsets(w, "n")[:1]]
            for words in (x, y)
        )
        for measure in (wordnet.path_similarity, wordnet.lch_similarity):
            table = np.array([[measure(s, t) for t in other] + [0] for s in own] or [[0]])
            row += [table.max(axis=0).mean(), table.max(axis=1).mean()]
        return row

    return lambda pairs: np.array([features(a, b) for a, b in pairs])


SYSTEMS = {
    "MiniLM fp32": by_cosine(minilm),
    "MiniLM int8": by_cosine(partial(minilm, file="onnx/model_quantized.onnx")),
    "pairlens similarity": similarity,
    "pairlens 47 features": classic_features,
    "WordLlama": by_cosine(wordllama),
    "NLTK features": nltk_features,
}
