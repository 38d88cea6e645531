import pytest

from modiste import Shop
from tests.server.serving import in_a_thread
from tests.store.databases import database_url, postgres_url  # noqa: F401


@pytest.fixture(scope="module")
def served(tmp_path_factory, demo_shop):
    """A copy of the demo shop that a module's tests share."""
    with Shop(tmp_path_factory.mktemp("served") / "shop") as shop:
        shop.restore(demo_shop.folder)
        yield shop


@pytest.fixture(scope="module")
def api(served):
    with in_a_thread(served) as api:
        yield api


@pytest.fixture
def small_shop(shop):
    """25 items and three models, of which the last serves."""
    shop.update_items(
        [{"item_id": f"{n:03}", "title": f"Cotton {'shirt' if n % 2 else 'trousers'}"} for n in range(25)]
    )
    shop.record([{"user_id": f"u{n % 9}", "item_id": f"{n * n % 25:03}", "position": n} for n in range(40)])
    shop.configure(model="popular", compatibility="style-distance")
    for _ in range(3):
        shop.train()
    return shop
