"""What an item's neighbours in the graph say of the item itself."""

import numpy as np

from modiste.content import Content, Floats
from modiste.recommend.graph import SHARED, Graph

NEAREST = 10  # edges


def company_features(graph: Graph, content: Content, counts: Floats) -> Floats:
    """How many neighbours it has, how much of its sales the strongest shares, and how like it the nearest are.

    They tell the reranker whether an item is bought with its own kind or with anything.
    """
    degrees, words = np.diff(graph.starts), content.words
    strongest, alike = np.zeros(len(degrees)), np.zeros(len(degrees))
    for place in range(NEAREST):
        items = np.flatnonzero(degrees > place)
        edges = graph.starts[items] + place
        strongest[items] = np.maximum(strongest[items], graph.strengths[edges, SHARED])
        alike[items] += words[items].multiply(words[graph.neighbours[edges]]).sum(axis=1)
    columns = [np.log1p(degrees), strongest / (counts + 2), alike / (np.minimum(degrees, NEAREST) + 1)]
    return np.column_stack(columns).astype(np.float32)
