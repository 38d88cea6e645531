import pytest

from modiste import Shop
from tests.store.databases import database_url, postgres_url  # noqa: F401


@pytest.fixture
def trained(tmp_path, database_url):  # noqa: F811
    """25 items, 40 events and one model, on each database in turn."""
    with Shop(tmp_path / "shop", database_url=database_url) as shop:
        shop.update_items({"item_id": f"{n:03}", "title": ("Shirt", "Trousers")[n % 2]} for n in range(25))
        shop.record({"user_id": f"u{n % 9}", "item_id": f"{n * n % 25:03}", "position": n} for n in range(40))
        shop.configure(model="popular", compatibility="style-distance", photo_encoder="builtin")
        shop.train()
        yield shop


@pytest.fixture
def feed(tmp_path):
    """A folder with 2,000 new items, an event for each, and three photos, of which the last is the largest."""
    (photos := tmp_path / "feed" / "photos").mkdir(parents=True)
    photos.with_name("items.csv").write_text("item_id,title\n" + "".join(f"n{n},{'Coat ' * 40}\n" for n in range(2000)))
    photos.with_name("events.csv").write_text("user_id,item_id\n" + "".join(f"v{n},n{n}\n" for n in range(2000)))
    for n, size in enumerate((10, 20, 5_000_000)):
        (photos / f"n{n}.jpg").write_bytes(bytes(size))
    return photos.parent
