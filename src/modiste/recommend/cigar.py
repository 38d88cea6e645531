"""CIGAR (Kang and McAuley, 2019): retrieve by binary codes, then rerank by real-valued factors."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from modiste.content import Content, Floats, Mask, Numbers
from modiste.nearest import Focus
from modiste.ranking import top
from modiste.recommend.base import Job, Query
from modiste.recommend.factors.layout import Layout, layout_of
from modiste.recommend.factors.model import FactorModel
from modiste.recommend.factors.trainer import Loss, fit_factors
from modiste.recommend.reranking import lifted
from modiste.records import padded

BITS = 64
CANDIDATES = 200

Codes = NDArray[np.uint64]


@dataclass(frozen=True)
class Cigar:
    shopper_codes: Codes
    item_codes: Codes
    reranker: FactorModel

    @classmethod
    def fit(cls, job: Job) -> Self:
        span = (1, 1 + BITS)
        layout = Layout(span[1], bias=False, personal=span, own=span)
        hashing = fit_factors(layout, replace(job, curve=[]), Loss(binary=True))
        shopper_codes, item_codes = _codes(hashing.personal), _codes(hashing.targets.vectors[:, 1:])
        retrieved = np.zeros((len(shopper_codes), min(CANDIDATES, int(hashing.met.sum()))), np.int32)
        for shopper in np.flatnonzero(job.trails.lengths):
            retrieved[shopper] = top(_agreement(item_codes, shopper_codes[shopper]), hashing.met, CANDIDATES)
        reranker = fit_factors(layout_of("bpr-mf", job.settings, job.content), job, Loss(hard_rivals=retrieved))
        return cls(shopper_codes, item_codes, reranker)

    def scores(self, query: Query, eligible: Mask, focus: Focus | None = None) -> Floats:
        real = self.reranker.scores(query, eligible)
        candidates = top(_agreement(self.item_codes, self._code(query)), eligible & self.reranker.met, CANDIDATES)
        return lifted(real, eligible, candidates, real[candidates])

    def with_items(self, content: Content, changed: Numbers) -> Self:
        reranker = self.reranker.with_items(content, changed)
        return replace(self, item_codes=padded(self.item_codes, len(content)), reranker=reranker)

    def _code(self, query: Query) -> np.uint64:
        if 0 <= query.shopper < len(self.shopper_codes) and self.shopper_codes[query.shopper]:
            return self.shopper_codes[query.shopper]
        bits = np.unpackbits(self.item_codes[query.trail.items, None].view(np.uint8), axis=1)
        return _codes((query.trail.weights @ (2.0 * bits - 1))[None])[0]  # a newcomer's items vote on each bit


def _codes(vectors: Floats) -> Codes:
    return np.packbits(vectors > 0, axis=1).view(np.uint64)[:, 0].copy()


def _agreement(codes: Codes, code: np.uint64) -> Floats:
    return BITS - np.bitwise_count(codes ^ code).astype(np.float32)
