"""What is known of each item's demand, whoever is asking: from its own events, and from items like it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from modiste.content import Content, Floats, Numbers
from modiste.events import Trails
from modiste.recommend.popular import popularity
from modiste.records import padded

HALF_LIVES = (4.0, 14.0, 45.0, 150.0)  # days
YEAR = 365.25
SEASON_AHEAD, SEASON_SPREAD = 30.0, 30.0  # days: the part of earlier years that is about to come again
TOTAL, TREND, LATENESS, ERA = 0, 2, 7, 8  # columns of `Demand.own`
RIDGE = 30.0
PHOTO_SCALE = 0.7  # against words, which have unit length too


@dataclass(frozen=True)
class Demand:
    own: Floats  # a row to an item; zero for one with no events
    expected: Floats  # some of those figures as an item's words and photo predict them
    by_word: Floats
    by_photo: Floats

    @classmethod
    def of(cls, trails: Trails, content: Content) -> Self:
        count = len(content)
        total = popularity(trails, count)
        liked, events = trails.liked(), np.bincount(trails.items, minlength=count)
        recent = [np.arcsinh(3 * popularity(trails, count, half_life)) for half_life in HALF_LIVES]
        season, launch, ages = _by_date(liked, count)
        overall = np.arcsinh(total)
        columns = [overall, *recent, *_by_place(liked, count), *_by_kind(trails, count), season, launch, *ages]
        columns += [0.5**events, 0.75**events]  # lets the blend treat the rarest items apart
        predicted = [overall, recent[1], recent[2], season, launch]
        by_word, by_photo = _regression(content, np.column_stack(predicted))
        own = np.column_stack(columns).astype(np.float32) * (events > 0)[:, None]
        return cls(own, content.words @ by_word + content.photos @ by_photo, by_word, by_photo)

    def with_items(self, content: Content, changed: Numbers) -> Self:
        expected, theirs = padded(self.expected, len(content)), content.take(changed)
        expected[changed] = theirs.words @ self.by_word + theirs.photos @ self.by_photo
        return type(self)(padded(self.own, len(content)), expected, self.by_word, self.by_photo)


def _mean_by_item(trails: Trails, values: np.ndarray, count: int) -> np.ndarray:
    """Above or below the shop's mean, shrunk towards it for an item with few events."""
    return np.bincount(trails.items, values - values.mean(), count) / (np.bincount(trails.items, minlength=count) + 2)


def _by_kind(trails: Trails, count: int) -> list[np.ndarray]:
    """How often meeting the item ended in a purchase, and how often in a return or a dislike."""
    return [_mean_by_item(trails, outcome * 1.0, count) for outcome in (trails.weights == 1, trails.weights < 0)]


def _by_place(trails: Trails, count: int) -> list[np.ndarray]:
    """Where in its shoppers' trails the item comes. With no dates, that is the only sign of what is current."""
    baskets, shoppers = trails.baskets(), trails.shoppers
    before, after = baskets - baskets[trails.starts[shoppers]], baskets[trails.starts[shoppers + 1] - 1] - baskets
    lateness = _mean_by_item(trails, (before + 0.5) / (before + after + 1), count)
    # A shopper whose items all come late for others is a recent one, and so are those items.
    era = np.bincount(shoppers, lateness[trails.items])[shoppers] / trails.lengths[shoppers]
    return [
        np.arcsinh(np.bincount(trails.items, after == 0, count)),
        np.arcsinh(np.bincount(trails.items, 0.6**after, count)),
        lateness,
        _mean_by_item(trails, era, count),
        _mean_by_item(trails, np.log(trails.lengths[shoppers]), count),
    ]


def _by_date(trails: Trails, count: int) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
    """Sales in the coming season of earlier years, how lately the item was launched, and its events' ages."""
    ages = trails.ages()
    off_season = (ages + SEASON_AHEAD + YEAR / 2) % YEAR - YEAR / 2
    in_season = np.exp(-0.5 * (off_season / SEASON_SPREAD) ** 2) * (ages > YEAR / 2)
    oldest, newest = np.zeros(count), np.full(count, ages.max())
    np.maximum.at(oldest, trails.items, ages)
    np.minimum.at(newest, trails.items, ages)
    launch = 0.5 ** (oldest / 45) * (np.bincount(trails.items, minlength=count) > 0)
    return np.arcsinh(3 * np.bincount(trails.items, in_season, count)), launch, [np.log1p(oldest), np.log1p(newest)]


def _regression(content: Content, targets: np.ndarray) -> tuple[Floats, Floats]:
    """Ridge regression of each column, standardised, on words and photos."""
    from scipy.sparse.linalg import LinearOperator, cg

    words, photos, split = content.words, PHOTO_SCALE * content.photos, content.words.shape[1]
    width = split + photos.shape[1]

    def backward(values: np.ndarray) -> np.ndarray:
        return np.concatenate([words.T @ values, photos.T @ values])

    def normal(weights: np.ndarray) -> np.ndarray:
        return backward(words @ weights[:split] + photos @ weights[split:]) + RIDGE * weights

    standard = ((targets - targets.mean(axis=0)) / (targets.std(axis=0) + 1e-9)).astype(np.float32)
    weights = np.zeros((width, targets.shape[1]), np.float32)
    for column, target in enumerate(standard.T if width else ()):
        operator = LinearOperator((width, width), normal, dtype=np.float32)
        weights[:, column] = cg(operator, backward(target), rtol=1e-3, maxiter=50)[0]
    return weights[:split], np.float32(PHOTO_SCALE) * weights[split:]
