import pytest

from modiste import Shop
from modiste.intake import events as intake
from modiste.store import events as store
from modiste.store.changes import Changes
from modiste.store.database import Database
from modiste.store.keyed import read_outfits
from modiste.store.shoppers import read_shoppers

ANN = "ann@example.com"
SHIRT, COAT = (1, ANN, "paid", "R-S", "Linen shirt - Red / S"), (2, ANN, "paid", "C-M", "Wool coat - Grey / M")


def log_of(shop):
    with Database(shop.folder).reading() as connection:
        return store.read_log(connection, read_shoppers(connection))


def bytes_of(shop):
    return b"".join(path.read_bytes() for path in shop.folder.rglob("*") if path.is_file()).lower()


def test_overlapping_exports_count_once(stocked, orders):
    stocked.import_files(orders(SHIRT))
    assert stocked.import_files(orders(COAT, SHIRT)).changes["events"] == Changes(added=1, unchanged=1)


def test_equal_rows_are_two_purchases_once(shop, save):
    sales = save("user_id,item_id,date\nann,a,2024-01-01\nann,a,2024-01-01\n")
    assert [shop.import_files(sales).changes["events"].added for _ in range(2)] == [2, 0]


def test_the_size_of_a_batch_does_not_matter(shop, save, monkeypatch):
    sales = save("user_id,item_id,order_id\n" + "".join(f"{n // 9 % 31 or ''},i{n % 2},1\n" for n in range(450)))
    with monkeypatch.context() as patch:
        patch.setattr("modiste.formats.reading.PART_ROWS", 50)
        patch.setattr(intake, "ROWS_AT_ONCE", 100)
        patch.setattr(store, "BYTES_SORTED_AT_ONCE", 3_000)
        assert shop.import_files(sales).changes["events"] == Changes(added=450)
    assert shop.import_files(sales).changes["events"] == Changes(unchanged=450)


def test_a_long_file_with_quantities_and_no_status(shop, save):
    sales = save("user_id,item_id,quantity\n" + "".join(f"u{n % 50},i{n % 9},2\n" for n in range(40_000)))
    assert shop.import_files(sales).changes["events"].added == 40_000


def test_a_cancelled_order_stays_cancelled_under_an_older_export(stocked, orders, history):
    earlier, later = orders(SHIRT, COAT), orders((1, ANN, "voided", *SHIRT[3:]), COAT)
    stocked.import_files(earlier)
    assert stocked.import_files(later).changes["events"].removed == 1
    assert not stocked.import_files(later, earlier).changed
    assert history(stocked, ANN) == [("coat--grey", "purchase")]
    assert len(log_of(stocked)[0]) == stocked.status().events == 1


@pytest.mark.parametrize(("status", "returns"), [("refunded", 1), ("partially_refunded", 0)])
def test_only_a_full_refund_is_a_return(stocked, orders, history, status, returns):
    stocked.import_files(orders(SHIRT))
    stocked.import_files(orders((1, ANN, status, *SHIRT[3:])))
    assert history(stocked, ANN) == [("shirt--red", "purchase")] + [("shirt--red", "return")] * returns


@pytest.mark.parametrize("column", ["line_id", "order_id"])
@pytest.mark.parametrize(
    ("first", "then", "kinds"),
    [("paid", "cancelled", []), ("paid", "refunded", ["purchase", "return"]), ("failed", "paid", ["purchase"])],
)
def test_a_ledger_may_change_a_lines_status(shop, save, history, column, first, then, kinds):
    for status in (first, then):
        shop.import_files(save(f"{column},user_id,item_id,status\n1,ann,a,{status}\n2,bo,a,paid\n"))
    assert sorted(kind for _, kind in history(shop, "ann")) == kinds


@pytest.mark.parametrize("products_first", [True, False])
def test_lines_find_their_item_by_sku_then_name(shop, products, orders, history, products_first):
    lines = orders(
        (1, ANN, "paid", "C-M", "A name it once had"),
        (2, ANN, "paid", "", "Linen shirt - Blue / S"),
        (3, ANN, "paid", "OLD-9", "LINEN SHIRT - Red / M"),
        (4, ANN, "paid", "", "Gift wrap"),
    )
    for file in (products, lines) if products_first else (lines, products):
        shop.import_files(file)
    assert [item for item, _ in history(shop, ANN)] == ["coat--grey", "shirt--blue", "shirt--red", "Gift wrap"]
    assert (shop.item("C-M").item_id, shop.status().unknown_items) == ("coat--grey", 1)
    report = shop.import_files(lines)
    assert (report.changed, report.unknown_item_events) == (False, 1)


@pytest.mark.parametrize("products_first", [True, False])
def test_a_shared_sku_is_settled_by_name(shop, save, orders, history, products_first):
    catalog = save("item_id,title,sku,price\na,Tee,X,1\nb,Cap,X,1\n")
    lines = orders((1, ANN, "paid", "X", "Cap"), (2, ANN, "paid", "X", "Tee"))
    for file in (catalog, lines) if products_first else (lines, catalog):
        shop.import_files(file)
    assert [item for item, _ in history(shop, ANN)] == ["b", "a"]


def test_a_renamed_products_sku_means_the_one_in_the_feed(stocked, save, products, history):
    stocked.import_files(save(products.read_text().replace("coat,Wool", "overcoat,Wool")), replace=True)
    stocked.record({"user_id": "bo", "sku": "C-M"})
    assert history(stocked, "bo") == [("overcoat--grey", "purchase")]


@pytest.mark.parametrize("products_first", [True, False])
def test_outfits_may_name_handles_and_skus(shop, products, save, products_first):
    looks = save("outfit_id,item_id\n1,coat\n1,B-S\n")
    for file in (products, looks) if products_first else (looks, products):
        shop.import_files(file)
    with Database(shop.folder).reading() as connection:
        (pieces,) = read_outfits(connection, rejected=False)
    assert {shop._live.state().catalog.ids[piece] for piece in pieces} == {"coat--grey", "shirt--blue"}
    assert not shop.import_files(looks).changed


def test_each_order_with_no_email_is_a_basket_of_its_own(stocked, orders):
    stocked.import_files(orders((1, "", *SHIRT[2:]), (1, "", *COAT[2:]), (2, "", *COAT[2:]), (3, *COAT[1:])))
    log, shoppers = log_of(stocked)
    assert (sorted(log.shoppers), shoppers, stocked.status().shoppers) == ([0, 1, 1, 2], 3, 1)


def test_an_offset_is_honoured_and_no_zone_is_utc(shop):
    shop.record([{"user_id": "a", "item_id": "x", "timestamp": t} for t in ("2024-03-01T00:30+02:00", "2024-03-01")])
    midnight = 1_709_251_200_000_000
    assert sorted(log_of(shop)[0].times) == [midnight - 5_400_000_000, midnight]


def test_shoppers_go_by_id_and_not_by_row(shop, save, history):
    shop.import_files(save("user_id,item_id\n2,two\n0,zero\n1,one\n00,other\n"))
    assert history(shop, "0") == [("zero", "purchase")]


def test_a_recorded_event_counts_once_by_its_id(shop):
    event = {"user_id": "ann", "item_id": "a", "kind": "view", "event_id": "e1"}
    assert [shop.record(event).changes["events"].added for _ in range(2)] == [1, 0]


def test_nothing_personal_is_stored(stocked, orders, history):
    stocked.import_files(orders(SHIRT))
    stocked.record({"user_id": "Zelda Quill <Ann@Example.com>", "item_id": "coat"})
    stocked.identify(visitor="v1", user=ANN)
    assert len(history(stocked, " ANN@example.com")) == 2
    stocked.export(stocked.folder / "export")
    assert not [word for word in (b"example.com", b"zelda", b"yew walk", b"555-0199") if word in bytes_of(stocked)]


def test_a_visitor_joins_a_shopper_and_two_shoppers_never_join_through_one(shop, history):
    shop.record([{"user_id": user, "item_id": f"{user}'s"} for user in ("v", "ann", "bo")])
    shop.identify(visitor="v", user="ann")
    assert len(history(shop, "ann")) == len(history(shop, "v")) == 2
    shop.identify(visitor="v", user="bo")
    assert history(shop, "ann") == [("ann's", "purchase")]


def test_an_erased_shopper_leaves_no_bytes_and_stays_erased(shop, save, history):
    sales = save("user_id,item_id,date\nzelda-7,a,2024-01-01\nvisit-9,a,\nbo,a,2024-01-01\n")
    shop.import_files(sales)
    shop.identify(visitor="visit-9", user="zelda-7")
    assert shop.erase("zelda-7") == 2
    assert "left out: 2" in shop.import_files(sales).notes[-1]
    assert b"zelda-7" not in bytes_of(shop) and b"visit-9" not in bytes_of(shop)
    assert (shop.status().events, shop.status().shoppers) == (1, 1)
    shop.record({"user_id": "zelda-7", "item_id": "b"})
    assert history(shop, "zelda-7") == [("b", "purchase")]


def test_erasing_covers_times_that_lie_ahead(shop, save):
    sales = save("user_id,item_id,date\nann,a,2100-01-01\n")
    shop.import_files(sales)
    shop.erase("ann")
    assert not Shop(shop.folder).import_files(sales).changed


@pytest.mark.parametrize(
    ("text", "disliked"),
    [
        ("user_id,item_id,rating\nann,a,2\nann,b,3\nann,c,\n", ["a"]),
        ("review_id,event_id,customer,product,stars\n1,1,ann,a,1\n2,2,ann,b,5\n3,3,ann,c,4.5\n", ["a"]),
        ("user_id,item_id,rating\nann,a,1\nann,b,1\nann,c,1\n", []),  # marks, and no stars
        ("ann a 1\nann b 5\nann c 2\n", []),  # research sets count every review
        ("user_id,parent_asin,rating\nann,a,1\nann,b,5\nann,c,2\n", []),
        ("user_id:token\titem_id:token\trating:float\nann\ta\t1\nann\tb\t5\nann\tc\t2\n", []),
    ],
)
def test_a_low_rating_in_a_shops_own_file_is_a_dislike(shop, save, history, text, disliked):
    shop.import_files(save(text))
    expected = [(item, "purchase") for item in "abc"] + [(item, "dislike") for item in disliked]
    assert sorted(history(shop, "ann")) == sorted(expected)


def test_an_order_stays_cancelled_when_its_first_line_is_skipped(stocked, save, tmp_path):
    export = save(
        "Name,Email,Financial Status,Created at,Lineitem quantity,Lineitem name\n"
        f"#1,{ANN},voided,2024-03-01,some,Wool coat\n#1,{ANN},,2024-03-01,1,Wool coat\n"
    )
    assert stocked.import_files(export, skip_bad_rows=tmp_path / "bad.csv").bad_rows == 1
    assert stocked.status().events == 0
