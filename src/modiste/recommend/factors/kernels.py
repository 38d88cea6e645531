"""The compiled steps of a factor model.

Training takes a block of shoppers at a time. First each shopper's gradients are worked out, then each item's are summed
in a fixed order. No two threads write to one place, so the model does not depend on how many there are.
"""

from typing import NamedTuple

import numpy as np
from numba import prange

from modiste.content import Floats, Numbers
from modiste.events import Trail, Trails, trail_of
from modiste.kernels import kernel
from modiste.recommend.factors.layout import Terms
from modiste.recommend.vectors import add_scaled, dot


@kernel(nogil=True, fastmath=True)
def query_vector(terms: Terms, sources: Floats, trail: Trail, personal: Floats, lags: Floats) -> Floats:
    """The vector for what follows a trail. An item that was returned or disliked pushes it away."""
    query = np.empty(sources.shape[1], np.float32)
    _start_query(terms, personal, query)
    if len(sources) == 0:
        return query
    scale = _history_scale(len(trail.items), _strength(trail), terms.alpha)
    for entry, item in enumerate(trail.items):
        _add_history(terms, query, scale * trail.weights[entry], sources[item])
    edges, lag = _basket_edges(trail.steps), 0
    for basket in range(len(edges) - 2, -1, -1):
        liked = 0
        for entry in range(edges[basket], edges[basket + 1]):
            liked += trail.weights[entry] > 0
        for entry in range(edges[basket], edges[basket + 1]):
            if lag < len(lags) and trail.weights[entry] > 0:
                _add_transition(terms, query, lags[lag] / liked, sources[trail.items[entry]])
        lag += liked > 0
    return query


class Block(NamedTuple):
    """A row for each entry of some trails, and the gradients that `fill_gradients` works out."""

    rivals: Numbers  # column zero is the entry's own item
    personal: Floats  # by shopper
    lags: Floats
    dropout: Floats  # rows of factors for a query's columns: zero drops one
    queries: Floats
    pulls: Floats  # a rival's target has the gradient of its pull times the query
    source_gradients: Floats
    personal_gradients: Floats
    lag_gradients: Floats


@kernel(parallel=True)
def fill_gradients(
    terms: Terms, trails: Trails, targets: Floats, sources: Floats, listwise: bool, block: Block
) -> None:
    """Compare each entry with its rivals, given the shopper's other entries. The gradients must start at zero."""
    for place in prange(len(trails.starts) - 1):
        _shopper_gradients(terms, trails, targets, sources, listwise, block, np.int64(place))


@kernel(fastmath=True)
def _shopper_gradients(
    terms: Terms, trails: Trails, targets: Floats, sources: Floats, listwise: bool, block: Block, place: int
) -> None:
    trail, first, end = trail_of(trails, place), trails.starts[place], trails.starts[place + 1]
    queries, lags = block.queries[first:end], block.lags[place]
    for entry in range(end - first):
        _start_query(terms, block.personal[place], queries[entry])
    edges = _basket_edges(trail.steps if len(sources) else trail.steps[:0])
    baskets = _add_trail(terms, trail, edges, sources, lags, queries)

    gradients = np.zeros(queries.shape, np.float32)
    for entry in range(end - first):
        rivals, pulls = block.rivals[first + entry], block.pulls[first + entry]
        factors = block.dropout[(first + entry) % len(block.dropout)]
        _multiply(queries[entry], factors)
        _compare(queries[entry], targets, rivals, trail.weights[entry], listwise, pulls, gradients[entry])
        _multiply(gradients[entry], factors)
        add_scaled(block.personal_gradients[place], 1.0, gradients[entry, terms.personal_start :])
    into = block.source_gradients[first:end]
    _trail_gradients(terms, trail, edges, baskets, lags, gradients, into, block.lag_gradients[place])


@kernel(fastmath=True)
def _add_trail(terms: Terms, trail: Trail, edges: Numbers, sources: Floats, lags: Floats, queries: Floats) -> Floats:
    """Add the history and transition terms to each entry's query, and return each basket's mean source vector."""
    baskets = np.zeros((len(edges) - 1, sources.shape[1]), np.float32)
    whole, strength = np.zeros(sources.shape[1], np.float32), _strength(trail)
    for basket in range(len(baskets)):
        for entry in range(edges[basket], edges[basket + 1]):
            add_scaled(baskets[basket], 1 / (edges[basket + 1] - edges[basket]), sources[trail.items[entry]])
            _add_history(terms, whole, np.float64(trail.weights[entry]), sources[trail.items[entry]])
    for basket in range(len(baskets)):
        for entry in range(edges[basket], edges[basket + 1]):
            scale = _history_scale(len(queries) - 1, strength - trail.weights[entry], terms.alpha)
            _add_history(terms, queries[entry], scale, whole)
            _add_history(terms, queries[entry], -scale * trail.weights[entry], sources[trail.items[entry]])
            for lag in range(min(len(lags), basket)):
                _add_transition(terms, queries[entry], np.float64(lags[lag]), baskets[basket - 1 - lag])
    return baskets


@kernel(fastmath=True)
def _trail_gradients(
    terms: Terms,
    trail: Trail,
    edges: Numbers,
    baskets: Floats,
    lags: Floats,
    gradients: Floats,
    source_gradients: Floats,
    lag_gradients: Floats,
) -> None:
    """`_add_trail` run backwards."""
    whole, strength = np.zeros(baskets.shape[1], np.float32), _strength(trail)
    basket_gradients = np.zeros(baskets.shape, np.float32)
    low, high = terms.transitions_start, terms.transitions_end
    for basket in range(len(baskets)):
        for entry in range(edges[basket], edges[basket + 1]):
            scale = _history_scale(len(gradients) - 1, strength - trail.weights[entry], terms.alpha)
            _add_history(terms, whole, scale, gradients[entry])
            _add_history(terms, source_gradients[entry], -scale * trail.weights[entry], gradients[entry])
            for lag in range(min(len(lags), basket)):
                _add_transition(terms, basket_gradients[basket - 1 - lag], np.float64(lags[lag]), gradients[entry])
                lag_gradients[lag] += dot(gradients[entry, low:high], baskets[basket - 1 - lag, low:high])
    for basket in range(len(baskets)):
        for entry in range(edges[basket], edges[basket + 1]):
            add_scaled(source_gradients[entry], np.float64(trail.weights[entry]), whole)
            add_scaled(source_gradients[entry], 1 / (edges[basket + 1] - edges[basket]), basket_gradients[basket])


@kernel(fastmath=True)
def _compare(
    query: Floats, targets: Floats, rivals: Numbers, weight: float, listwise: bool, pulls: Floats, gradient: Floats
) -> None:
    """Raise the likelihood that the first item beats each of the others or, if `listwise`, all of them at once."""
    wanted, total = dot(query, targets[rivals[0]]), np.float32(0)
    for rival in range(1, len(rivals)):
        lead = dot(query, targets[rivals[rival]]) - wanted
        odds = np.exp(min(lead, np.float32(30))) if rivals[rival] != rivals[0] else np.float32(0)
        pulls[rival] = odds if listwise else odds / (1 + odds)
        total += pulls[rival]
    scale = np.float32(weight / (1 + total if listwise else len(rivals) - 1))
    pulls[0] = -total
    for rival in range(len(rivals)):
        pulls[rival] *= -scale
        add_scaled(gradient, np.float64(pulls[rival]), targets[rivals[rival]])


@kernel(nogil=True, fastmath=True)
def _start_query(terms: Terms, personal: Floats, query: Floats) -> None:
    for column in range(len(query)):
        query[column] = 0
    query[0] = terms.bias
    add_scaled(query[terms.personal_start : terms.personal_start + len(personal)], 1.0, personal)


@kernel(nogil=True, fastmath=True)
def _add_history(terms: Terms, into: Floats, scale: float, vector: Floats) -> None:
    add_scaled(into[terms.history_start : terms.history_end], scale, vector[terms.history_start :])


@kernel(nogil=True, fastmath=True)
def _add_transition(terms: Terms, into: Floats, scale: float, vector: Floats) -> None:
    add_scaled(into[terms.transitions_start : terms.transitions_end], scale, vector[terms.transitions_start :])


@kernel(fastmath=True)
def _multiply(vector: Floats, factors: Floats) -> None:
    for column in range(len(vector)):
        vector[column] *= factors[column]


@kernel(nogil=True)
def _strength(trail: Trail) -> float:
    strength = 0.0
    for weight in trail.weights:
        strength += abs(weight)
    return strength


@kernel(nogil=True)
def _history_scale(count: int, weight: float, alpha: float) -> float:
    """Event weights say which items count for more. How much the whole history counts is up to its length."""
    return count ** (1 - alpha) / weight if count > 0 else 0.0


@kernel(nogil=True)
def _basket_edges(steps: Numbers) -> Numbers:
    edges, count = np.empty(len(steps) + 1, np.int32), 0
    for entry in range(len(steps)):
        if entry == 0 or steps[entry] != steps[entry - 1]:
            edges[count] = entry
            count += 1
    edges[count] = len(steps)
    return edges[: count + 1]
