"""Learning compatibility from whatever a shop has."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from modiste.choosing import Reranker
from modiste.content import Content, Floats
from modiste.language import Traits
from modiste.nearest import Index
from modiste.network import Network
from modiste.outfits.compatibility import Compatibility, Source, styles_of
from modiste.outfits.features import Features, Items
from modiste.outfits.graph import Graph
from modiste.outfits.groups import Groups, as_outfits, folds, popularity, usable
from modiste.outfits.questions import Questions, make_questions
from modiste.outfits.signals import Signals
from modiste.outfits.tower import merged, train_tower
from modiste.outfits.weighing import PRIOR, fit_reranker, fit_signal_weights, summarise
from modiste.progress import Progress, silent

MAX_GROUPS = 100_000

_ENOUGH_OUTFITS = 1000  # with fewer, baskets help
_BASKET_WEIGHT = 0.3  # beside an outfit
_FEWEST_FOR_TOWER = 40
_FOLDS = 5
_ENOUGH_QUESTIONS = 30_000
_WRONG = 7  # choices of the answer's garment and popularity
_SPREAD = 8  # in their popularity: wide, so that being a proven piece counts for something
_STRAYS = 1  # choices of its slot, as likely as they are popular
_STEP = "Learning what goes together"


@dataclass(frozen=True)
class _Lessons:
    """What is learnt from groups that were held out, a fold at a time."""

    tower: Network | None = None
    weights: Floats | None = None
    reranker: Reranker | None = None


def learn_compatibility(
    content: Content,
    traits: Traits,
    *,
    outfits: Groups | None = None,
    baskets: Groups | None = None,
    rejected: Groups | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Compatibility:
    """Groups come oldest first, since only the last `MAX_GROUPS` of each kind are used."""
    rng, items = np.random.default_rng(seed), Items(content, traits)
    outfits, baskets, rejected = (_latest(groups, len(items)) for groups in (outfits, baskets, rejected))
    baskets = as_outfits(baskets if outfits.shape[0] < _ENOUGH_OUTFITS else baskets[:0], traits.slot, rng)
    groups = vstack([outfits, baskets], "csr")
    importance = np.ones(groups.shape[0], np.float32)
    if baskets.shape[0]:
        importance[: outfits.shape[0]] /= _BASKET_WEIGHT
    features, counts = Features.fit(items, rng), popularity(groups)
    # Only the items that are in some group take part, which bounds the work however large the catalog is.
    used = np.flatnonzero(counts + popularity(rejected)).astype(np.int32)
    lessons = _learn(items.take(used), features, groups[:, used], importance, rejected[:, used], rng, progress)
    styles, graph = styles_of(items, features, lessons.tower), Graph.of(groups, importance, rejected)
    some, others = np.array_split(rng.permutation(len(items))[:1000].astype(np.int32), 2)
    signals = Signals(items, features, styles, graph, kept=False)
    random_pairs, weights = signals.between(some, others), PRIOR if lessons.weights is None else lessons.weights
    usual = random_pairs.sum(axis=(0, 1), dtype=np.float64) / max(1, len(some) * len(others))
    index = Index.of(len(items), signals.offers, signals.queries(weights, np.concatenate([some, others])))
    progress(_STEP, _FOLDS + 1, _FOLDS + 1)
    return Compatibility(
        source=_source(outfits.shape[0], baskets.shape[0]),
        group_count=groups.shape[0],
        features=features,
        tower=lessons.tower,
        styles=styles,
        graph=graph,
        weights=weights,
        usual=usual.astype(np.float32),
        reranker=lessons.reranker,
        index=index,
    )


def _latest(groups: Groups | None, item_count: int) -> Groups:
    return csr_array((0, item_count), dtype=np.float32) if groups is None else usable(groups)[-MAX_GROUPS:]


def _source(outfits: int, baskets: int) -> Source:
    if outfits:
        return "outfits and baskets" if baskets else "outfits"
    return "baskets" if baskets else "coherence"


def _learn(
    items: Items,
    features: Features,
    groups: Groups,
    importance: Floats,
    rejected: Groups,
    rng: np.random.Generator,
    progress: Progress,
) -> _Lessons:
    """The tower and the graph know their own groups by heart, so signals are weighed on groups that they never saw."""
    if groups.shape[0] < _FEWEST_FOR_TOWER:
        return _Lessons()
    rows, slots = features.rows(items), items.traits.slot
    garments = np.unique(items.traits.garment, return_inverse=True)[1].astype(np.int32)
    towers: list[Network] = []
    summaries: list[Floats] = []
    fold_of = folds(groups, _FOLDS, rng)
    for fold in range(_FOLDS):
        progress(_STEP, fold, _FOLDS + 1)
        kept, held_out = np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)
        if not len(kept) or not len(held_out) or sum(map(len, summaries)) >= _ENOUGH_QUESTIONS:
            continue
        towers.append(train_tower(rows, slots, garments, groups[kept], importance[kept], rejected, rng))
        graph = Graph.of(groups[kept], importance[kept], rejected)
        signals = Signals(items, features, styles_of(items, features, towers[-1]), graph, kept=True)
        questions = make_questions(groups[held_out], groups[kept], [garments, slots], rng, wrong=_WRONG, spread=_SPREAD)
        questions = questions.take(np.sort(rng.permutation(len(questions))[:_ENOUGH_QUESTIONS]))
        if len(questions):
            summaries.append(_summaries(_with_strays(questions, slots, rng), signals))
    if not summaries:
        return _Lessons()
    progress(_STEP, _FOLDS, _FOLDS + 1)
    towers.append(train_tower(rows, slots, garments, groups, importance, rejected, rng))
    asked = np.concatenate(summaries)
    weights = fit_signal_weights(asked)
    return _Lessons(
        merged(towers, rows[rng.permutation(len(rows))[:10_000]]), weights, fit_reranker(asked, weights, rng)
    )


def _with_strays(questions: Questions, slots: np.ndarray, rng: np.random.Generator) -> Questions:
    """Adds other questions' answers as wrong choices, so that scores compare across garments and popularity."""
    answers = questions.choices[:, 0]
    strays = np.empty((len(answers), _STRAYS), np.int32)
    for slot in np.unique(slots[answers]):
        asking = slots[answers] == slot
        strays[asking] = rng.choice(answers[asking], (asking.sum(), _STRAYS))
    taken = questions.given[np.repeat(np.arange(len(answers)), _STRAYS), strays.ravel()].reshape(strays.shape)
    strays = np.where((taken > 0) | (strays == answers[:, None]), questions.choices[:, 1 : 1 + _STRAYS], strays)
    return Questions(questions.given, np.hstack([questions.choices, strays]), questions.new)


def _summaries(questions: Questions, signals: Signals) -> Floats:
    """Questions by choices by summary. Neighbouring questions share given items, so signals are found in batches."""
    summaries = []
    for rows in np.array_split(np.arange(len(questions)), 1 + len(questions) // 64):
        batch = questions.take(rows)
        everything, offered, precedents = np.unique(batch.given.indices), batch.choices.ravel(), signals.precedents
        closeness = precedents.closeness(signals.likeness_rows(everything))
        found = np.split(signals.between(everything, offered), len(batch), axis=1)
        likeness = np.split(signals.likeness_rows(offered), len(batch))
        for (given, choices), pairs, theirs in zip(batch, found, likeness, strict=True):
            places = np.searchsorted(everything, given)
            support = precedents.support(closeness[places], theirs)
            summaries.append(summarise(signals, given, choices, pairs[places], support))
    return np.array(summaries)
