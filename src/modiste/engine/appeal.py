"""What each item brings to an outfit by itself."""

import numpy as np

from modiste.catalog import AUDIENCES, SLOTS
from modiste.content import Floats, Mask, Numbers
from modiste.engine.recommending import taste
from modiste.engine.view import View
from modiste.language import Brief
from modiste.language.evidence import Evidence
from modiste.language.index import IS
from modiste.nearest import Focus
from modiste.recommend.base import Query
from modiste.styling.wardrobe import ONE_PIECE, OUTER, SHOES, SUMMER, TOP, WINTER, for_wearers

# Beside pair scores, which are log odds.
WORDS_WEIGHT = 16.0  # in an outfit's score
WORDS_WEIGHT_IN_SEARCH = 8.0  # with a whole catalog to pick from, more finds only titles that happen to hold a word
_TASTE_WEIGHT, _TREND_WEIGHT = 1.0, 0.25  # for each standard deviation
_STRONGEST_TASTE = 3.0
_OUT_OF_PLACE, _OFF_FORMALITY, _WARM_ENOUGH, _SURELY_NOT = 15.0, 8.0, 5.0, 12.0
_COLOUR_SEEN, _REFUSED_COLOUR_SEEN = 8.0, 30.0
_DOUBT = 6.0  # an item whose slot is a guess could be a blunder
_FAVOURITES = 400  # the items whose taste is sure to be scored in full in a large catalog
_USUAL_OF = 100_000  # about the most items that tell what a usual liking is


def own_appeal(view: View, query: Query, wearable: Mask) -> Floats:
    """The shopper's taste, or what is trending for a stranger, with the merchandiser's boosts."""
    boosted, factors = list(view.state.rules.boosts), list(view.state.rules.boosts.values())
    liking = taste(view, query, Focus((wearable,), _FAVOURITES)).astype(np.float32)
    liking[boosted] -= np.log(factors)
    step = 1 + len(liking) // _USUAL_OF
    usual = liking[::step][view.available[::step]] if view.available[::step].any() else liking
    weight = _TASTE_WEIGHT if len(query.trail.items) else _TREND_WEIGHT
    mean, spread = float(usual.mean()), max(float(usual.std()), 1e-3)
    liking -= mean
    liking *= weight / spread
    liking.clip(-weight * _STRONGEST_TASTE, weight * _STRONGEST_TASTE, out=liking)
    liking[boosted] += np.log(factors)
    liking[view.model.traits.doubtful & (view.model.traits.slot != OUTER)] -= _DOUBT  # a cardigan is at home either way
    return liking


def wearer_doubt(view: View, settings: np.uint64) -> Floats | np.float32:
    """In a shop that is mostly for women, what names no audience is more likely for women too, and the reverse."""
    counts, traits = view.model.wardrobe.audience_counts, view.model.traits
    fewer, more = sorted(("women", "men"), key=counts.__getitem__)
    if settings & ~for_wearers(fewer) or counts[more] <= 2 * counts[fewer]:
        return np.float32(0)
    return np.float32(_OUT_OF_PLACE) * ((traits.audience == AUDIENCES.index("anyone")) & (traits.slot <= SHOES))


def tact(view: View, brief: Brief, evidence: Evidence, settings: np.uint64, given: Numbers) -> Floats:
    """What keeps one matching word from bringing a blunder with it, such as a "summer" gym bag to a summer wedding."""
    concepts, classes, slots = view.lexicon.concepts, evidence.classes, evidence.examples.slot
    appeal, seen = np.zeros(len(slots), np.float32), []
    situation = [concepts[wish.name] for wish in evidence.known(*brief.occasion, *brief.weather)]
    named = np.any([appeal > 0, *map(evidence.holds, evidence.known(*brief.garments))], axis=0)
    for avoided in {name for concept in situation for name in concept.avoids if concepts[name].kind == "garment"}:
        appeal[(evidence.strength(avoided) >= IS) & ~named] = -_OUT_OF_PLACE
    if formalities := [concept.formality for concept in situation if concept.formality is not None]:
        appeal -= _OFF_FORMALITY * np.maximum(np.abs(evidence.examples.formality - np.mean(formalities)) - 1, 0)
    if not settings & ~WINTER:
        warm = view.model.wardrobe.settings[classes.examples] & SUMMER == 0
        appeal += _WARM_ENOUGH * (warm & np.isin(slots, (OUTER, TOP, ONE_PIECE, SHOES)))
    # One word cannot tell a red dress from one with a little red, or say that a tan sandal has a black strap.
    for wishes, weight in ((brief.colours, _COLOUR_SEEN), (brief.refusals, -_REFUSED_COLOUR_SEEN)):
        for wish in (wish for wish in evidence.known(*wishes) if wish.kind == "colour"):
            where = slots == SLOTS.index(wish.slot) if wish.slot else np.ones(len(slots), bool)
            if weight > 0 and not wish.slot and "neutral" not in concepts[wish.name].lineage:
                # "Something red" is one red piece, and not red from head to toe.
                where = np.isin(slots, (TOP, ONE_PIECE)) | concepts[wish.name].broad
                appeal -= WORDS_WEIGHT_IN_SEARCH * evidence.weight(wish) * evidence.degree(wish) * ~where
            seen.append((np.float32(weight) * where, view.model.cloths.share_in(wish.name, view.lexicon)))
    # A print is asked of one piece. Were every print to appeal, the search would have nothing plain to wear with it.
    if not (view.model.traits.slot[given] < SHOES).any():
        for wish in evidence.known(*brief.details):
            if not wish.garment and "patterned" in concepts[wish.name].lineage:
                appeal -= WORDS_WEIGHT_IN_SEARCH * evidence.weight(wish) * evidence.degree(wish) * (slots != ONE_PIECE)
    # Words seldom say that a sandal has a heel, so "no heels" is safest with what is known to be flat.
    for refusal in evidence.known(*(wish for wish in brief.refusals if wish.kind == "garment")):
        for opposite in (name for wider in concepts[refusal.name].lineage for name in concepts[wider].avoids):
            appeal += _SURELY_NOT * (evidence.strength(opposite) > 0) * (slots == SLOTS.index(refusal.slot))
    return sum((classes.spread(weights) * shares for weights, shares in seen), classes.spread(appeal))
