"""Shops' exports. The files here are invented, in each platform's layout."""

import pytest

from modiste.errors import BadFileError

OLD_HEADER = (
    "Handle,Title,Body (HTML),Vendor,Type,Tags,Published,Option1 Name,Option1 Value,Option2 Name,Option2 Value,"
    "Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Variant Price,Image Src,"
    "Gift Card,Variant Image,Status\n"
)
NEW_HEADER = (
    "URL handle,Title,Description,Vendor,Type,Tags,Published on online store,Option1 name,Option1 value,Option2 name,"
    "Option2 value,SKU,Inventory tracker,Inventory quantity,Continue selling when out of stock,Price,"
    "Product image URL,Gift card,Variant image URL,Status\n"
)
PRODUCTS = """\
tee,Tee,"<p>Soft &amp; <b>light</b>.</p>
<p>Also available in <a href=""/x"">Black</a></p><p>Cotton</p>",Acme,Tops,"a, b",true,Size,S,COLOR,Navy,'001,shopify,3,deny,20,t.jpg,false,,active
tee,,,,,,,,M,,Navy,'002,shopify,-1,deny,18,,,,
tee,,,,,,,,S,,Sea Green,003,shopify,0,continue,20,,,g.jpg,
tee,,,,,,,,,,,,,,,,back.jpg,,,
mule-red,Mule in Red,,Acme,Shoes,,true,Color,Red,Size,38,M1,,0,deny,90,,false,,active
mule-tan,Mule in Tan,,Acme,Shoes,,true,Color,Tan,Size,38,M2,shopify,1,deny,90,,false,,draft
card,Gift card,,Acme,,,true,Title,Default Title,,,,,0,deny,25,,true,,active
"""  # noqa: E501


@pytest.mark.parametrize("header", [OLD_HEADER, NEW_HEADER])
def test_shopify_products(read, header):
    found = read(header + PRODUCTS)
    items = found["items"]
    assert items.select("item_id", "price", "image", "hidden").rows() == [
        ("tee--navy", 18, "t.jpg", False),
        ("tee--sea-green", 20, "g.jpg", False),
        ("mule-red--red", 90, None, False),
        ("mule-tan--tan", 90, None, True),
        ("card", 25, None, True),
    ]
    assert items.select("description", "tags").row(1) == ("Soft & light. Cotton", "a|b")
    assert items["style_id"].rle_id().to_list() == [0, 0, 1, 1, 2]
    assert found["stock"].select("sku", "size", "stock").rows() == [
        ("001", "S", 3),
        ("002", "M", -1),
        ("003", "S", None),
        ("M1", "38", None),
        ("M2", "38", 1),
        (None, None, None),
    ]


def test_an_item_keeps_its_id_when_its_product_loses_a_colour(read):
    fewer = "".join(line for line in PRODUCTS.splitlines(keepends=True) if "Sea Green" not in line)
    assert read(OLD_HEADER + fewer)["items"]["item_id"][0] == "tee--navy"


def test_a_cut_of_the_export_changes_only_its_columns(read):
    found = read("Handle,Option1 Name,Option1 Value,Variant SKU,Variant Price\ntee,Color,Navy,001,15\n")
    assert found["items"].columns == ["item_id", "handle", "colour", "price"]
    assert "stock" not in found["stock"].columns
    found = read("Handle,Variant SKU,Variant Inventory Qty\ntee,'001,4\n")
    assert {kind: frame.rows() for kind, frame in found.items()} == {"stock": [("001", 4)]}


@pytest.mark.parametrize(
    "rest",
    [
        "North,South,East\ntee,Tee,Color,Navy,001,,,2,not stocked,3\n",
        "Location,Available,On hand\ntee,Tee,Color,Navy,001,,,North,2,9\ntee,Tee,Color,Navy,001,,,East,3,9\n",
    ],
)
def test_shopify_inventory_adds_up_locations(read, rest):
    stock = read("Handle,Title,Option1 Name,Option1 Value,SKU,HS Code,COO," + rest)["stock"]
    assert stock.select("item_id", "sku", "stock").rows() == [("tee--navy", "001", 5)]


ORDERS = """\
Name,Email,Financial Status,Created at,Lineitem quantity,Lineitem name,Lineitem sku,Cancelled at,Billing Name
#1,a@example.com,paid,2024-05-13 11:01:12 +0200,2,Tee - S / Navy,'001,,Private Name
#1,a@example.com,,2024-05-13 11:01:12 +0200,1,Tee - S / Navy,'001,,
#2,,partially_refunded,2024-05-14 11:00:00 +0200,1,Cap,,,
#3,a@example.com,paid,2024-05-15 11:00:00 +0200,1,Cap,,2024-05-16 09:00:00 +0200,
#3,a@example.com,,2024-05-15 11:00:00 +0200,1,Belt,,,
#4,b@example.com,refunded,2024-05-16 11:00:00 +0200,1,Belt,,,
"""


def test_shopify_orders(read):
    events = read(ORDERS)["events"]
    assert events.select("order_id", "user_id", "sku", "kind", "cancelled").rows() == [
        ("#1", "a@example.com", "001", "purchase", False),
        ("#1", "a@example.com", "001", "purchase", False),
        ("#2", None, None, "purchase", False),
        ("#3", "a@example.com", None, "purchase", True),
        ("#3", "a@example.com", None, "purchase", True),
        ("#4", "b@example.com", None, "purchase", False),
        ("#4", "b@example.com", None, "return", False),
    ]
    assert events["timestamp"][0].hour == 9
    assert events["event_id"].is_unique().all()
    assert "Private" not in events.write_csv()


def test_overlapping_order_exports_share_event_ids(read):
    lines = ORDERS.splitlines(keepends=True)
    later = read(lines[0] + "".join(lines[3:]))["events"]
    assert later["event_id"].to_list() == read(ORDERS)["events"]["event_id"][2:].to_list()


WOOCOMMERCE = """\
ID,Type,SKU,Name,Published,Visibility in catalog,In stock?,Stock,Backorders allowed?,Sale price,\
Date sale price ends,Regular price,Categories,Images,Parent,Attribute 1 name,Attribute 1 value(s),\
Attribute 2 name,Attribute 2 value(s)
11,variation,x1,"Tee - S, Red",1,visible,1,parent,0,15,,20,,,id:10,Size,S,Color,Red
10,variable,tee,Tee,1,visible,1,7,0,,,,"Men > Tops, Sale","a.jpg, b.jpg",,Color,"Red, Blue",Fabric,"Linen, Silk"
12,variation,x2,"Tee - Blue",1,visible,1,0,notify,15,2001-01-01,20,,c.jpg,tee,Size,,Color,Blue
13,variation,x3,"Tee - M, Blue",0,visible,1,5,0,,,22,,,tee,Size,M,Color,Blue
14,"simple, virtual",,Cap,'-1,visible,0,,0,,,9,Hats,,,Color,Tan,,
"""


def test_woocommerce(read):
    found = read(WOOCOMMERCE)
    items = found["items"].sort("item_id")
    assert items.select("item_id", "title", "category", "colour", "price", "image", "hidden", "fabric").rows() == [
        ("10--blue", "Tee", "Men > Tops", "Blue", 20, "c.jpg", False, "Linen|Silk"),
        ("10--red", "Tee", "Men > Tops", "Red", 15, "a.jpg", False, "Linen|Silk"),
        ("14", "Cap", "Hats", "Tan", 9, None, True, None),
    ]
    stock = found["stock"].sort("sku").select("sku", "size", "stock")
    assert stock.rows() == [(None, None, 0), ("x1", "S", 7), ("x2", None, None), ("x3", "M", 0)]
    with pytest.raises(BadFileError, match="row 2: parent 'id:99'"):
        read(WOOCOMMERCE.replace("id:10", "id:99"))


FEED = [
    ("1", "J", "Jeans - Size 8", "Navy", "8", "1,200.00 USD", "out of stock", "kids"),
    ("2", "J", "Jeans - Size 10", "Navy", "10", "1,100.00 USD", "in_stock", "kids"),
    ("3", "", "Belt", "Tan", " ", "9 USD", "maybe", "adult"),
]
FEED_FIELDS = ("id", "item_group_id", "title", "color", "size", "price", "availability", "age_group")


def feed_xml(outer, entry, prefix):
    entries = (
        f"<{entry}><{prefix}shipping><{prefix}price>0 USD</{prefix}price></{prefix}shipping>"
        + "".join(
            f"<{prefix}{key}><![CDATA[{value}]]></{prefix}{key}>" for key, value in zip(FEED_FIELDS, row, strict=True)
        )
        + f"</{entry}>"
        for row in FEED
    )
    return f'<{outer} xmlns:g="http://base.google.com/ns/1.0"><title>Shop</title>{"".join(entries)}</{outer}>'


@pytest.mark.parametrize(
    "content",
    [
        feed_xml("rss", "item", "g:"),
        feed_xml("feed", "entry", "g:"),
        feed_xml("channel", "item", "").encode("utf-16"),
        "\n".join("\t".join(row) for row in [FEED_FIELDS, *FEED]),
    ],
    ids=["rss", "atom", "bare", "tsv"],
)
def test_merchant_feeds(read, notes, content):
    found = read(content)
    assert found["items"].select("item_id", "title", "price", "currency", "audience").rows() == [
        ("J--navy", "Jeans", 1100, "USD", "kids"),
        ("3", "Belt", 9, "USD", None),
    ]
    assert found["stock"].select("sku", "size", "stock").rows() == [("1", "8", 0), ("2", "10", None), ("3", None, None)]
    assert "'maybe' was not understood" in notes.remarks[0]
