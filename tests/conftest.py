import os
import shutil

import pytest

from modiste import Shop
from modiste.demo import write_demo_files


@pytest.fixture(autouse=True, scope="session")
def no_settings_from_outside():
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("MODISTE_")]:
            patch.delenv(name)
        yield


@pytest.fixture(scope="session")
def demo_files(tmp_path_factory):
    return write_demo_files(tmp_path_factory.mktemp("demo-files"), items=200, shoppers=300)


@pytest.fixture(scope="session")
def demo_shop(tmp_path_factory, demo_files):
    """Trained, and shared by every test: only ask it."""
    with Shop(tmp_path_factory.mktemp("demo-shop")) as shop:
        shop.import_files(*demo_files.tables, photos=demo_files.photos)
        shop.configure(photo_encoder="builtin")
        shop.train()
        yield shop


@pytest.fixture
def own_shop(tmp_path, demo_shop):
    """A copy of the demo shop that a test may change."""
    demo_shop.close()
    with Shop(shutil.copytree(demo_shop.folder, tmp_path / "own-shop")) as shop:
        yield shop


@pytest.fixture
def shop(tmp_path):
    """Empty."""
    with Shop(tmp_path / "shop") as shop:
        yield shop
