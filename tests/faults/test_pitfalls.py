"""Mistakes that recommenders are known for. Those that belong to one part are tested with that part."""

import gc
import subprocess
import sys

import pytest

from modiste import Shop
from modiste.errors import BadFileError


@pytest.mark.parametrize(
    ("header", "good", "bad"),
    [
        ("item_id,title,price", "a,Tee,9", "b,Cap,NaN"),
        ("user_id,item_id,quantity", "ann,a,1", "ann,b,1e39"),
        ("item_id,vector", "a,1 2", "b,1 1e39"),
    ],
)
def test_a_number_that_would_poison_training_is_refused_by_its_row(shop, tmp_path, header, good, bad):
    (tmp_path / "table.csv").write_text(f"{header}\n{good}\n{bad}\n")
    with pytest.raises(BadFileError, match="row 3"):
        shop.import_files(tmp_path / "table.csv")


def test_a_hidden_item_is_gone_from_every_path(own_shop):
    def shown():
        looks = [*own_shop.outfits(text=wish), *own_shop.chat().say(wish).outfits]
        lists = [own_shop.recommend(k=200), own_shop.recommend(user="stranger", k=200), own_shop.match([piece], k=200)]
        return [{pick.item_id for pick in picks} for picks in (*lists, *(look.items for look in looks))]

    wish = "an outfit for the office in autumn"
    hidden, piece, *_ = own_shop.outfits(text=wish)[0].item_ids
    assert all(hidden in items for items in shown()[:4])
    own_shop.update_items({"item_id": hidden, "hidden": True})
    assert len(after := shown()) > 6 and all(items and hidden not in items for items in after)


def test_a_shop_needs_no_file_that_it_was_trained_from_and_columns_go_by_name(shop, tmp_path):
    (events := tmp_path / "events.csv").write_text("item_id,user_id\n007,1\n7,1\n1,007\n7,007\n")
    shop.import_files(events)
    shop.train()
    (pick,) = shop.recommend(user="1")
    events.unlink()
    shop.close()
    moved = shop.folder.rename(tmp_path / "moved")
    program = "import sys, modiste; (p,) = modiste.Shop(sys.argv[1]).recommend(user='1'); print(p.item_id, p.score)"
    assert subprocess.check_output([sys.executable, "-c", program, moved], text=True).split() == ["1", str(pick.score)]


def test_a_model_grows_no_faster_than_its_catalog(tmp_path):
    def size(count):
        with Shop(tmp_path / str(count)) as shop:
            shop.update_items({"item_id": n, "title": ("Linen shirt", "Wool trousers")[n % 2]} for n in range(count))
            shop.record({"user_id": n // 4, "item_id": n, "position": n} for n in range(count))
            shop.train(epochs=1)
        return sum(path.stat().st_size for path in shop.folder.glob("models/1/*"))

    assert size(2000) < 2.1 * size(1000)


def test_distinct_requests_leave_nothing_behind(demo_shop):
    def blocks_after(numbers):
        for n in numbers:
            demo_shop.recommend(user=f"visitor-{n}", max_price=50 + n / 100, category=["Coats", f"kind {n}"], k=3)
        gc.collect()
        return sys.getallocatedblocks()

    settled = blocks_after(range(1000))
    assert blocks_after(range(1000, 2000)) - settled < 500  # under one for each request
