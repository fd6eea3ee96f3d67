"""Each test runs a program with an empty cache, whose small jobs call one small kernel."""

import os
import subprocess
import sys

import psutil
import pytest

START = """
import os, sys, time
import numpy as np
from pairlens._runtime import compiling
from pairlens.features._families.length import _lengths

def job():
    compiling.prepare(job, is_large=False)
    assert _lengths(np.array([0, 3, 4]), np.array([[0, 1]])).tolist() == [[3, 1, 0.5]]

def go_on_until_compiled():
    while not _lengths.is_ready:
        job()
        time.sleep(0.01)
    job()

def start_compiling():
    job(), job()
    while not compiling._background._process:
        time.sleep(0.01)
    return compiling._background._process._process.pid

compiling._PATIENCE = -1
"""


@pytest.fixture
def run(tmp_path):
    def run(code):
        variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        command = [sys.executable, "-c", START + code]
        return subprocess.run(command, env=variables, capture_output=True, text=True, timeout=300)

    return run


def test_small_jobs_go_on_while_another_process_compiles(run):
    ran = run("go_on_until_compiled(); print(len(_lengths.compiled.stats.cache_misses))")
    assert (ran.stdout, ran.stderr.count("Compiling")) == ("0\n", 1), ran.stderr
    again = run("job(); assert _lengths.compiled.stats.cache_hits")
    assert (again.returncode, again.stderr) == (0, "")


def test_a_thread_compiles_where_no_process_can_be_started(run):
    ran = run("sys.frozen = True; go_on_until_compiled(); print(compiling._background._process)")
    assert ran.stdout == "None\n", ran.stderr


@pytest.mark.parametrize("ending", ["sys.exit()", "os._exit(1)"])
def test_the_compiler_ends_with_its_program(run, tmp_path, ending):
    compiler = int(run(f"print(start_compiling(), flush=True); {ending}").stdout)
    try:
        process = psutil.Process(compiler)
        assert ending != "sys.exit()"  # which waits for it
        for _ in range(600):  # where nothing adopts an orphan, it stays as a zombie
            if process.status() == psutil.STATUS_ZOMBIE or psutil.wait_procs([process], 0.1)[0]:
                break
        else:
            pytest.fail("The compiler is still running.")
    except psutil.NoSuchProcess:
        pass
    assert {file.suffix for file in tmp_path.rglob("*.*") if file.is_file()} <= {
        *(".nbi", ".nbc", ".lock")
    }


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_that_is_forked_meanwhile_gets_compiled_code_too(run):
    code = """
start_compiling()
if not (child := os.fork()):
    go_on_until_compiled()
    sys.exit(7)
print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
"""
    ran = run(code)
    assert ran.stdout == "7\n", ran.stderr
