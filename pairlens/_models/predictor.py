"""A trained model: features, then the ensemble, then the rules. It runs without scikit-learn."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np

from pairlens._models import evidence
from pairlens._models.evidence import Evidence
from pairlens._models.model import Model
from pairlens._models.passages import are_long, by_passages
from pairlens._models.shapley import MOST_TRIALS, family_shares
from pairlens._models.signature import name_features, name_recipe
from pairlens._runtime.arrays import offsets_of
from pairlens._runtime.errors import InputError, PairlensWarning
from pairlens.ensemble._class_names import class_numbers
from pairlens.ensemble._fitted import Ensemble, Inputs, Learnt, join
from pairlens.ensemble._labels import as_column, as_scores
from pairlens.ensemble._tables import as_table
from pairlens.features._batch import PairBatch
from pairlens.features._extractor import Extractor, Reader
from pairlens.features._pairs import Chunk, Pair, chunks
from pairlens.features._word_keys import difference_keys

RULES = ("identical", "blank")
#: How long texts are read: whole, sentence by sentence, or each sentence of b by its evidence.
Passages = bool | Literal["evidence"]


def inputs_of(
    batch: PairBatch, table: np.ndarray, chunk: Chunk, keys: bool, prior: Model | None
) -> Inputs:
    """What the ensemble reads: a chunk's `table` of features, and whatever else it asks for."""
    # Of a prior's two probabilities, one is enough.
    outputs = None if prior is None else prior.chunk_outputs(chunk)[:, int(prior.n_classes == 2) :]
    return Inputs(table, difference_keys(batch) if keys else None, outputs)


def check_rules(rules: Any, classes: np.ndarray | None) -> dict[str, Any]:
    """The fixed answers, as JSON holds them, if they suit a model with these classes."""
    if not isinstance(rules, Mapping | None) or set(rules or ()) - set(RULES):
        raise InputError(f"rules maps 'identical' and 'blank' to their answers; not {rules!r:.60}.")
    if not rules:
        return {}
    answers = as_column(list(rules.values()), len(rules), "rules")
    if classes is None:
        return dict(zip(rules, as_scores(answers, len(rules)).tolist(), strict=True))
    return dict(zip(rules, classes[class_numbers(answers, classes)].tolist(), strict=True))


def check_passages(passages: Any, classes: np.ndarray | None, reader: Reader | None) -> Passages:
    """The setting, if it suits a model with these classes and this reader."""
    if not isinstance(passages, str):
        return bool(passages)
    if passages != "evidence":
        raise InputError(f"passages must be True, False or 'evidence', not {passages!r:.60}.")
    evidence.entailment_column(classes)
    if reader is None or reader.symmetric:
        raise InputError("passages='evidence' needs texts, and cannot go with symmetric=True.")
    return "evidence"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Predictor(Model):
    """What the estimators and the command line both wrap, and what a model file holds."""

    reader: Extractor | None
    feature_names: list[str]
    ensemble: Ensemble
    background: Inputs  # a few training rows, against which a score is explained
    prior: Model | None
    rules: dict[str, Any] = field(default_factory=dict)  # the fixed answer for each of `RULES`
    passages: Passages = False

    @classmethod
    def of(
        cls,
        learnt: Learnt,
        reader: Extractor | None,
        prior: Model | None = None,
        rules: dict[str, Any] | None = None,
        passages: Passages = False,
    ) -> Self:
        """The model that feeds a fitted ensemble with the `reader`'s features."""
        parts: dict[str, Any] = learnt._asdict() | (
            {"feature_names": reader.names} if reader else {}
        )
        span = learnt.ensemble.label_range
        return cls(
            reader=reader,
            prior=prior,
            rules=rules or {},
            passages=passages,
            label_range=span,
            **parts,
        )

    @property
    def name(self) -> str:
        is_linear = [member.name for member in self.ensemble.members] == ["linear"]  # of `learn`
        kind = "linear model" if is_linear else f"{self.settings['recipe']} ensemble"
        return self.source or f"your own {kind}"

    def learnt(self) -> Learnt:
        return Learnt._make(getattr(self, name) for name in Learnt._fields)

    @property
    def reads_answers(self) -> bool:
        return super().reads_answers or bool(self.prior and self.prior.reads_answers)

    def vector_files(self) -> list[str]:
        return super().vector_files() + (self.prior.vector_files() if self.prior else [])

    def signature(self) -> dict[str, Any]:
        members = [member.name for member in self.ensemble.members]
        return {
            "features": name_features(self.reader, self.feature_names),
            "recipe": name_recipe(self.settings, members, self.prior),
            "seed": self.settings["random_state"],
        }

    def inputs(self, batch: PairBatch, chunk: Chunk) -> Inputs:
        """The ensemble's inputs for an analysed chunk."""
        assert self.reader is not None
        table = self.reader.table(batch, chunk)
        return inputs_of(batch, table, chunk, self.ensemble.reads_keys, self.prior)

    def score(self, batch: PairBatch, chunk: Chunk) -> np.ndarray:
        if self._reads_by_evidence(batch, chunk):
            return self._ruled(self._by_evidence(batch, chunk)[1], batch)
        if self.passages is True and are_long(chunk).any():
            return self._ruled(by_passages(self._whole_outputs, batch, chunk), batch)
        return self._ruled(self.ensemble.predict(self.inputs(batch, chunk)), batch)

    def _whole_outputs(self, pairs: Sequence[Pair]) -> np.ndarray:
        """The outputs for pairs that are not to be split any further."""
        whole = replace(self, passages=False)
        return np.concatenate([whole.chunk_outputs(part) for part in chunks(pairs)])

    def _reads_by_evidence(self, batch: PairBatch, chunk: Chunk) -> bool:
        if self.passages != "evidence":
            return False
        return bool(evidence.has_several_sentences(batch, chunk.pairs).any())

    def _by_evidence(self, batch: PairBatch, chunk: Chunk) -> tuple[list[Pair], np.ndarray]:
        """For each pair, the evidence and the sentence of b that decide it; and their outputs."""
        parts = [[pair] for pair in chunk.pairs]
        for row in np.flatnonzero(evidence.has_several_sentences(batch, chunk.pairs)).tolist():
            parts[row] = [claim.pair for claim in evidence.claims_of(batch, row, chunk.pairs[row])]
        claims = [pair for part in parts for pair in part]
        outputs, column = self._whole_outputs(claims), evidence.entailment_column(self.classes)
        labels, deciding = self.decide(outputs), offsets_of(list(map(len, parts)))[:-1]
        for row, part in enumerate(parts):
            if len(part) > 1:
                own = slice(deciding[row], deciding[row] + len(part))
                deciding[row] += evidence.deciding_claim(outputs[own], labels[own], column)
        return [claims[number] for number in deciding], outputs[deciding]

    def find_evidence(self, batch: PairBatch, chunk: Chunk) -> list[Evidence]:
        if self.passages != "evidence" or batch.is_blank[0]:
            return []
        (pair,) = chunk.pairs
        claims = evidence.claims_of(batch, 0, pair)
        is_split = self._reads_by_evidence(batch, chunk)
        outputs = self._whole_outputs([claim.pair for claim in claims] if is_split else [pair])
        assert self.classes is not None
        return [
            evidence.as_evidence(claim, pair, label, row[self.classes == label].item())
            for claim, label, row in zip(
                claims, self.decide(outputs).tolist(), outputs, strict=True
            )
        ]

    def _ruled(self, outputs: np.ndarray, batch: PairBatch) -> np.ndarray:
        """Training gets these pairs nearly right, but not at every length. Blank goes last."""
        for rule in (rule for rule in RULES if rule in self.rules):
            rows = batch.is_identical if rule == "identical" else batch.is_blank
            answer = self.rules[rule]
            outputs[rows] = answer if self.classes is None else self.classes == answer
        return outputs

    def outputs(self, X: Any, n_jobs: int | None = None) -> np.ndarray:
        """`X` may also be a table with the features' columns, if the model needs no more."""
        columns = getattr(X, "column_names", getattr(X, "columns", ()))  # the first is Arrow's
        if self.reader and not self.takes_columns(columns):
            return super().outputs(X, n_jobs)
        return self.without_texts().ensemble.predict(Inputs(as_table(X, self.feature_names)))

    def takes_columns(self, columns: Iterable[Any]) -> bool:
        """Whether these are the columns of a feature table, and not two columns of text."""
        return set(self.feature_names) <= set(columns)

    def without_texts(self, is_checked: bool = False) -> Self:
        """The same model, for a table of its features as `extract` writes it.

        `is_checked` says that the table is known to have the model's settings.
        """
        if self.reader is None:
            return self
        if self.prior or self.ensemble.reads_keys:
            part = "prior" if self.prior else "member 'words'"
            raise InputError(
                f"This model's {part} needs the texts, not only their features. Give the pairs."
            )
        if getattr(self.reader, "weights", None):
            raise InputError(
                "This model weighs words by its training records, which `extract` cannot do. "
                "Give the pairs of records."
            )
        if self.reader.bridged and not is_checked:
            raise InputError(
                "Some of this model's features have changed since it was trained, and the table "
                "does not say which release computed it. Give the pairs, or train the model again."
            )
        made = [
            f"{k}={v!r}"
            for k in vars(Reader())
            if (v := getattr(self.reader, k)) and v != "builtin"
        ]
        doubts = [f"The features must have been extracted with {', '.join(made)}."] * bool(
            made and not is_checked
        )
        doubts += [
            "Without the texts, the rules for identical and blank ones do not apply."
        ] * bool(self.rules)
        if doubts:
            warnings.warn(" ".join(doubts), PairlensWarning, stacklevel=2)
        return replace(self, reader=None, rules={})

    def explain(
        self, batch: PairBatch, chunk: Chunk, output: int, most_trials: int = MOST_TRIALS
    ) -> tuple[float, dict[str, float]]:
        """The Shapley values of the families, and what the last steps changed."""
        assert self.reader is not None
        if self._reads_by_evidence(batch, chunk) and not batch.is_identical[0]:
            whole, deciding = replace(self, passages=False), self._by_evidence(batch, chunk)[0]
            chunk = Chunk(0, deciding)
            return whole.explain(whole.analyse(chunk), chunk, output, most_trials)
        own = self.inputs(batch, chunk)
        base, shares = family_shares(
            lambda rows: self.ensemble.predict(rows)[:, output],
            join([self.background, own]),
            self.reader.families,
            most_trials,
        )
        learnt = self.ensemble.predict(own)
        ruled = self._ruled(learnt.copy(), batch)
        steps = {"rules": ruled - learnt}
        if self.passages and (are_long(chunk).any() or self.passages == "evidence"):
            steps["passages"] = self.score(batch, chunk) - ruled
        shares |= {name: own.item(output) for name, own in steps.items() if own.item(output)}
        return base, shares
