"""Time the example service under gunicorn, from clients on the same machine."""

import http.client
import json
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial

import numpy as np
import psutil

from scripts.benchmarks.peers import Pairs
from scripts.release.earlier import ROOT

#: Workers, threads in each, and clients.
_SETUPS = ((1, 1, 1), (1, 2, 2), (2, 1, 2))
_HOST = "127.0.0.1"


@contextmanager
def _server(workers: int, threads: int) -> Iterator[tuple[int, psutil.Process]]:
    """Its port, and its main process. Requests wait until it has loaded."""
    with socket.create_server((_HOST, 0)) as listener:
        command = [sys.executable, "-m", "gunicorn", "--preload", "--log-level=error"]
        command += [f"--workers={workers}", f"--threads={threads}"]
        command += [f"--bind=fd://{listener.fileno()}", "scripts.examples.server:app"]
        port = listener.getsockname()[1]
        process = subprocess.Popen(command, cwd=ROOT, pass_fds=[listener.fileno()])
    with process:
        try:
            yield port, psutil.Process(process.pid)
        finally:
            process.terminate()


def _request(port: int, pair: tuple[str, str]) -> float:
    """The seconds from connecting to having read the score."""
    start = time.perf_counter()
    with closing(http.client.HTTPConnection(_HOST, port, timeout=120)) as connection:
        connection.request("POST", "/score", json.dumps(pair), {"Content-Type": "application/json"})
        assert "score" in json.load(connection.getresponse())
    return time.perf_counter() - start


def report(pairs: Pairs) -> None:
    """Each pair is one request, and a client sends its next one as soon as it has the answer."""
    print("| Workers | Threads | Clients | Median | 99th percentile | Requests a second | Memory |")
    for workers, threads, clients in _SETUPS:
        with _server(workers, threads) as (port, main), ThreadPoolExecutor(clients) as pool:
            _request(port, ("Is it", "up?"))
            start = time.perf_counter()
            times = list(pool.map(partial(_request, port), pairs))
            rate = len(pairs) / (time.perf_counter() - start)
            memory = sum(process.memory_full_info().pss for process in [main, *main.children()])
        median, worst = 1e3 * np.percentile(times, [50, 99])
        print(
            f"| {workers} | {threads} | {clients} | {median:.1f} ms | {worst:.1f} ms "
            f"| {rate:.0f} | {memory / 1e6:.0f} MB |"
        )
