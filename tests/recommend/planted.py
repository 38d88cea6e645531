"""Small shops with one known signal each, as models see them."""

import numpy as np
from scipy.sparse import csr_array

from modiste.content import Content
from modiste.events import NO_TRAIL, Trail, Trails
from modiste.recommend.base import Job, Query
from modiste.recommend.fitting import fit_recommender
from modiste.settings import Settings

ITEMS, GROUPS = 120, 6


def trails_from(lists, days=None, weights=None):
    """Each item is a basket of its own."""
    starts = np.cumsum([0, *map(len, lists)])
    items = np.concatenate(lists).astype(np.int32)
    steps = np.concatenate([np.arange(len(one)) for one in lists]).astype(np.int32)
    days = np.full(len(items), np.nan) if days is None else np.concatenate(days).astype(float)
    weights = np.ones(len(items)) if weights is None else np.concatenate(weights)
    return Trails(starts, items, weights.astype(np.float32), steps, days)


def visitor(items, weights=None):
    if not len(items):
        return Query(NO_TRAIL)
    return Query(Trail(*trails_from([items], weights=weights and [weights])[1:]))


def content_of(count, *, words=None, photos=None):
    """`words` and `photos` give each item's group, which is all that its words or its photo say."""
    rng = np.random.default_rng(0)
    said = np.zeros((count, 0)) if words is None else np.eye(GROUPS)[words]
    seen = np.zeros((count, 0)) if photos is None else np.eye(GROUPS)[photos] + rng.normal(0, 0.1, (count, GROUPS))
    seen /= np.linalg.norm(seen, axis=1, keepdims=True) + 1e-9
    return Content(csr_array(said.astype(np.float32)), seen.astype(np.float32), np.zeros((count, 0), np.float32))


def tastes(shoppers=240, length=6, items=ITEMS, seed=0):
    """Shopper s buys only from the items of group s % GROUPS, and item i is in group i % GROUPS."""
    rng = np.random.default_rng(seed)
    return [rng.choice(np.arange(s % GROUPS, items, GROUPS), length, replace=False) for s in range(shoppers)]


def chains(shoppers=600, length=5, seed=0):
    """Item i is followed by item i + 1."""
    return [(first + np.arange(length)) % ITEMS for first in np.random.default_rng(seed).integers(ITEMS, size=shoppers)]


def fit(model, trails, content=None, **settings):
    job = Job(trails, content or content_of(ITEMS), Settings(model=model, factors=16, **settings))
    return fit_recommender(job), job


def best(model, query, k, count=ITEMS, among=None):
    eligible = np.ones(count, bool)
    eligible[query.trail.items] = False
    scores = model.scores(query, eligible)
    pool = np.flatnonzero(eligible) if among is None else np.asarray(among)
    return pool[np.argsort(-scores[pool], kind="stable")[:k]]
