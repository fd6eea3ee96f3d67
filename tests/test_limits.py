"""Texts at the limits, in a process whose memory and processor time are capped."""

import os
import subprocess
import sys

import pytest

import pairlens

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")

PROGRAM = """
import resource, sys
import pairlens
from scripts.benchmarks.limits import CASES

pairlens.compare("Warm up.", "Load all.", model="entailment").to_dict()
resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9,) * 2)
for name, (a, b) in CASES.items():
    print(name, flush=True)
    # The cap stops a runaway. `python -m scripts.benchmarks.limits` measures the real times.
    spent = int(resource.getrusage(resource.RUSAGE_SELF).ru_utime)
    resource.setrlimit(resource.RLIMIT_CPU, (spent + 60, resource.RLIM_INFINITY))
    result = pairlens.compare(a, b, model="entailment")
    assert abs(sum(result.probabilities.values()) - 1) < 1e-9, result.flags
"""


def test_the_hardest_pairs_finish_under_the_caps(request):
    pairlens.compare("Compile", "here.", model="entailment")
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    ran = subprocess.run(
        [sys.executable, "-c", PROGRAM],
        cwd=request.config.rootpath,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
