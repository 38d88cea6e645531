"""Research sets. The files here are invented, in each set's layout."""

import gzip
import json
from datetime import UTC, datetime

import numpy as np
import pytest

from modiste.errors import BadFileError
from modiste.formats import read_ranked_dialogues

EVENT = ("AUSER1", "0123456789", datetime(2013, 4, 13, tzinfo=UTC))


@pytest.mark.parametrize(
    "content",
    [
        "AUSER1,0123456789,5.0,1365811200\n",
        "0123456789,AUSER1,5.0,1365811200\n",
        '{"reviewerID": "AUSER1", "asin": "0123456789", "reviewerName": "x", "unixReviewTime": 1365811200}\n',
        '{"user_id": "AUSER1", "asin": "B1", "parent_asin": "0123456789", "rating": 1.0, "timestamp": 1365811200000}',
        "user_id,parent_asin,rating,timestamp\nAUSER1,0123456789,5.0,1365811200000\n",
        "% ratings\n\n AUSER1 0123456789 4 1365811200\n",
        'item user paid time stars words\n0123456789 AUSER1 9.5 1365811200 4.0 a "fine coat, to be sure\n',
        "{'user': 'AUSER1', 'item': '0123456789', 'time': 1365811200, 'stars': 4.0, 'review': \"it's\"}\n",
        "user_id:token\titem_id:token\trating:float\ttimestamp:float\nAUSER1\t0123456789\t3\t1365811200.0\n",
        "t_dat,customer_id,article_id,price,sales_channel_id\n2013-04-13,AUSER1,0123456789,0.015,1\n",
    ],
)
def test_events(read, content):
    assert read(content)["events"].rows() == [EVENT]
    assert read(gzip.compress(content.encode()))["events"].rows() == [EVENT]


@pytest.mark.parametrize(
    "content",
    [
        "{'asin': 'B1', 'title': 'Tee &amp; cap', 'price': 1250.0, 'imUrl': 'u', 'categories': [['Men', 'Tops']]}",
        '{"asin": "B1", "title": "Tee &amp; cap", "price": "$1,250.00 - $1,300.00", "imageURL": ["u"], '
        '"category": ["Men", "Tops", "Imported"], "feature": ["Imported"]}',
        '{"parent_asin": "B1", "main_category": "F", "title": "Tee & cap", "price": 1250, '
        '"images": [{"thumb": "t", "large": "u"}], "categories": ["Men", "Tops"]}',
    ],
)
def test_amazon_metadata(read, content):
    items = read(f"{content}\n{content}\n")["items"]
    assert items.select("item_id", "title", "price", "image", "category", "tags").rows() == [
        ("B1", "Tee & cap", 1250, "u", "Tops", "Men|Tops")
    ]


def test_amazon_image_features(read):
    vectors = np.random.default_rng(0).random((3, 4096)).astype("<f4")
    rows = [(f"B00000000{n}", vector.tobytes()) for n, vector in enumerate(vectors)]
    content = b"".join(name.encode() + vector for name, vector in rows)
    assert read(content)["vectors"].rows() == rows
    with pytest.raises(BadFileError, match="row 3: ends inside a record"):
        read(content[:-1])


def test_hm_articles(read):
    items = read(
        "article_id,product_code,prod_name,product_type_no,product_type_name,colour_group_name\n"
        "0100000001,100000,Tee,255,T-shirt,Black\n"
    )["items"]
    assert items.rows() == [("0100000001", "0100000", "Tee", "T-shirt", "Black")]


def test_recbole_items(read):
    items = read('item_id:token\tfilm_title:token_seq\tclass:token_seq\n1\t"A long day\tDrama War\n')["items"]
    assert items.to_dicts() == [{"item_id": "1", "title": '"A long day', "class": "Drama|War"}]


def test_polyvore(read):
    metadata = {"5": {"url_name": "silk top", "title": "", "catgeories": ["A", "B"], "semantic_category": "tops"}}
    assert read(json.dumps(metadata))["items"].select("item_id", "title", "tags").rows() == [("5", "silk top", "A|B")]
    outfits = [{"set_id": "9", "items": [{"item_id": "5", "index": 1}, {"item_id": "6", "index": 2}]}]
    assert read(json.dumps(outfits))["outfits"].rows() == [("9", "5"), ("9", "6")]
    found = read(json.dumps({"9": {"upper": {"index": 2, "name": "top"}, "shoe": {"index": 1, "name": "mule"}}}))
    assert found["items"].select("item_id", "title", "slot").rows() == [("9_2", "top", None), ("9_1", "mule", "shoes")]
    assert found["outfits"]["item_id"].to_list() == ["9_2", "9_1"]


@pytest.mark.parametrize(
    "content",
    ["1 9_1 9_2\n0 9_1 8_2\n", '[{"question": ["9_1"], "answers": ["9_2"]}]', "; 0\nUS\thello\nR1\ta\n"],
)
def test_questions_are_not_imported(read, content):
    with pytest.raises(BadFileError, match="questions"):
        read(content)


def test_fascode_items(read):
    text = "OP-001 \tB \tOP \tF \t긴\v소매\nOP-001 \tB \tOP \tE \t단정한\nOP-001 \tB \tOP \tE \t밝은 \n"
    assert read(text.encode("cp949"))["items"].to_dicts() == [
        {"item_id": "OP-001", "category": "dress", "slot": "one-piece"}
        | {"features": "긴 소매", "materials": None, "colours": None, "moods": "단정한|밝은"}
    ]


def test_fascode_dialogues(read):
    first = "0\t<CO>\t안녕하세요\tINTRO\n1\t<AC>\tJK-001 SE-002\t\n2\t<US>\t좋아요\tUSER_SUCCESS;SUCCESS\n"
    second = "0 \t<US> \t치마 주세요\n"
    turns = read((first + second).encode("cp949"))["turns"]
    assert turns.drop("conversation_id").rows() == [
        (0, "stylist", "안녕하세요", [], ["INTRO"]),
        (1, "stylist", None, ["JK-001", "SE-002"], []),
        (2, "shopper", "좋아요", [], ["USER_SUCCESS", "SUCCESS"]),
        (0, "shopper", "치마 주세요", [], []),
    ]
    assert turns["conversation_id"].n_unique() == 2
    assert read(second.encode("cp949"))["turns"]["conversation_id"][0] == turns["conversation_id"][-1]


def test_fascode_evaluation_dialogues(save):
    text = "; 0\nUS\t치마 주세요 \nCO\t네\nR2\tb c\nR1\ta c \nR3\tc\n; end\n"
    (dialogue,) = read_ranked_dialogues(save(text.encode("cp949")))
    assert dialogue.turns == (("shopper", "치마 주세요"), ("stylist", "네"))
    assert dialogue.outfits == (("a", "c"), ("b", "c"), ("c",))
    with pytest.raises(BadFileError, match="row 1"):
        read_ranked_dialogues(save("id,title\n"))
