"""Lists and outfits."""

from fastapi import Response
from fastapi.responses import StreamingResponse

from modiste.answers import Answer, Outfit
from modiste.server import bodies, replies
from modiste.server.limits import MAX_BATCH_BODY_BYTES, MAX_PHOTO_BODY_BYTES
from modiste.server.routing import Routes
from modiste.shop import Shop
from modiste.store.answers import AnswerKind

JSON_LINES = "application/x-ndjson"

route = Routes("Ask", "ask", "styling")


@route("POST /recommend", lane="lists")
def recommend(shop: Shop, body: bodies.Recommend) -> replies.Picks:
    """What a shopper, or a visitor who has `seen` some items (oldest first), will want next."""
    return _picks(shop, "recommend", body)


@route("POST /recommend-all", role="admin", lane="office", media_type=JSON_LINES)
def recommend_all(shop: Shop, body: bodies.RecommendAll) -> Response:
    """Every shopper's list, as a line of JSON for each user_id, rank (from 1), item_id and score."""
    parts = shop.recommend_all(**body.options()).iter_slices()
    return StreamingResponse((part.write_ndjson() for part in parts), media_type=JSON_LINES)


@route("POST /similar", max_bytes=MAX_PHOTO_BODY_BYTES)
def similar(shop: Shop, body: bodies.Similar) -> replies.Picks:
    """Items like an item, a photo or some words."""
    return _picks(shop, "similar", body)


@route("POST /match")
def match(shop: Shop, body: bodies.Match) -> replies.Picks:
    """What goes with these items."""
    return _picks(shop, "match", body)


@route("POST /outfits", max_bytes=MAX_PHOTO_BODY_BYTES)
def outfits(shop: Shop, body: bodies.Outfits) -> replies.Outfits:
    """Whole outfits that keep `items`, from any mix of those, words, a photo and a shopper."""
    return _outfits(shop, "outfits", shop.outfits(**body.options()))


@route("POST /swap")
def swap(shop: Shop, body: bodies.Swap) -> replies.Outfits:
    """The outfit of `items`, with something else in the place of `item`."""
    return _outfits(shop, "swap", shop.swap(**body.options()))


@route("POST /score-outfits", max_bytes=MAX_BATCH_BODY_BYTES)
def score_outfits(shop: Shop, body: bodies.Score) -> replies.Scores:
    """How well each outfit holds together and answers `request`, which is text or [speaker, text] turns."""
    return replies.Scores(shop.score_outfits(**body.options()))


@route("POST /capsule")
def capsule(shop: Shop, body: bodies.Capsule) -> replies.Capsule:
    """The few pieces that make the most good outfits, with what the shopper bought and what is `owned`."""
    found = shop.capsule(**body.options())
    return replies.Capsule(
        shop.answers.new_id("capsule"),
        [replies.Pick.of(pick, reason=True) for pick in found.items],
        [replies.Pick.of(pick, reason=True) for pick in found.owned],
        list(map(replies.Outfit.of, found.outfits)),
        found.outfit_count,
        found.popular_outfit_count,
        found.price,
        found.note,
    )


@route("POST /styles")
def styles(shop: Shop, body: bodies.Styles) -> replies.Styles:
    """The catalog in k styles, each with a name, its typical items, their places on a map, and an outfit."""
    found = shop.styles(**body.options())
    shown = [
        replies.Style(
            style.name,
            style.size,
            list(map(replies.Pick.of, style.items)),
            list(style.points),
            replies.Outfit.of(style.outfit) if style.outfit else None,
        )
        for style in found
    ]
    return replies.Styles(shop.answers.new_id("styles"), shown, found.note)


def _picks(shop: Shop, kind: AnswerKind, body: bodies.Recommend | bodies.Similar | bodies.Match) -> replies.Picks:
    page = shop.page(body, body.cursor)
    picks = [replies.Pick.of(pick, reason=body.reasons) for pick in page.picks]
    return replies.Picks(shop.answers.new_id(kind), picks, page.note, page.next)


def _outfits(shop: Shop, kind: AnswerKind, found: Answer[Outfit]) -> replies.Outfits:
    return replies.Outfits(shop.answers.new_id(kind), list(map(replies.Outfit.of, found)), found.note)
