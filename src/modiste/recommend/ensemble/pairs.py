"""How each candidate relates to each of a shopper's latest items, summed up for the reranker."""

import numpy as np

from modiste.content import Content, Floats, Numbers
from modiste.kernels import kernel
from modiste.recommend.ensemble.history import History
from modiste.recommend.graph import Graph
from modiste.recommend.vectors import Sparse, dot, sparse_parts

LATEST = 20  # items


def pair_features(
    history: History, candidates: Numbers, graph: Graph, content: Content, spaces: list[Floats]
) -> Floats:
    """A column to a candidate. `spaces` are item vectors, in each of which likeness is a cosine."""
    items = history.items[:LATEST]
    links = np.zeros((4 + 2 + len(spaces), len(items), len(candidates)), np.float32)
    _edges(graph, items, candidates, len(content), links)
    _shared_words(sparse_parts(content.words), content.words.shape[1], items, candidates, links[4:6])
    for place, vectors in enumerate(spaces):
        _cosines(vectors, items, candidates, links[6 + place])
    return _summed_up(links, history).reshape(-1, len(candidates))


@kernel(nogil=True)
def _edges(graph: Graph, items: Numbers, candidates: Numbers, item_count: int, links: Floats) -> None:
    columns = np.zeros(item_count, np.int32)
    for column, candidate in enumerate(candidates):
        columns[candidate] = column + 1
    for row, item in enumerate(items):
        for edge in range(graph.starts[item], graph.starts[item + 1]) if item + 1 < len(graph.starts) else range(0):
            if columns[graph.neighbours[edge]]:
                for kind in range(4):
                    links[kind, row, columns[graph.neighbours[edge]] - 1] = graph.strengths[edge, kind]


@kernel(nogil=True, fastmath=True)
def _shared_words(words: Sparse, term_count: int, items: Numbers, candidates: Numbers, links: Floats) -> None:
    """The cosine, and the largest single part of it, which is high where a rare term such as a brand is shared."""
    starts, terms, weights = words
    own = np.zeros(term_count, np.float32)
    for row, item in enumerate(items):
        for entry in range(starts[item], starts[item + 1]):
            own[terms[entry]] = weights[entry]
        for column, candidate in enumerate(candidates):
            total, largest = np.float32(0), np.float32(0)
            for entry in range(starts[candidate], starts[candidate + 1]):
                part = own[terms[entry]] * weights[entry]
                total, largest = total + part, max(largest, part)
            links[0, row, column], links[1, row, column] = total, largest
        for entry in range(starts[item], starts[item + 1]):
            own[terms[entry]] = 0


@kernel(nogil=True, fastmath=True)
def _cosines(vectors: Floats, items: Numbers, candidates: Numbers, cosines: Floats) -> None:
    scales = np.empty(len(items), np.float32)
    for row, item in enumerate(items):
        scales[row] = 1 / np.sqrt(dot(vectors[item], vectors[item]) + 1e-12)
    for column, candidate in enumerate(candidates):
        scale = 1 / np.sqrt(dot(vectors[candidate], vectors[candidate]) + 1e-12)
        for row, item in enumerate(items):
            cosines[row, column] = dot(vectors[item], vectors[candidate]) * scales[row] * scale


@kernel(nogil=True, fastmath=True)
def _summed_up(links: Floats, history: History) -> Floats:
    """For each kind of link: the strongest to the last basket, to the one before and to any; the sum with recent items
    favoured; and the strongest to an item that was returned or disliked."""
    summary = np.zeros((len(links), 5, links.shape[2]), np.float32)
    for kind in range(len(links)):
        for row in range(links.shape[1]):
            weight, age = history.recent[row], history.ages[row]
            for column in range(links.shape[2]):
                link = links[kind, row, column]
                summary[kind, 3, column] += weight * link
                strongest = 2 if weight > 0 else 4
                summary[kind, strongest, column] = max(summary[kind, strongest, column], link)
                if weight > 0 and age < 2:
                    summary[kind, age, column] = max(summary[kind, age, column], link)
    return summary
