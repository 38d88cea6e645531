import json

import pytest
from PIL import Image

from modiste import ModisteError, Shop


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): sorted(path.read_bytes().splitlines()) for path in files}


@pytest.fixture
def sales(save):
    return save("email,sku,order_id\nann@example.com,R-S,1\n,C-M,2\ncy,C-M,3\n")


@pytest.fixture
def full(stocked, products, save, sales, orders, tmp_path):
    (tmp_path / "photos").mkdir()
    Image.new("RGB", (4, 4), "red").save(tmp_path / "photos" / "shirt--red.png")
    stocked.import_files(
        save("item_id,title,price,fabric\n007,=SUM(A1),1.2340,wool|silk\n"),
        sales,
        save("user_id,item_id\nguest,007\n"),
        orders((1, "bo@example.com", "voided", "B-S", "Linen shirt"), (2, "", "paid", "Z-1", "Felt hat")),
        save("outfit_id,item_id,rejected\n1,007,no\n1,coat,no\n2,007,yes\n2,R-S,yes\n"),
        save("conversation_id,speaker,text\n1,shopper,Something warm\n"),
        save('item_id,vector\n007,"[1, 2]"\n'),
        photos=tmp_path / "photos",
    )
    stocked.import_files(products, replace=True)
    stocked.identify(visitor="v1", user="ann@example.com")
    stocked.erase("cy")
    stocked.export(tmp_path / "export")
    return stocked


@pytest.fixture
def restored(full, tmp_path):
    with Shop(tmp_path / "restored") as shop:
        shop.import_files(tmp_path / "export")
        yield shop


def test_importing_an_export_gives_the_same_shop(full, restored, tmp_path):
    restored.export(tmp_path / "again")
    assert contents(tmp_path / "again") == contents(tmp_path / "export")
    assert restored.export(user="ann@example.com") == full.export(user="v1")
    assert (restored.status().available, restored.status().outfits, restored.status().photos) == (3, 1, 1)
    assert "'=SUM(A1)" in (tmp_path / "export" / "items.csv").read_text()


def test_nightly_files_go_on_as_before(full, restored, sales, save, tmp_path):
    assert not restored.import_files(sales).changed
    assert not full.import_files(tmp_path / "export").changed
    restored.import_files(save("item_id,title\nhat,Felt hat\n007,Scarf\n"))
    assert (restored.status().unknown_items, restored.status().available) == (0, 5)


def test_an_export_never_overwrites(full, tmp_path):
    with pytest.raises(ModisteError, match="not empty"):
        full.export(tmp_path / "export")


def test_a_newer_export_is_refused(full, tmp_path):
    path = tmp_path / "export" / "modiste-shop.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 9}))
    with pytest.raises(ModisteError, match=r"format 9.*up to 2"):
        full.import_files(path.parent)
