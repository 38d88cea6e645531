import pytest

from modiste import Shop
from tests.store.databases import database_url, postgres_url  # noqa: F401


@pytest.fixture
def shop(tmp_path, database_url):  # noqa: F811
    """Empty, on each database in turn."""
    with Shop(tmp_path / "shop", database_url=database_url) as shop:
        yield shop
