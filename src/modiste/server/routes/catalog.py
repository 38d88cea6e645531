"""The items that are on sale."""

from dataclasses import dataclass

from modiste.server import bodies, replies
from modiste.server.routing import Routes
from modiste.shop import Shop

route = Routes("Catalog", "ask", "styling")


@dataclass
class Category:
    name: str
    items: int


@dataclass
class Categories:
    categories: list[Category]


@route("POST /browse")
def browse(shop: Shop, body: bodies.Browse) -> replies.Catalog:
    """What is on sale, page by page, in the catalog's own order."""
    page = shop.browse(body, k=body.k, after=body.cursor)
    picks = list(map(replies.Pick.of, page.picks))
    return replies.Catalog(shop.answers.new_id("browse"), picks, page.total or 0, page.next)


@route("GET /categories")
def categories(shop: Shop) -> Categories:
    """How many items of each category are on sale, the largest first."""
    return Categories([Category(name, count) for name, count in shop.categories().items()])


@route("GET /items/{name:path}")
def item(shop: Shop, name: str) -> replies.Product:
    """The item with this id, handle or SKU."""
    return replies.Product.of(shop.products([name])[0])
