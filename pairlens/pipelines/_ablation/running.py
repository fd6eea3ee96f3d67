"""Fit every variant on every split: once on all the training rows, and once for each repeat."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from pairlens._runtime.parallel import ordered_map, worker_count
from pairlens._runtime.progress import stage
from pairlens.ensemble._fitting import Examples
from pairlens.pipelines._ablation.splits import random_halves
from pairlens.pipelines._ablation.studies import Design, Key, Outputs

#: The numbers of the training rows, and the held-out examples.
Trial = tuple[np.ndarray, Examples]


class _Run(NamedTuple):
    """One split of one repeat."""

    repeat: int  # 0 for the fit on all the training rows
    design: Design
    train: Examples
    held: Examples
    unhalved: Examples
    spare: Examples | None = None  # the training rows that a repeat leaves out


def _runs(
    design: Design, examples: Examples, splits: Sequence[Trial], repeats: int
) -> Iterator[_Run]:
    seeds = np.random.default_rng(design.subject.seed).integers(2**31, size=repeats).tolist()
    for rows, held in splits:
        train = examples.take(rows)
        yield _Run(0, design, train, held, train)
        for repeat, seed in enumerate(seeds, 1):
            half, spare = random_halves(examples, rows, design.subject.classifies, seed)
            yield _Run(repeat, design.repeated(seed), half, held, train, spare)


def fit_variants(
    design: Design, examples: Examples, splits: Sequence[Trial], repeats: int, n_jobs: int | None
) -> list[Outputs]:
    """The outputs for the held-out rows of all the splits, in their order; then each repeat's."""
    parts: list[dict[Key, list[np.ndarray]]] = [defaultdict(list) for _ in range(1 + repeats)]
    runs = _runs(design, examples, splits, repeats)
    with threadpool_limits(1), stage("Fitting variants", len(splits) * (1 + repeats)) as advance:
        # Only a few full models are held at once, however many splits there are.
        while batch := list(islice(runs, 2 * worker_count(n_jobs))):
            wholes = ordered_map(lambda run: run.design.whole(run.train, run.held), batch, n_jobs)
            jobs: list[tuple[int, Callable[[], Outputs]]] = []
            found = []
            for run, (whole, outputs) in zip(batch, wholes, strict=True):
                found.append((run.repeat, outputs))
                refits = run.design.refits(run.train, run.held, whole, run.unhalved, run.spare)
                jobs += [(run.repeat, job) for job in refits]
            for result in ordered_map(lambda job: (job[0], job[1]()), jobs, n_jobs):
                found.append(result)
                advance(len(batch) / len(jobs))
            advance(0 if jobs else len(batch))
            for repeat, outputs in found:
                for key, part in outputs.items():
                    parts[repeat][key].append(part)
    return [{key: np.concatenate(own, axis=1) for key, own in each.items()} for each in parts]
