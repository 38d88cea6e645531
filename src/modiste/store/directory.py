"""Looking shoppers up, for people who run the shop."""

from dataclasses import dataclass

from sqlalchemy import func, or_, select

from modiste.store.database import Database
from modiste.store.events import COUNTS
from modiste.store.schema import events, shoppers
from modiste.store.shoppers import Shoppers


@dataclass(frozen=True)
class Shopper:
    user: str  # as the store keeps it, which names them as well as their email does
    events: int


def list_shoppers(database: Database, search: str, after: str, count: int) -> list[Shopper]:
    """By id, from the one that follows `after`. `search` is a part of an id, or a whole email."""
    search, after = search.replace("\0", "").strip(), after.replace("\0", "")
    with database.reading() as connection:
        known = select(shoppers.c.number, shoppers.c.user_id).where(
            shoppers.c.user_id > after, shoppers.c.alias_of.is_(None)
        )
        if search:
            named = shoppers.c.number == Shoppers(connection).find(search)
            known = known.where(or_(named, shoppers.c.user_id.icontains(search, autoescape=True)))
        page = dict(connection.execute(known.order_by(shoppers.c.user_id).limit(count)).all())
        owner = func.coalesce(shoppers.c.alias_of, shoppers.c.number)
        theirs = select(owner, func.count()).join(events, events.c.shopper == shoppers.c.number).group_by(owner)
        theirs = theirs.where(or_(shoppers.c.number.in_(page), shoppers.c.alias_of.in_(page)), COUNTS)
        counts = dict(connection.execute(theirs).all())
    return [Shopper(user, counts.get(number, 0)) for number, user in page.items()]
