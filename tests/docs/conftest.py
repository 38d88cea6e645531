import shutil
from contextlib import ExitStack

import polars as pl
import pytest

from modiste import Shop
from modiste.demo import write_demo_files
from tests.docs.running import Reader

PRODUCTS = """\
Handle,Title,Type,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant SKU,Variant Price
shirt,Linen shirt,Shirts,Color,White,Size,M,SH-W-M,59.00
wrap-skirt,Wrap skirt,Skirts,Size,M,,,SK-M,79.00
loafers,Leather loafers,Shoes,Size,39,,,LO-39,120.00
"""
ORDERS = """\
Name,Email,Financial Status,Created at,Cancelled at,Lineitem quantity,Lineitem name,Lineitem sku
#1001,shopper@example.com,paid,2024-05-01 10:00:00 +0200,,1,Linen shirt - White / M,SH-W-M
"""


@pytest.fixture(scope="package")
def desk(tmp_path_factory):
    """What examples find: `myshop`, and files to import. It has the catalog of `modiste demo`, and less history."""
    folder = tmp_path_factory.mktemp("desk")
    demo = write_demo_files(tmp_path_factory.mktemp("demo"), shoppers=200)
    *_, outfits = demo.tables
    pl.read_csv(outfits).head(150).write_csv(outfits)
    for name, table in (("products", PRODUCTS), ("orders", ORDERS)):
        for file in (f"{name}.csv", f"{name}_export.csv"):
            (folder / file).write_text(table)
    photo = shutil.copy(demo.photos / "S086-white.jpg", folder / "look.jpg")
    shutil.copy(photo, (photos := tmp_path_factory.mktemp("photos")) / "shirt--white.jpg")
    shutil.make_archive(folder / "photos", "zip", photos)
    with Shop(folder / "myshop") as shop:
        shop.import_files(*demo.tables, folder / "products.csv", folder / "orders.csv", photos=demo.photos)
        shop.configure(photo_encoder="builtin", epochs=2)
        shop.train()
        shop.configure(model="context", compatibility="style-distance")  # an example's own training is then quick
    return folder


@pytest.fixture
def reader(desk, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(desk, tmp_path / "desk"))
    with ExitStack() as closing:
        yield Reader(closing, monkeypatch)
