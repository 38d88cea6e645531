import itertools

import pytest

PRODUCTS = """\
Handle,Title,Vendor,Type,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant SKU,Variant Inventory Qty,Variant Price
shirt,Linen shirt,Acme,Shirts,Color,Red,Size,S,R-S,2,40
shirt,,,,,Red,,M,R-M,3,45
shirt,,,,,Blue,,S,B-S,1,40
coat,Wool coat,Acme,Coats,Color,Grey,Size,M,C-M,4,200
"""  # noqa: E501


@pytest.fixture
def save(tmp_path):
    numbers = itertools.count()

    def save(text):
        path = tmp_path / f"file-{next(numbers)}.csv"
        path.write_text(text, encoding="utf-8")
        return path

    return save


@pytest.fixture
def products(save):
    return save(PRODUCTS)


@pytest.fixture
def stocked(shop, products):
    shop.import_files(products)
    return shop


@pytest.fixture
def orders(save):
    """A Shopify export of (order, email, status, SKU, line name) rows."""

    def orders(*lines):
        header = "Name,Email,Financial Status,Created at,Lineitem quantity,Lineitem sku,Lineitem name,"
        rows = [
            f"#{order},{email},{status},2024-03-0{order} 10:00:00 +0200,1,{sku},{name},Zelda Quill,9 Yew Walk,555-0199"
            for order, email, status, sku, name in lines
        ]
        return save("\n".join([header + "Billing Name,Billing Street,Phone", *rows]))

    return orders


@pytest.fixture
def history():
    def history(shop, user):
        return [
            (event["item_id"], event["kind"]) for event in shop.export(user=user)["events"] if not event["cancelled"]
        ]

    return history
