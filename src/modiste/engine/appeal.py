"""What each item brings to an outfit by itself."""

import numpy as np

from modiste.catalog import AUDIENCES, SLOTS
from modiste.content import Floats
from modiste.engine.recommending import taste
from modiste.engine.view import View
from modiste.language import Brief
from modiste.language.evidence import Evidence
from modiste.language.index import IS
from modiste.model.seen_colours import share_in_colour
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


def own_appeal(view: View, query: Query) -> Floats:
    """The shopper's taste, or what is trending for a stranger, with the merchandiser's boosts."""
    boosts = view.boosted(np.zeros(len(view.available), np.float32))
    liking = taste(view, query) - boosts
    usual = liking[view.available] if view.available.any() else liking
    liking = ((liking - usual.mean()) / max(float(usual.std()), 1e-3)).clip(-_STRONGEST_TASTE, _STRONGEST_TASTE)
    weight = _TASTE_WEIGHT if len(query.trail.items) else _TREND_WEIGHT
    doubtful = view.model.traits.doubtful & (view.model.traits.slot != OUTER)  # a cardigan is at home either way
    return (weight * liking + boosts - _DOUBT * doubtful).astype(np.float32)


def wearer_doubt(view: View, settings: np.uint64) -> Floats:
    """In a shop that is mostly for women, what names no audience is more likely for women too, and the reverse."""
    audiences, appeal = view.model.traits.audience, np.zeros(len(view.available), np.float32)
    counts = np.bincount(audiences, minlength=len(AUDIENCES))
    fewer, more = sorted(("women", "men"), key=lambda name: counts[AUDIENCES.index(name)])
    if not settings & ~for_wearers(fewer) and counts[AUDIENCES.index(more)] > 2 * counts[AUDIENCES.index(fewer)]:
        appeal[(audiences == AUDIENCES.index("anyone")) & (view.model.traits.slot <= SHOES)] = -_OUT_OF_PLACE
    return appeal


def tact(view: View, brief: Brief, settings: np.uint64) -> Floats:
    """What keeps one matching word from bringing a blunder with it, such as a "summer" gym bag to a summer wedding."""
    wardrobe, concepts = view.model.wardrobe, view.lexicon.concepts
    evidence, appeal = Evidence(view.model.index, brief, view.lexicon), np.zeros(len(wardrobe), np.float32)
    situation = [concepts[wish.name] for wish in evidence.known(*brief.occasion, *brief.weather)]
    named = np.any([appeal > 0, *map(evidence.holds, evidence.known(*brief.garments))], axis=0)
    for avoided in {name for concept in situation for name in concept.avoids if concepts[name].kind == "garment"}:
        appeal[(evidence.strength(avoided) >= IS) & ~named] = -_OUT_OF_PLACE
    if formalities := [concept.formality for concept in situation if concept.formality is not None]:
        appeal -= _OFF_FORMALITY * np.maximum(np.abs(wardrobe.formality - np.mean(formalities)) - 1, 0)
    if not settings & ~WINTER:
        appeal += _WARM_ENOUGH * (~wardrobe.suiting(SUMMER) & np.isin(wardrobe.slot, (OUTER, TOP, ONE_PIECE, SHOES)))
    # One word cannot tell a red dress from one with a little red, or say that a tan sandal has a black strap.
    for wishes, weight in ((brief.colours, _COLOUR_SEEN), (brief.refusals, -_REFUSED_COLOUR_SEEN)):
        for wish in (wish for wish in evidence.known(*wishes) if wish.kind == "colour"):
            where = wardrobe.slot == SLOTS.index(wish.slot) if wish.slot else True
            if weight > 0 and not wish.slot and "neutral" not in concepts[wish.name].lineage:
                # "Something red" is one red piece, and not red from head to toe.
                where = np.isin(wardrobe.slot, (TOP, ONE_PIECE)) | concepts[wish.name].broad
                appeal -= WORDS_WEIGHT_IN_SEARCH * evidence.weight(wish) * evidence.degree(wish) * ~where
            appeal += weight * where * share_in_colour(view.model.content, wish.name, view.lexicon)
    # Words seldom say that a sandal has a heel, so "no heels" is safest with what is known to be flat.
    for refusal in evidence.known(*(wish for wish in brief.refusals if wish.kind == "garment")):
        for opposite in (name for wider in concepts[refusal.name].lineage for name in concepts[wider].avoids):
            appeal += _SURELY_NOT * (evidence.strength(opposite) > 0) * (wardrobe.slot == SLOTS.index(refusal.slot))
    return appeal
