"""Anyone's table, however it was saved."""

import gzip
import io
import json
import zipfile
from datetime import UTC, datetime

import numpy as np
import polars as pl
import pytest
import xlsxwriter

from modiste.errors import BadFileError, BadValueError
from modiste.formats import ReadOptions, delimited, read_files

CLEAN = "item_id,title,price\n007,Linen shirt,49.5\n7,Wool coat,1250\n"
ROWS = [("007", "Linen shirt", 49.5), ("7", "Wool coat", 1250.0)]
RECORDS = [dict(zip(("item_id", "title", "price"), row, strict=True)) for row in ROWS]


def zipped(name, text):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, text)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r").rstrip(),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",\n") + ",,,\n\n",
        CLEAN + CLEAN,
        CLEAN + "Total,,1299.5\n",
        CLEAN.replace(" ", "\u00a0") + "Printed on Monday\n",
        "```json\n" + json.dumps(RECORDS) + "\n```\n",
        "Stock\n\n# Exported: today\n" + CLEAN,
        "sep=;\nProduct ID;Product Name;PRICE\n007;Linen shirt;49,5\n7;Wool coat;1.250\n",
        'price, title, productId\n"49.50", "Linen shirt", 007\n"1,250", Wool coat, 7\n',
        json.dumps(RECORDS, indent=1),
        json.dumps({"products": RECORDS, "count": 2}),
        "\n".join(map(json.dumps, RECORDS)),
        gzip.compress(CLEAN.encode(), mtime=0),
        pytest.param(zipped("export/items.csv", CLEAN), id="zip"),
    ],
)
def test_every_spelling_gives_the_same_items(read, content):
    assert read(content)["items"].rows() == ROWS


def test_a_quote_inside_a_cell_is_text(read):
    items = read('id,title\n1,3" heel\n2,"A ""long""\ncoat"\n3,Scarf\n')["items"]
    assert items["title"].to_list() == ['3" heel', 'A "long"\ncoat', "Scarf"]
    assert read('id\ttitle\n1\t"Best" shirt\n')["items"]["title"].to_list() == ['"Best" shirt']


def test_rows_keep_their_content_and_numbers_across_blocks(read, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK", 50)
    lines = [f'u{n},"a\n{n}",1' if n % 7 == 0 else f"u{n},a{n},1" for n in range(60)]
    text = "user,item,qty\n" + "\n".join(lines) + "\n"
    assert read(text)["events"]["user_id"].to_list() == [f"u{n}" for n in range(60)]
    with pytest.raises(BadFileError, match="row 63: qty 'many'"):
        read(text + "\nu,a,many\n")


def test_unknown_item_columns_are_attributes(read):
    items = read("id,Gender,Sleeve Length,style,Type,category\n1,women,long|raglan,boho,woven,Tops\n")["items"]
    assert items.to_dicts() == [
        {"item_id": "1", "category": "Tops", "audience": "women"}
        | {"sleeve_length": "long|raglan", "style": "boho", "type": "woven"}
    ]


def test_variants_fold_into_colourways(read):
    found = read(
        "style_id,sku,title,colour,size,qty,price\n"
        "T,T1,Tee,Navy,S,2,20\nT,T3,Tee,Off White,S,,22\nT,T2,Tee,Navy,M,sold out,18\n"
    )
    assert found["items"].select("item_id", "price").rows() == [("T--navy", 18), ("T--off-white", 22)]
    assert found["stock"].select("item_id", "sku", "stock").rows() == [
        ("T--navy", "T1", 2),
        ("T--off-white", "T3", None),
        ("T--navy", "T2", 0),
    ]


@pytest.mark.parametrize(
    ("content", "columns", "rows"),
    [
        ("SKU,Qty\nA,3\nA,1\n", ("sku", "stock"), [("A", 1)]),
        ("sku,warehouse,stock\nA,north,3\nA,south,4\nA,east,-1\n", ("sku", "stock"), [("A", 7)]),
        ("item_id,S,M\nA,3,\n", ("size", "stock"), [("S", 3), ("M", 0)]),
        ('item_id,sizes\nA,"S, M"\nB,"8,5|9"\n', ("size",), [("S",), ("M",), ("8,5",), ("9",)]),
        ("sku,in stock\nA,1\nB,0\n", ("sku", "stock"), [("A", None), ("B", 0)]),
    ],
)
def test_stock_layouts(read, content, columns, rows):
    found = read(content)
    assert list(found) == ["stock"]
    assert found["stock"].select(columns).rows() == rows


def test_a_sales_ledger(read):
    events = read(
        "Order ID,Email,SKU,Order Date,Order Time,Qty,Status\n"
        "1,a@example.com,A,31/01/2024,2:30 PM,2,Completed\n2,,B,01/02/2024,,-1,\n3,,C,02/02/2024,09:00,1,Cancelled\n"
    )["events"]
    assert events.select("user_id", "sku", "kind", "quantity", "cancelled").rows() == [
        ("a@example.com", "A", None, 2, None),
        (None, "B", "return", 1, None),
        (None, "C", None, 1, True),
    ]
    assert events["timestamp"][:2].to_list() == [
        datetime(2024, 1, 31, 14, 30, tzinfo=UTC),
        datetime(2024, 2, 1, tzinfo=UTC),
    ]


@pytest.mark.parametrize(
    "content",
    [
        "outfit_id,item_id\no,01\no,2\n",
        "look,items\no,01 2\n",
        'outfit,items\no,"[""01"", ""2""]"\n',
        "outfit_id,top,bottom,shoes\no,01,2,\n",
        '{"outfit_id": "o", "items": ["01", 2]}',
    ],
)
def test_outfit_layouts(read, content):
    assert read(content)["outfits"].rows() == [("o", "01"), ("o", "2")]


def test_vector_layouts(read, tmp_path):
    vector = np.arange(12, dtype="<f4") / 4
    np.savez(tmp_path / "v.npz", ids=["a"], vectors=vector[None])
    pl.DataFrame({"item_id": ["a"], "embedding": vector[None]}).write_parquet(tmp_path / "v.parquet")
    wide = pl.DataFrame({"item_id": "a"} | {f"dim_{n}": [vector[n]] for n in reversed(range(12))}).write_csv()
    for content in (
        tmp_path / "v.npz",
        tmp_path / "v.parquet",
        wide,
        json.dumps({"id": "a", "vector": vector.tolist()}),
    ):
        assert read(content)["vectors"].rows() == [("a", vector.tobytes())]


def test_parquet_numbers_become_text_ids(read, tmp_path):
    frame = pl.DataFrame({"user": [12.0], "item": [2**60 + 1], "date": [datetime(2024, 3, 1, 0, 30)]})
    frame.with_columns(pl.col("date").dt.replace_time_zone("Europe/Athens")).write_parquet(tmp_path / "e[1].parquet")
    assert read(tmp_path / "e[1].parquet")["events"].rows() == [
        ("12", str(2**60 + 1), datetime(2024, 2, 29, 22, 30, tzinfo=UTC))
    ]


def test_a_workbook_gives_each_sheet(read, notes, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "shop.xlsx", {"default_date_format": "dd/mm/yy"}) as book:
        book.add_worksheet("Notes").write("A1", "Ask the warehouse")
        for name, rows in {
            "Sales": [("customer", "Product ID", "date"), ("ann", 5000002355196, datetime(2024, 2, 3, 9, 30))],
            "Items": [("Spring catalog",), (), ("id", "title", "price"), ("007", "Tee", 1.234)],
        }.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows, 2):
                sheet.write_row(number, 1, row)
    found = read(tmp_path / "shop.xlsx")
    assert found["items"].rows() == [("007", "Tee", 1.234)]
    assert found["events"].rows() == [("ann", "5000002355196", datetime(2024, 2, 3, 9, 30, tzinfo=UTC))]
    assert "sheet Notes" in notes.remarks[0]
    with pytest.raises(BadFileError, match="sheet Items, row 6: title 'Tee' is not a number"):
        read(tmp_path / "shop.xlsx", sheet="Items", columns={"price": "title"})


def test_parts_come_in_the_order_of_the_schemas(save):
    files = [
        save("user,item\nu,a\n", "1.csv"),
        save("id,title,size,price\na,Tee,S,1\n", "2.csv"),
        save("outfit_id,item_id\no,a\n", "3.csv"),
        save("id,title\nb,Cap\n", "4.csv"),
    ]
    assert [(part.kind, part.source[-5]) for part in read_files(files)] == [
        ("items", "2"),
        ("items", "4"),
        ("stock", "2"),
        ("outfits", "3"),
        ("events", "1"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("a,b\n1,x\n", "no column that names an item"),
        ("customer_id,client_id,item_id\n1,2,3\n", "could each be the user_id"),
        ("sku,name,qty\nA,Tee,1\n", "--kind items or --kind stock"),
        ("who,item_id,date\nann,a,2024-01-01\n", "--map user_id=COLUMN"),
        ("customer_id,age\n1,30\n", "list of customers"),
        ("id,price,Price\n1,2,3\n", "two columns named 'price'"),
        ("id,title\n1,Tee\n,Cap\n", "row 3: has no id"),
        ("id,title\n1,Tee\n1,Cap\n", "row 3: item_id '1' is on an earlier row"),
        ("id,title\n1,Tee, white\n", "row 2: has 3 cells under 2 columns"),
        ('id,title\n1,"Tee\n2,Cap\n', "row 2: has a quote that is not closed"),
        ("id,title\n5.00000E+12,Tee\n", "a spreadsheet has rounded"),
        ("id,slot\n1,hat stand\n", "row 2: slot 'hat stand'"),
        ("user,item,kind\nu,a,stare\n", "row 2: kind 'stare' is not one of view"),
        ('{"id": "a", "title": "Tee"}\n{"id": \n', "row 2: is not valid JSON"),
        ('{"id": "a", "vector": [1, 2]}\n{"id": "b", "vector": [1, 1e39]}\n', "row 2: needs a vector of 2 finite"),
        ("id,title\n1,Café\n".encode("cp1252"), "--encoding"),
        ("id,title\n1,Tee\n".encode("utf-16-le"), "--encoding"),
    ],
)
def test_a_bad_file_is_explained(read, content, message):
    with pytest.raises(BadFileError, match=message):
        read(content)


def test_options_settle_doubts(read):
    assert read("id,title\n1,Café\n".encode("cp1252"), encoding="cp1252")["items"]["title"][0] == "Café"
    assert read("Kunde;Nr.\nann;1\n", columns={"user_id": "Kunde", "item_id": "nr."})["events"].rows() == [("ann", "1")]
    assert read("a,ann\nb,bo\n", columns={"user_id": "2", "item_id": "1"})["events"].rows() == [
        ("ann", "a"),
        ("bo", "b"),
    ]
    assert read("user,item,type\nu,a,Shirt\n", columns={"kind": ""})["events"].columns == ["user_id", "item_id"]
    assert read("sku,name,qty\nA,Tee,1\n", kind="stock")["stock"].rows() == [("A", 1)]
    for options in (
        {"columns": {"title": "Nome"}},
        {"columns": {"titel": "title"}},
        {"encoding": "hex"},
        {"dates": "us"},
    ):
        with pytest.raises(BadValueError):
            read(CLEAN, **options)


def test_bad_rows_can_be_set_aside(read, notes, tmp_path):
    target = tmp_path / "bad.csv"
    events = read("user,item,qty\nu,a,1\nu,,1\nu,b,=1+1\nu,c,1,1\nu,d,2\n", skip_bad_rows=target)["events"]
    assert events["item_id"].to_list() == ["a", "d"]
    assert notes.bad_rows == 3
    assert sorted(pl.read_csv(target)["row"]) == [3, 4, 5]


def test_bad_rows_never_overwrite_another_file(save):
    path = save(CLEAN)
    with pytest.raises(BadFileError, match="Name a new file"):
        list(read_files([path], ReadOptions(skip_bad_rows=path)))
    assert path.read_text() == CLEAN


def test_guests_are_not_one_shopper(read):
    events = read("order_id,customer,item\n1,NULL,a\n2,guest,b\n3,NA,c\n")["events"]
    assert events["user_id"].to_list() == [None, None, "NA"]


def test_a_status_hides_drafts(read):
    items = read("id,title,status\n1,Tee,Active\n2,Cap,Draft\n3,Belt,New in\n")["items"]
    assert items["hidden"].to_list() == [False, True, False]


def test_impossible_values_in_parquet_name_their_row(read, tmp_path):
    for column in (pl.Series("price", [1.0, float("nan")]), pl.Series("added", [1, 2**31 - 1]).cast(pl.Date)):
        pl.DataFrame({"id": ["a", "b"], "title": "Tee"}).with_columns(column).write_parquet(tmp_path / "i.parquet")
        with pytest.raises(BadFileError, match=f"row 2: {column.name}"):
            read(tmp_path / "i.parquet")
