import pytest

from modiste import ModisteError, Shop
from modiste.store.changes import Changes


def test_repeating_an_import_changes_nothing(stocked, products):
    report = stocked.import_files(products, replace=True)
    assert not report.changed
    assert (report.changes["items"], report.changes["stock"]) == (Changes(unchanged=3), Changes(unchanged=4))


def test_ids_stay_text(shop, save):
    shop.import_files(save("item_id,title\n007,Bond\n7,Seven\n"))
    assert [shop.item(name).title for name in ("007", "7")] == ["Bond", "Seven"]


def test_a_missing_column_is_left_and_an_empty_cell_clears(shop, save):
    shop.import_files(save("item_id,title,brand,fabric,fit\na,Tee,Acme,cotton,slim\n"))
    shop.import_files(save("item_id,brand,fit\na,,loose\n"))
    item = shop.item("a")
    assert (item.title, item.brand, item.attributes) == ("Tee", None, {"fabric": "cotton", "fit": "loose"})


def test_a_full_feed_hides_what_it_leaves_out_and_keeps_its_history(shop, save, history):
    both = save("item_id,title\na,Tee\nb,Cap\n")
    shop.import_files(both, save("user_id,item_id\nann,b\n"))
    assert shop.import_files(save("item_id,title\na,Tee\n"), replace=True).changes["items"].removed == 1
    shop.update_items({"item_id": "b", "stock": 3, "price": 5})
    assert shop.status().available == 1
    assert history(shop, "ann") == [("b", "purchase")]
    shop.import_files(both)
    assert shop.status().available == 2


def test_a_full_stock_feed_sells_out_the_sizes_it_leaves_out(stocked, save):
    stocked.import_files(save("sku,stock\nR-M,1\n"), replace=True)
    assert stocked.item("shirt--red").sizes == ("M",)
    assert stocked.status().available == 1


def test_a_dry_run_shows_the_change_and_makes_none(shop, products, save):
    assert shop.import_files(products, dry_run=True).changes["items"].added == 3
    assert not shop.folder.exists()
    shop.import_files(products)
    assert shop.import_files(save("item_id,title\nx,Cap\n"), dry_run=True, replace=True).changes["items"].removed == 3
    assert (shop.status().items, shop.status().available) == (3, 3)


def test_a_bad_row_in_the_last_file_undoes_the_first(stocked, save, tmp_path):
    files = save("item_id,title\nx,Cap\n"), save("user_id,item_id,kind\nann,x,view\nann,x,juggle\n")
    with pytest.raises(ModisteError, match=r"row 3.*juggle"):
        stocked.import_files(*files)
    assert (stocked.status().items, stocked.status().shoppers) == (3, 0)
    assert stocked.import_files(*files, skip_bad_rows=tmp_path / "bad.csv").bad_rows == 1
    assert (stocked.status().items, stocked.status().events) == (4, 1)


def test_a_wrong_path_makes_no_shop(shop, tmp_path):
    with pytest.raises(ModisteError, match="Check the path"):
        shop.import_files(tmp_path / "nothing.csv")
    assert not shop.folder.exists()


def test_a_cut_with_no_option_columns_updates_every_colour(stocked, save):
    stocked.import_files(save("Handle,Title,Variant SKU,Variant Price\nshirt,Summer shirt,R-S,30\nshirt,,B-S,35\n"))
    status = stocked.status()
    assert (status.items, status.skus, status.styles) == (3, 4, 2)
    red, blue = stocked.item("shirt--red"), stocked.item("shirt--blue")
    assert (red.title, red.price, blue.title, blue.price) == ("Summer shirt", 30, "Summer shirt", 35)


def test_a_product_that_is_down_to_one_colour_keeps_its_id(shop, save):
    header = "product_id,category,colour,size,stock\n"
    shop.import_files(save(header + "T1,Tee,Navy,S,1\nT1,Tee,Red,S,1\n"))
    shop.import_files(save(header + "T1,Tee,Navy,S,0\n"))
    assert (shop.status().items, shop.item("T1--navy").sizes, shop.item("T1--red").sizes) == (2, (), ("S",))


@pytest.mark.parametrize("name", [{"sku": "R-S"}, {"item_id": "shirt", "sku": "R-S"}, {"sku": "R-S", "brand": "B"}])
def test_an_update_may_name_a_sku(stocked, name):
    stocked.update_items(name | {"stock": 0})
    assert (stocked.status().items, stocked.status().skus) == (3, 4)
    assert (stocked.item("shirt--red").sizes, stocked.item("shirt--red").price) == (("M",), 45)


def test_a_handle_stands_for_all_its_colours(stocked):
    stocked.update_items({"item_id": "shirt", "hidden": True})
    assert (stocked.status().items, stocked.status().available) == (3, 1)


def test_a_new_id_may_equal_a_stored_handle_or_sku(stocked, save):
    stocked.import_files(save("item_id,handle,title\ncoat,new-coat,Raincoat\nR-S,cap,Cap\n"))
    assert (stocked.status().items, stocked.item("coat--grey").title) == (5, "Wool coat")


def test_an_unknown_sku_is_reported_and_makes_no_item(stocked):
    assert "NEW-1" in stocked.update_items({"sku": "NEW-1", "stock": 2}).notes[0]
    assert stocked.status().items == 3


@pytest.mark.parametrize("name", [{}, {"item_id": "coat--grey"}])
def test_an_older_update_never_overwrites_a_newer(stocked, name):
    stocked.update_items(name | {"sku": "C-M", "stock": 1, "price": 150, "updated_at": "2100-01-02"})
    report = stocked.update_items(name | {"sku": "C-M", "stock": 0, "price": 99, "updated_at": "2100-01-01"})
    assert "older" in report.notes[0]
    coat = stocked.item("coat")
    assert (coat.sizes, coat.price, coat.attributes) == (("M",), 150, {})


def test_an_older_file_of_items_never_overwrites_a_newer_price(shop, save):
    for price, day in ((10, 22), (7, 21)):
        shop.import_files(save(f"item_id,title,price,updated_at\na,Tee,{price},2024-01-{day}\n"))
    assert (shop.item("a").price, shop.item("a").attributes) == (10, {})


def test_one_sizes_price_is_not_the_others(shop, save):
    shop.import_files(save("item_id,title,price\na,Tee,50\n"), save("item_id,size,stock\na,S,1\na,M,1\n"))
    shop.update_items({"item_id": "a", "size": "S", "price": 10, "stock": 0})
    assert shop.item("a").price == 50


def test_an_items_price_stands_for_all_its_sizes(stocked):
    stocked.update_items({"sku": "C-M", "price": 120})
    stocked.update_items({"item_id": "coat--grey", "price": 200})
    assert stocked.item("coat").price == 200


@pytest.mark.parametrize(
    "call",
    [
        lambda shop, file: shop.import_files(file, colums={}),
        lambda shop, file: shop.import_files(file, columns=["item_id"]),
        lambda shop, file: shop.import_files(file, encoding=8),
        lambda shop, file: shop.import_files(file, skip_bad_rows=True),
        lambda shop, file: shop.import_files([file]),
        lambda shop, file: shop.import_files(),
        lambda shop, file: shop.record(None),
        lambda shop, file: shop.record({"user_id": "ann", "item_id": "a", "knid": "view"}),
        lambda shop, file: shop.update_items({"item_id": "a", "price": float("nan")}),
        lambda shop, file: shop.identify(visitor="", user="ann"),
        lambda shop, file: shop.erase(None),
        lambda shop, file: shop.fetch_photos(workers="many"),
    ],
)
def test_a_bad_argument_is_explained(stocked, products, call):
    with pytest.raises(ModisteError):
        call(stocked, products)


@pytest.mark.parametrize("step", [1, -1])
def test_an_inventory_export_does_not_sell_out_what_keeps_selling(shop, save, tmp_path, step):
    products = save(
        "Handle,Title,Option1 Name,Option1 Value,Variant SKU,Variant Inventory Policy\n"
        "tee,Tee,Size,S,T-S,continue\ntee,,,M,T-M,deny\n"
    )
    counts = save("Handle,Option1 Name,Option1 Value,SKU,Location,Available\ntee,Size,S,T-S,A,0\ntee,Size,M,T-M,A,0\n")
    for file in (products, counts)[::step]:
        shop.import_files(file)
    assert shop.item("tee").sizes == ("S",)
    shop.export(tmp_path / "export")
    with Shop(tmp_path / "copy") as copy:
        copy.import_files(tmp_path / "export")
        assert not copy.import_files(counts).changed
    shop.update_items({"sku": "T-S", "stock": 0})
    assert shop.item("tee").sizes == ()


@pytest.mark.parametrize(
    "feed",
    [
        "item_id,title,sku,stock,price\n1,Tee,A,2,3\n2,Cap,B,many,3\n",
        "Handle,Title,Variant SKU,Variant Inventory Qty,Variant Price\n1,Tee,A,2,3\n2,Cap,B,2,free\n",
        "sku,stock\nA,2\nB,many\n",
        '{"item_id": "1", "title": "Tee"}\n{"item_id": "2", "title": "Cap\n',
    ],
    ids=["table", "Shopify", "stock", "broken JSON"],
)
def test_a_skipped_row_of_a_full_feed_stays_on_sale(shop, save, tmp_path, feed):
    shop.import_files(save("item_id,brand,sku,stock\n1,X,A,1\n2,X,B,1\n3,X,C,1\n"))
    assert shop.import_files(save(feed), replace=True, skip_bad_rows=tmp_path / "bad.csv").bad_rows == 1
    stock = shop._live.state().stock
    assert sorted(stock.catalog.ids[item] for item in stock.available.nonzero()[0]) == ["1", "2"]


def test_a_products_other_rows_outlive_a_bad_first_one(stocked, products, save, tmp_path):
    feed = save(products.read_text().replace("R-S,2,40", "R-S,2,free").replace("B-S,1,", "B-S,7,"))
    report = stocked.import_files(feed, replace=True, skip_bad_rows=tmp_path / "bad.csv")
    assert (report.changes["stock"].changed, report.changes["stock"].removed, stocked.status().items) == (1, 0, 3)
    assert (stocked.item("R-S").title, stocked.item("R-S").sizes) == ("Linen shirt", ("S", "M"))
