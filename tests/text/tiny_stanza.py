"""Train a tiny English Stanza pipeline with Stanza's own trainers, to test the adapter offline.

It learns from the texts in examples/, as the built-in analyzer annotates them. It is real, but far
too small for any other use.
"""

import argparse
import json
import tempfile
from pathlib import Path

from stanza.models import lemmatizer, mwt_expander, parser, tagger, tokenizer
from stanza.utils.datasets import prepare_tokenizer_data

import pairlens
from pairlens._text.analyzers import load_analyzer
from pairlens.features._custom import analysed_text

EXAMPLES = Path(__file__).parents[2] / "examples" / "train.csv"
# "gimme" is a multi-word token whose words do not spell it, so Stanza gives them no offsets.
_CONTRACTED = """\
1-2\tGimme\t_\t_\t_\t_\t_\t_\t_\t_
1\tGive\tgive\tVERB\tVERB\t_\t0\troot\t_\t_
2\tme\ti\tPRON\tPRON\t_\t1\tiobj\t_\t_
3\tthat\tthat\tPRON\tPRON\t_\t1\tobj\t_\tSpaceAfter=No
4\t.\t.\tPUNCT\tPUNCT\t_\t1\tpunct\t_\t_"""
PROCESSORS = ("tokenize", "mwt", "pos", "lemma", "depparse")


def conllu(text: str) -> str:
    """One sentence, with "n't" and the word before it as a multi-word token."""
    own = analysed_text(text, load_analyzer("builtin").analyze([text], parse=True), 0)
    lines = [f"# text = {text}"]
    for i, (form, (_, end)) in enumerate(zip(own.tokens, own.spans, strict=True)):
        contracts = own.tokens[i + 1 : i + 2] == ("n't",)
        if contracts:
            lines.append("\t".join([f"{i + 1}-{i + 2}", form + "n't", *"_" * 8]))
        spacing = "SpaceAfter=No" if text[end : end + 1].strip() and not contracts else "_"
        word = (i + 1, form, own.lemmas[i], own.tags[i], own.tags[i], "_", own.heads[i] + 1)
        lines.append("\t".join(map(str, (*word, own.relations[i], "_", spacing))))
    return "\n".join(lines)


def train(folder: Path) -> None:
    """Write the pipeline that `analyzer="stanza:FOLDER"` opens."""
    texts = [text for pair in pairlens.read_pairs(EXAMPLES).X for text in pair]
    texts += [text for text in texts if "n't" in text] * 4
    sentences = [(text, conllu(text)) for text in texts]
    for place in range(0, len(sentences), 12):
        sentences.insert(place, ("Gimme that.", f"# text = Gimme that.\n{_CONTRACTED}"))
    with tempfile.TemporaryDirectory() as work:
        gold, plain, labels, mwt, out = (
            str(Path(work, name))
            for name in ("g.conllu", "p.txt", "p.labels", "m.json", "o.conllu")
        )
        Path(gold).write_text("".join(f"{block}\n\n" for _, block in sentences), "utf-8")
        Path(plain).write_text(" ".join(text for text, _ in sentences) + "\n\n", "utf-8")
        prepare_tokenizer_data.main([plain, gold, "-o", labels, "-m", mwt])
        tokens = f"--txt_file {plain} --label_file {labels} --mwt_json_file {mwt}".split()
        tokens += ["--conll_file", out]
        tokens += (
            f"--dev_txt_file {plain} --dev_label_file {labels} --dev_conll_gold {gold}".split()
        )
        files = ["--train_file", gold, "--eval_file", gold, "--output_file", out]
        small = "--no_pretrain --no_char --hidden_dim 32 --num_layers 1 --deep_biaff_hidden_dim 32"
        small += " --max_steps 30 --eval_interval 30 --batch_size 200"
        tokens += ["--steps", "150", "--eval_steps", "150", "--max_seqlen", "60", "--lr0", "0.02"]
        tokens += ["--batch_size", "16", "--hidden_dim", "32", "--conv_filters", "1,5"]
        trainers = (
            (tokenizer, tokens),
            (mwt_expander, [*files, "--gold_file", gold, "--dict_only"]),
            (tagger, files + small.split()),
            (lemmatizer, [*files, "--dict_only"]),
            (parser, files + small.split()),
        )
        for name, (trainer, arguments) in zip(PROCESSORS, trainers, strict=True):
            place = ["--save_dir", str(folder / "en" / name), "--save_name", "tiny.pt"]
            trainer.main(
                [
                    *arguments,
                    *place,
                    "--shorthand",
                    "en_tiny",
                    *(["--lang", "en"] if name == "tokenize" else []),
                    "--mode",
                    "train",
                    "--cpu",
                ]
            )
    english = {name: {"tiny": {}} for name in PROCESSORS}
    english |= {"packages": {"default": dict.fromkeys(PROCESSORS, "tiny")}}
    (folder / "resources.json").write_text(json.dumps({"en": english}), "utf-8")


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    train(options.parse_args().folder)
