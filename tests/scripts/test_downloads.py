import csv
import gzip
import hashlib
import io
import json
import lzma
import tarfile
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pyarrow.csv
import pyarrow.parquet
import pytest

from scripts.corpora import datasets
from scripts.corpora.downloads import Source, content_digest, fetch
from scripts.corpora.sources import SOURCES

ROWS = b"4.0\tA dog runs.\tA dog is running.\n0.5\tA dog runs.\tTaxes rose.\n"


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def tarred(files):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz", compresslevel=1) as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return content.getvalue()


@pytest.fixture
def server(monkeypatch):
    """Serves `server.files` on this machine. A name in `server.cut` breaks off half way."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path[1:]
            local.asked.append(name)
            if name not in local.files:
                return self.send_error(404)
            data = local.files[name]
            self.send_response(200)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data[: len(data) // 2] if name in local.cut else data)

        def log_message(self, *arguments):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as local:
        local.files, local.cut, local.asked = {}, set(), []
        local.address = f"http://127.0.0.1:{local.server_port}"
        threading.Thread(target=local.serve_forever, args=(0.01,), daemon=True).start()
        yield local
        local.shutdown()


@pytest.fixture
def source(server):
    server.files["set.zip"] = zipped({"../set/rows.tsv": ROWS})
    return Source(
        "Some pairs (Author 2020)",
        "CC BY 4.0",
        {f"{server.address}/set.zip": ""},
        lambda files: {"2013-OnWN.tsv": files["../set/rows.tsv"]},
        content=content_digest({"2013-OnWN.tsv": ROWS}),
    )


def test_a_set_is_downloaded_once_with_its_licence(server, source, monkeypatch, tmp_path, capsys):
    monkeypatch.delenv("PAIRLENS_DATA", raising=False)
    monkeypatch.setenv("PAIRLENS_CACHE", str(tmp_path))
    monkeypatch.setitem(SOURCES, "sts-other", source)
    for _ in range(2):
        assert datasets.other_sts("2013-OnWN").y.tolist() == [4.0, 0.5]
    assert server.asked == ["set.zip"]
    assert "Licence: CC BY 4.0" in capsys.readouterr().err
    written = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.*")}
    assert written == {"data/sts-other/2013-OnWN.tsv", "data/sts-other/SOURCE.txt"}


def test_nothing_is_downloaded_into_a_given_folder(server, source, monkeypatch, tmp_path):
    monkeypatch.setenv("PAIRLENS_DATA", str(tmp_path))
    monkeypatch.setitem(SOURCES, "sts-other", source)
    with pytest.raises(SystemExit, match=r"There is no .*OnWN"):
        datasets.other_sts("2013-OnWN")
    assert not server.asked


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("cut", "IncompleteRead"),
        ("missing", "404"),
        ("a web page", "not a zip"),
        ("changed label", "content is not the known one"),
        ("other files", "rows.tsv"),
        ("checksum", "checksum is not the known one"),
    ],
)
def test_a_broken_download_leaves_nothing_and_can_be_tried_again(
    server, source, tmp_path, fault, reason
):
    sound, tried = server.files.pop("set.zip"), source
    if fault != "missing":
        server.files["set.zip"] = {
            "a web page": b"<html>Moved</html>",
            "changed label": zipped({"../set/rows.tsv": ROWS.replace(b"4.0", b"4.2")}),
            "other files": zipped({"readme": b""}),
        }.get(fault, sound)
    if fault == "cut":
        server.cut.add("set.zip")
    if fault == "checksum":
        tried = replace(source, downloads=dict.fromkeys(source.downloads, "sha256:00"))
    with pytest.raises(SystemExit, match=f"Cannot get set from .*{reason}"):
        fetch(tried, tmp_path / "set")
    assert not list(tmp_path.iterdir())

    server.files["set.zip"], server.cut = sound, set()
    checksum = f"sha256:{hashlib.sha256(sound).hexdigest()}"
    fetch(replace(source, downloads=dict.fromkeys(source.downloads, checksum)), tmp_path / "set")
    assert (tmp_path / "set" / "2013-OnWN.tsv").read_bytes() == ROWS


def test_a_failed_download_says_where_to_put_the_file_by_hand(server, source, tmp_path):
    content, place = server.files.pop("set.zip"), tmp_path / "downloads" / "set.zip"
    with pytest.raises(SystemExit) as failure:
        fetch(source, tmp_path / "set")
    assert f"save it as {place}" in str(failure.value)
    place.parent.mkdir()
    place.write_bytes(content)
    fetch(source, tmp_path / "set")
    assert (tmp_path / "set" / "2013-OnWN.tsv").read_bytes() == ROWS


@pytest.mark.parametrize("name", SOURCES)
def test_every_source_is_checked_one_way_or_the_other(name):
    assert SOURCES[name].content or all(SOURCES[name].downloads.values())


def as_published(name, folder):
    """Our copy of a data set, in the publisher's layout: the content of each download."""
    own = {path.name: path.read_bytes() for path in folder.iterdir()}
    if name == "paws":
        options = pyarrow.csv.ParseOptions(delimiter="\t")
        table, file = pyarrow.csv.read_csv(folder / "dev.tsv", parse_options=options), io.BytesIO()
        pyarrow.parquet.write_table(table, file)
        return [file.getvalue()]
    if name == "lawsents":
        return [own["lawSentence200.tsv"]]
    if name == "stsb":
        return [tarred({f"top/{file}": data for file, data in own.items()})]
    if name == "sick":
        return [zipped({f: own[f], "readme.txt": b""}) for f in own if f.startswith("SICK")]
    if name == "sts-other":
        places = "test-gold/STS.{}.surprise.SMTnews", "test-gs/STS.{}.OnWN"
        places += ("sts-en-test-gs-2014/STS.{}.tweet-news",)
        archives = []
        for place, file in zip(places, sorted(own), strict=True):
            columns = zip(*(row.split(b"\t", 1) for row in own[file].splitlines()), strict=True)
            parts = zip(("gs", "input"), columns, strict=True)
            archives.append(zipped({f"{place.format(k)}.txt": b"\n".join(c) for k, c in parts}))
        return archives
    files = [address.rpartition("/")[2] for address in SOURCES[name].downloads]
    return [own.get(file) or gzip.decompress(own[f"{file}.gz"]) for file in files]


def served(name, contents, server):
    files = [address.rpartition("/")[2] for address in SOURCES[name].downloads]
    server.files = dict(zip(files, contents, strict=True))
    return replace(SOURCES[name], downloads={f"{server.address}/{file}": "" for file in files})


@pytest.mark.parametrize("name", [name for name, source in SOURCES.items() if source.content])
def test_the_recorded_digests_are_those_of_our_data(name, data_folder, server, tmp_path):
    folder = data_folder / name.replace("lawsents", "legal")
    fetch(served(name, as_published(name, folder), server), tmp_path / name)
    made = {path.name for path in (tmp_path / name).iterdir()} - {"SOURCE.txt"}
    assert made
    assert made <= {path.name for path in folder.iterdir()}


def test_snli_keeps_its_test_rows_and_samples_labelled_training_rows(server, tmp_path):
    rows = [{"sentence1": "a", "sentence2": "b", "gold_label": y} for y in ("neutral", "-")]
    lines = "".join(json.dumps(row | {"parse": "(a)"}) + "\n" for row in rows)
    archive = {f"snli_1.0/snli_1.0_{split}.jsonl": lines for split in datasets.SPLITS}
    archive = {"__MACOSX/snli_1.0/._snli_1.0_dev.jsonl": "junk"} | archive
    fetch(served("snli", [zipped(archive)], server), tmp_path / "snli")
    for name, expected in (("test", rows), ("train-subset", rows[:1])):
        with gzip.open(tmp_path / "snli" / f"{name}.jsonl.gz") as file:
            assert list(map(json.loads, file)) == expected


def test_each_of_mohlers_answers_gets_its_reference_and_grade(server, tmp_path):
    archive = {
        "data/docs/files": "1.1\n#1.2\n",
        "data/raw/answers": "1.1 A stack.\n1.2 A queue.\n",
        "data/raw/1.1": "1.1 It is a stack.<br><br>\n1.1 A list, maybe\n",
        "data/scores/1.1/ave": "5\n2.5\n",
    }
    fetch(served("mohler", [zipped(archive)], server), tmp_path / "mohler")
    with (tmp_path / "mohler" / "mohler.csv").open(newline="") as file:
        assert list(csv.reader(file))[1:] == [
            ["1.1", "A stack.", "It is a stack.", "5"],
            ["1.1", "A stack.", "A list, maybe", "2.5"],
        ]


def test_contracts_become_a_paragraph_a_line(server, tmp_path):
    clause = "The {} shall  pay the price within thirty days.".format
    archives = [
        {"CUAD_v1/full_contract_txt/a.txt": f"Page 1\n{clause('Buyer')}", "CUAD_v1/a.pdf": "%"},
        {"data/contracts/contract_0.txt": clause("Parent")},
        {"contract-nli/dev.json": json.dumps({"documents": [{"text": clause("Recipient")}]})},
    ]
    fetch(served("contracts", list(map(zipped, archives)), server), tmp_path / "contracts")
    lines = lzma.decompress((tmp_path / "contracts" / "contracts.txt.xz").read_bytes()).decode()
    assert sorted(lines.splitlines()) == [
        clause(party).replace("  ", " ") for party in ("Buyer", "Parent", "Recipient")
    ]
