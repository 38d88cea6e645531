"""The compatibility model, and the scores that it gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from modiste.choosing import Reranker
from modiste.content import Content, Floats, Numbers
from modiste.encoders.colour import COLOUR_NAMES
from modiste.encoders.vectors import principal_directions, unit_rows
from modiste.language import Traits
from modiste.nearest import Focus, Index
from modiste.network import Network
from modiste.outfits.features import Features, Items
from modiste.outfits.graph import Graph
from modiste.outfits.matcher import Evidence, EvidenceKind
from modiste.outfits.signals import NAMES, Signals
from modiste.outfits.weighing import summarise

Source = Literal["outfits", "outfits and baskets", "baskets", "coherence"]

_CHUNK = 20_000
_MOST_LINKED = 200
_WEAKEST_EVIDENCE = 0.2  # in log odds
_TOLD_BY: dict[EvidenceKind, tuple[str, ...]] = {
    "company": ("company", "same company", "two steps", "three steps"),
    "style": ("style",),
    "look": ("look",),
    "words": ("words",),
    "colours": ("colour", "harmony"),
    "season": ("season",),
}


@dataclass(frozen=True)
class Compatibility:
    source: Source  # what it learnt from
    group_count: int  # how many outfits and baskets
    features: Features
    tower: Network | None  # None with too few groups
    styles: Floats  # the tower's vector for each item known at training
    graph: Graph
    weights: Floats  # one for each of signals.NAMES
    usual: Floats  # each signal's mean over random pairs, which therefore score 0
    reranker: Reranker | None
    index: Index | None = None  # of `Signals.offers`, in a large catalog

    def over(self, content: Content, traits: Traits, changed: Sequence[int] = ()) -> "LearntMatcher":
        """A matcher for today's catalog. It may have grown since training, and `changed` items may have been edited."""
        items = Items(content, traits)
        return LearntMatcher(self, items, np.union1d(changed, np.arange(len(self.styles), len(items))).astype(np.int32))


def styles_of(items: Items, features: Features, tower: Network | None) -> Floats:
    if tower is None:
        return np.zeros((len(items), 0), np.float32)
    return np.vstack([unit_rows(tower(features.rows(items.take(chunk)))) for chunk in _chunks(len(items))])


def _chunks(count: int) -> list[Numbers]:
    return np.array_split(np.arange(count, dtype=np.int32), 1 + count // _CHUNK)


class LearntMatcher:
    """A `Matcher` whose scores are log odds against a pair taken at random. Threads may share it."""

    def __init__(self, model: Compatibility, items: Items, changed: Numbers) -> None:
        self._model, self._items, self._usual = model, items, model.weights @ model.usual
        self._index = model.index and model.index.with_items(changed)
        restyled = (changed, styles_of(items.take(changed), model.features, model.tower)) if len(changed) else None
        self._signals = Signals(
            items, model.features, model.styles, model.graph, kept=model.index is None, restyled=restyled
        )

    def scores(self, given: Numbers, focus: Focus | None = None) -> Floats:
        weights, signals = self._model.weights, self._signals
        if not len(given):
            return np.zeros(len(self._items), np.float32)
        if self._index is None:
            return signals.total(weights, given) / np.float32(len(given)) - self._usual

        def exact(items: Numbers) -> Floats:
            return self.pair_scores(given, items).mean(axis=0)

        if focus is None:
            return np.concatenate([exact(chunk) for chunk in _chunks(len(self._items))])
        focus = focus._replace(items=np.concatenate([focus.items, signals.linked(given, _MOST_LINKED)]))
        return self._index.scores(signals.queries(weights, given).mean(axis=0), focus, exact)

    def pair_scores(self, items: Numbers, others: Numbers | None = None) -> Floats:
        return self._signals.weighed(self._model.weights, items, items if others is None else others) - self._usual

    def full_scores(self, given: Numbers, candidates: Numbers) -> Floats:
        if not len(given):
            return np.zeros(len(candidates), np.float32)
        pairs, reranker = self._signals.between(given, candidates), self._model.reranker
        scores = pairs.mean(axis=0) @ self._model.weights - self._usual
        if reranker is None:
            return scores
        precedents, rows = self._signals.precedents, self._signals.likeness_rows
        support = precedents.support(precedents.closeness(rows(given)), rows(candidates))
        return scores + reranker(summarise(self._signals, given, candidates, pairs, support))

    def outfit_score(self, items: Numbers) -> float:
        if len(items) < 2:
            return 0.0
        pairs, others = self._signals.between(items, items), ~np.eye(len(items), dtype=bool)
        score, reranker = float(pairs[others].mean(axis=0) @ self._model.weights - self._usual), self._model.reranker
        if reranker is None:
            return score
        precedents, rows = self._signals.precedents, self._signals.likeness_rows(items)
        closeness = precedents.closeness(rows)
        supports = (precedents.support(closeness[rest], rows[~rest]) for rest in others)
        summaries = [
            summarise(self._signals, items[rest], items[~rest], pairs[rest][:, ~rest], support)
            for rest, support in zip(others, supports, strict=True)
        ]
        return score + float(reranker(np.vstack(summaries)).mean())

    def style_vectors(self, items: Numbers) -> Floats:
        types, means, directions = self._style_space
        return unit_rows((self._raw_styles(items) - means[types[items]]) @ directions)

    def evidence(self, item: int, given: Numbers) -> list[Evidence]:
        if not len(given):
            return []
        model, signals = self._model, self._signals.between(given, np.array([item]))[:, 0]
        gains = (signals - model.usual) * model.weights
        coloured = self._items.take(np.append(given, item)).colours().sum(axis=1) > 0
        found = []
        for kind, names in _TOLD_BY.items():
            gain = gains[:, [NAMES.index(name) for name in names]].sum(axis=1)
            if kind == "colours":  # an unknown colour scores as the usual one, which is nothing to tell
                gain *= coloured[:-1] & coloured[-1]
            if gain.max() >= _WEAKEST_EVIDENCE:
                found.append(self._described(kind, item, int(given[gain.argmax()]), float(gain.max())))
        together = signals[:, NAMES.index("together")]
        if together.any():  # the plainest evidence, of which the other signals are echoes
            best = together.argmax()
            strength = max([float(gains[best].sum()), *(evidence.strength for evidence in found)])
            found.insert(0, Evidence("together", int(given[best]), strength, round(float(np.expm1(together[best])))))
        return sorted(found, key=lambda evidence: -evidence.strength)

    def _described(self, kind: EvidenceKind, item: int, other: int, strength: float) -> Evidence:
        pair = self._items.take(np.array([item, other]))
        if kind == "words":
            return Evidence(kind, other, strength, term=int(pair.content.words.toarray().prod(axis=0).argmax()))
        if kind == "colours":
            seen = (COLOUR_NAMES[shade] for shade in pair.colours().argmax(axis=1))
            names = tuple(str(said) or name for said, name in zip(pair.traits.colour, seen, strict=True))
            return Evidence(kind, other, strength, colours=names)
        return Evidence(kind, other, strength)

    def _raw_styles(self, items: Numbers) -> Floats:
        learnt = self._model.styles.shape[1] and self._model.weights[NAMES.index("style")] > 0.5
        return self._signals.styles(items) if learnt else self._model.features.rows(self._items.take(items))

    @cached_property
    def _style_space(self) -> tuple[np.ndarray, Floats, Floats]:
        """Each item's slot, each slot's mean vector, and the main directions of what is left."""
        slots = np.unique(self._items.traits.slot, return_inverse=True)[1]
        sample = np.random.default_rng(0).permutation(len(slots))[:_CHUNK].astype(np.int32)
        vectors = self._raw_styles(sample)
        members = slots[sample] == np.arange(slots.max(initial=0) + 1)[:, None]
        means = (members @ vectors / (1 + members.sum(axis=1, keepdims=True))).astype(np.float32)
        return slots, means, principal_directions(vectors - means[slots[sample]], 32)
