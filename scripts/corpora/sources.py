"""Where each public data set is published, and how its files become ours."""

import csv
import gzip
import io
import json
import lzma
import random
from collections.abc import Callable
from pathlib import PurePosixPath

import pyarrow.parquet as pq

from scripts.corpora.downloads import Files, Source

SNLI_PAIRS = 31_047
_GITHUB = "https://raw.githubusercontent.com"
_STS_WIKI = "http://ixa2.si.ehu.es/stswiki/images"
_PAWS = (
    "https://huggingface.co/datasets/google-research-datasets/paws"
    "/resolve/161ece9501cf0a11f3e48bd356eaa82de46d6a09"
)
_SEMEVAL = {
    "2012-SMTnews": "test-gold/STS.{}.surprise.SMTnews.txt",
    "2013-OnWN": "test-gs/STS.{}.OnWN.txt",
    "2014-tweet-news": "sts-en-test-gs-2014/STS.{}.tweet-news.txt",
}
_FEWEST_WORDS = 8  # of a contract's paragraph


def _find(files: Files, ending: str) -> bytes:
    for name, data in files.items():
        if PurePosixPath(name).match(ending):
            return data
    raise LookupError(f"it has no {ending}")


def _copy(*names: str) -> Callable[[Files], Files]:
    return lambda files: {name: _find(files, name) for name in names}


def _snli(files: Files) -> Files:
    arranged = {}
    for split, name in (("train", "train-subset"), ("dev", "dev"), ("test", "test")):
        rows = map(json.loads, _find(files, f"snli_1.0_{split}.jsonl").splitlines())
        kept = [{key: row[key] for key in ("sentence1", "sentence2", "gold_label")} for row in rows]
        if split == "train":
            labelled = [row for row in kept if row["gold_label"] != "-"]
            kept = random.Random(0).sample(labelled, min(SNLI_PAIRS, len(labelled)))
        lines = "".join(json.dumps(row) + "\n" for row in kept)
        arranged[f"{name}.jsonl.gz"] = gzip.compress(lines.encode())
    return arranged


def _semeval(files: Files) -> Files:
    arranged = {}
    for name, pattern in _SEMEVAL.items():
        scores, pairs = (_find(files, pattern.format(k)).splitlines() for k in ("gs", "input"))
        rows = zip(scores, pairs, strict=True)
        arranged[f"{name}.tsv"] = b"".join(b"%g\t%s\n" % (float(y), pair) for y, pair in rows)
    return arranged


def _paws(files: Files) -> Files:
    names = ["id", "sentence1", "sentence2", "label"]
    table = pq.ParquetFile(io.BytesIO(_find(files, "*.parquet"))).read().select(names)
    rows = [names, *(row.values() for row in table.to_pylist())]
    return {"dev.tsv": "".join("\t".join(map(str, row)) + "\n" for row in rows).encode()}


def _mohler(files: Files) -> Files:
    def lines(name: str) -> list[str]:
        text = _find(files, f"data/{name}").decode("latin-1").replace("<br>", " ")
        return list(filter(None, map(str.strip, text.split("\n"))))

    def numbered(name: str) -> list[tuple[str, str]]:
        return [
            (number, rest.strip()) for number, _, rest in (x.partition(" ") for x in lines(name))
        ]

    references, table = dict(numbered("raw/answers")), io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["id", "desired_answer", "student_answer", "score_avg"])
    for number in (line for line in lines("docs/files") if not line.startswith("#")):
        graded = zip(numbered(f"raw/{number}"), lines(f"scores/{number}/ave"), strict=True)
        writer.writerows([number, references[number], answer, y] for (_, answer), y in graded)
    return {"mohler.csv": table.getvalue().encode()}


def _treebank(files: Files) -> Files:
    return {f"{name}.gz": gzip.compress(data) for name, data in files.items()}


def _contracts(files: Files) -> Files:
    texts = []
    for name, data in sorted(files.items()):
        if name.endswith(".json"):
            texts += [document["text"] for document in json.loads(data)["documents"]]
        else:
            texts.append(data.decode("utf-8", "replace"))
    paragraphs = (line.split() for text in texts for line in text.splitlines())
    joined = "".join(" ".join(words) + "\n" for words in paragraphs if len(words) >= _FEWEST_WORDS)
    return {"contracts.txt.xz": lzma.compress(joined.encode(), preset=1)}


def _unchecked(*addresses: str) -> dict[str, str]:
    """For a source whose `content` is checked instead."""
    return dict.fromkeys(addresses, "")


_SPLITS = ("train", "dev", "test")
_MRPC = ("msr-para-train.tsv", "msr-para-val.tsv", "msr-para-test.tsv")
_ALIGNMENTS = ("gold.train.sure.json", "gold.test.sure.json")

SOURCES = {
    "stsb": Source(
        "the STS Benchmark (Cer et al. 2017)",
        "scores CC BY-SA 4.0; texts as their sources allow, some for research only",
        _unchecked(f"{_STS_WIKI}/4/48/Stsbenchmark.tar.gz"),
        _copy(*(f"sts-{split}.csv" for split in _SPLITS)),
        content="a80572edd8fd121f453445fb8ca50726",
    ),
    "sick": Source(
        "SICK (Marelli et al. 2014)",
        "CC BY-NC-SA 3.0",
        _unchecked(
            *(
                f"https://alt.qcri.org/semeval2014/task1/data/uploads/sick_{part}.zip"
                for part in ("train", "trial", "test_annotated")
            )
        ),
        _copy("SICK_train.txt", "SICK_trial.txt", "SICK_test_annotated.txt"),
        content="dc8c734b2cc122a3b97806c71fef9717",
    ),
    # Microsoft gives out only a Windows installer. This copy also has our development split.
    "mrpc": Source(
        "the Microsoft Research Paraphrase Corpus (Dolan and Brockett 2005), from dataset-sts",
        "Microsoft Research's, for non-commercial use",
        _unchecked(*(f"{_GITHUB}/brmson/dataset-sts/master/data/para/msr/{n}" for n in _MRPC)),
        _copy(*_MRPC),
        content="f8aa9cc63681bd4239d4befa5ad9eddc",
    ),
    "snli": Source(
        "SNLI (Bowman et al. 2015)",
        "CC BY-SA 4.0",
        {
            "https://nlp.stanford.edu/projects/snli/snli_1.0.zip": (
                "sha256:afb3d70a5af5d8de0d9d81e2637e0fb8c22d1235c2749d83125ca43dab0dbd3e"
            )
        },
        _snli,
        wanted=["*.jsonl"],
        differs="Its training pairs are as many as ours but another sample, so figures will vary.",
    ),
    "sts-other": Source(
        "SemEval's STS test sets (Agirre et al. 2012 to 2014)",
        "for research",
        _unchecked(
            f"{_STS_WIKI}/4/40/STS2012-en-test.zip",
            f"{_STS_WIKI}/2/2f/STS2013-en-test.zip",
            f"{_STS_WIKI}/8/8c/STS2014-en-test.zip",
        ),
        _semeval,
        content="5ff48cbb0d12c03d063df1c9052a55e2",
    ),
    "paws": Source(
        "PAWS-Wiki (Zhang et al. 2019)",
        "free to use, with credit to Google LLC",
        _unchecked(f"{_PAWS}/labeled_final/validation-00000-of-00001.parquet"),
        _paws,
        content="d73e90a685a613dd00a3265bc1b9d0ba",
    ),
    "mohler": Source(
        "short answers graded by two teachers (Mohler et al. 2011)",
        "for research",
        {
            "https://web.eecs.umich.edu/~mihalcea/downloads/ShortAnswerGrading_v2.0.zip": (
                "sha256:5abee7ee804a2c5ae802b226230fb14c5bdb894f0f33bab6e20b4e7f1ed89247"
            )
        },
        _mohler,
        differs="Its answers may be cleaned a little differently from ours.",
    ),
    "ud-ewt": Source(
        "UD English EWT 2.16 (Silveira et al. 2014)",
        "CC BY-SA 4.0",
        _unchecked(
            *(
                f"{_GITHUB}/UniversalDependencies/UD_English-EWT/r2.16/en_ewt-ud-{split}.conllu"
                for split in _SPLITS
            )
        ),
        _treebank,
        content="c39f6693a0266da8807edf39525ab489",
    ),
    "alignment": Source(
        "Edinburgh++ (Cohn et al. 2008; Thadani et al. 2012), as distributed with jacana",
        "Apache 2.0",
        _unchecked(
            *(f"{_GITHUB}/xuchen/jacana/master/alignment-data/edinburgh/{n}" for n in _ALIGNMENTS)
        ),
        _copy(*_ALIGNMENTS),
        content="b411e4f9f4d764bb4e54601fe3ed16e1",
    ),
    "lawsents": Source(
        "LawSents (Wang 2018)",
        "none stated",
        _unchecked(f"{_GITHUB}/yvettewang/Word2Sent/master/eval_data/lawSentence200"),
        lambda files: {"lawSentence200.tsv": _find(files, "lawSentence200")},
        content="ccae66e0256e77be7186b5f480a529a2",
    ),
    "contracts": Source(
        "contracts from CUAD (Hendrycks et al. 2021), MAUD (Wang et al. 2023) and ContractNLI "
        "(Koreeda and Manning 2021)",
        "CC BY 4.0",
        {
            "https://zenodo.org/records/4595826/files/CUAD_v1.zip": (
                "md5:c38f490a984420b8a62600db401fafd5"
            ),
            "https://zenodo.org/records/7500064/files/maud_v1.zip": (
                "md5:aad11e3f68cd4f3e0067a15b923a19ce"
            ),
            "https://stanfordnlp.github.io/contract-nli/resources/contract-nli.zip": (
                "sha256:e03fc77bbf8b53e2976a250e81d8a294bc3d5e5fb014521e477dee9340d6287b"
            ),
        },
        _contracts,
        wanted=["full_contract_txt/*.txt", "contracts/*.txt", "contract-nli/*.json"],
        differs="Its paragraphs may be cut differently from ours, so figures will vary.",
    ),
}
