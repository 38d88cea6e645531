import pytest

from modiste import Shop
from tests.intake.shopify.story import COAT, SHIRT, Linked
from tests.shopify import MockShopify
from tests.store.databases import database_url, postgres_url  # noqa: F401


@pytest.fixture
def either_shop(tmp_path, database_url):  # noqa: F811
    """Empty, on each database in turn."""
    with Shop(tmp_path / "either", database_url=database_url) as shop:
        yield shop


@pytest.fixture
def store():
    """With a shirt and a coat, whose webhooks are still to be sent."""
    store = MockShopify()
    store.add_product(*SHIRT)
    store.add_product(*COAT)
    return store


@pytest.fixture
def linked(shop, store):
    return Linked(shop, store)
