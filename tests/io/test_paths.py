"""Outputs are checked first, and replaced only on success."""

import errno
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from pairlens._io import atomic_path, check_output, write_table, write_text
from pairlens._runtime.errors import FileAccessError, InputError


def fail_while_writing(path):
    with atomic_path(path) as temporary:
        temporary.write_text("half")
        raise OSError(errno.ENOSPC, "No space left")


def test_a_failure_leaves_the_old_file_and_nothing_else(saved, tmp_path):
    path = saved("old")
    with pytest.raises(FileAccessError, match=r"pairs\.csv: No space left"):
        fail_while_writing(path)
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_new_file_has_ordinary_permissions(saved, tmp_path):
    with atomic_path(tmp_path / "new.csv") as temporary:
        temporary.write_text("new")
    assert (tmp_path / "new.csv").stat().st_mode == saved("plain").stat().st_mode


def test_a_replaced_file_keeps_its_permissions_and_its_links(saved, tmp_path):
    path, link = saved("old"), tmp_path / "link.csv"
    path.chmod(0o600)
    link.symlink_to(path)
    with atomic_path(link) as temporary:
        temporary.write_text("new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


def test_an_input_is_no_output_under_any_name(saved, tmp_path):
    path, link = saved("a,b"), tmp_path / "link.csv"
    link.symlink_to(path)
    with pytest.raises(InputError, match="also an input"):
        check_output(link, ["-", path])


@pytest.mark.parametrize("name", [".", "missing/out.csv", "pairs.csv/out.csv", "x" * 300])
def test_an_output_that_cannot_be_written_is_refused(saved, tmp_path, name):
    saved("a,b")
    with pytest.raises(FileAccessError):
        check_output(tmp_path / name)


def test_only_a_table_needs_a_known_extension(tmp_path):
    check_output(None, table=True)
    check_output(tmp_path / "my.pairlens")
    check_output(tmp_path / "OUT.TSV.GZ", table=True)
    with pytest.raises(InputError, match=r"\.parquet"):
        check_output(tmp_path / "out.xlsx.gz", table=True)
    assert not list(tmp_path.iterdir())


KILLED_WRITER = """
import os, sys
from pairlens._io import atomic_path
with atomic_path(sys.argv[1]) as temporary:
    temporary.write_text("half")
    os._exit(9)
"""


@pytest.mark.parametrize("name", ["faq.index", "other.csv"])
def test_the_next_writer_in_a_folder_clears_up_after_a_killed_one(tmp_path, name):
    subprocess.run([sys.executable, "-c", KILLED_WRITER, tmp_path / "faq.index"], check=False)
    assert len(list(tmp_path.iterdir())) == 2
    write_text(tmp_path / name, "whole")
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_live_writer_is_left_alone_and_others_wait_or_are_refused(tmp_path):
    path = tmp_path / "out.csv"
    with ThreadPoolExecutor(1) as thread:
        with atomic_path(path) as temporary:
            temporary.write_text("first")
            write_text(tmp_path / "beside.txt", "x")
            with pytest.raises(FileAccessError, match="Another run"):
                thread.submit(write_table(path).__enter__).result()
            waiting = thread.submit(write_text, path, "second")
            assert temporary.read_text() == "first"
        waiting.result()
    assert path.read_text() == "second"
    assert sorted(file.name for file in tmp_path.iterdir()) == ["beside.txt", "out.csv"]
