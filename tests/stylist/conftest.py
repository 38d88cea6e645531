import shutil

import pytest

from modiste import Shop


@pytest.fixture(scope="package")
def talking_shop(tmp_path_factory, demo_shop):
    """A copy of the demo shop, to which tests add only conversations."""
    demo_shop.close()
    with Shop(shutil.copytree(demo_shop.folder, tmp_path_factory.mktemp("talk") / "shop")) as shop:
        yield shop


@pytest.fixture
def chat(talking_shop):
    return talking_shop.chat()


@pytest.fixture(scope="package")
def garments(talking_shop):
    """The garments of some outfits."""
    by_item = dict(talking_shop.slots().select("item_id", "garment").iter_rows())
    return lambda outfits: {by_item[item] for outfit in outfits for item in outfit.item_ids}
