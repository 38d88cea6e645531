"""The Liquid snippet, in a mock of a Shopify store that is made from the same export as the shop."""

import csv
import hmac
import itertools
from pathlib import Path

import pytest
from fastapi import FastAPI, HTTPException, Request
from fastapi.responses import HTMLResponse
from liquid import Environment
from playwright.sync_api import expect

from modiste import Shop
from tests.server.serving import eventually
from tests.storefront.shopping import LOOK, PRODUCTS, choose_sizes, pieces, reach

SNIPPET = Path(__file__).parents[2] / "examples/shopify/modiste.liquid"
THEME = """<!doctype html><title>Store</title>
<script>
  const allowed = () => true;
  window.Shopify = { routes: { root: "/fr/" }, loadFeatures(_, loaded) {
    Shopify.customerPrivacy = { analyticsProcessingAllowed: allowed, marketingAllowed: allowed };
    setTimeout(loaded);
  } };
</script>
SNIPPET
<modiste-complete-the-look item="{{ product.handle | escape }}"
  sku="{{ product.selected_or_first_available_variant.sku | escape }}"></modiste-complete-the-look>"""


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    if PRODUCTS:
        return Path(PRODUCTS)
    lines = ["Handle,Title,Type,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant SKU,Variant Price"]
    for kind, sizes in (("Shirt", "SM"), ("Trousers", "SM"), ("Sneakers", "78")):
        for size, colour in itertools.product(sizes, ("Navy", "Off White")):
            lines.append(f"{kind.lower()},Cotton {kind},{kind},Size,{size},Color,{colour},{kind}{colour}{size},40")
    (path := tmp_path_factory.mktemp("export") / "products.csv").write_text("\n".join(lines))
    return path


@pytest.fixture(scope="module")
def demo_shop(tmp_path_factory, export):
    with Shop(tmp_path_factory.mktemp("exported")) as shop:
        shop.import_files(export)
        shop.train()
        yield shop


@pytest.fixture(scope="module")
def variants(export):
    """As Shopify's Ajax API gives them."""
    with export.open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["Option1 Value"]]
    return [
        {
            "id": 10**13 + number,
            "handle": row["Handle"],
            "sku": row["Variant SKU"].lstrip("'"),
            "options": [value for n in "123" if (value := row.get(f"Option{n} Value"))],
            "available": not row.get("Variant Inventory Tracker")
            or row["Variant Inventory Policy"] == "continue"
            or int(row["Variant Inventory Qty"]) > 0,
        }
        for number, row in enumerate(rows)
    ]


@pytest.fixture(scope="module")
def store(sites, variants):
    """Its address, and the variants in its cart."""
    cart, by_id = [], {variant["id"]: variant for variant in variants}

    def mock(key):
        app, liquid = FastAPI(), Environment()
        liquid.add_filter(
            "hmac_sha256", lambda text, secret: hmac.digest(secret.encode(), text.encode(), "sha256").hex()
        )
        snippet = SNIPPET.read_text().replace("https://stylist.example", sites.server)
        snippet = snippet.replace("YOUR_PUBLISHABLE_KEY", key.key).replace("YOUR_SIGNING_SECRET", key.signing_secret)
        theme = liquid.from_string(THEME.replace("SNIPPET", snippet))

        @app.get("/products/{handle}.js")
        def product_json(handle: str):
            return {"variants": [variant for variant in variants if variant["handle"] == handle]}

        @app.get("/fr/products/{handle}", response_class=HTMLResponse)
        def product(handle: str, variant: int):
            page = theme.render(
                product={"handle": handle, "selected_or_first_available_variant": by_id[variant]},
                customer={"id": 7, "email": "zoë+1@example.com"},
                routes={"root_url": "/fr"},
                shop={"currency": "USD"},
            )
            assert key.signing_secret not in page
            return page

        @app.post("/fr/cart/add.js")
        async def add(request: Request):
            lines = [by_id[line["id"]] for line in (await request.json())["items"]]
            if not all(line["available"] for line in lines):
                raise HTTPException(422)
            cart.extend(lines)
            return {"items": lines}

        return app

    with sites.serving(mock) as address:
        yield address, cart


@pytest.fixture
def look(page, sites, store, variants):
    """The first look on the page of a top's last variant, with that top."""
    handle = sites.shop.recommend(slot="top")[0].item.handle
    variant = [variant for variant in variants if variant["handle"] == handle and variant["available"]][-1]
    page.goto(f"{store[0]}/fr/products/{handle}?variant={variant['id']}")
    return reach(page, LOOK).locator("modiste-look").first, sites.shop.item(variant["sku"]).item_id


def test_the_snippet_names_the_customer_and_fills_shopifys_cart(page, sites, store, look):
    (address, cart), (look, top) = store, look
    eventually(lambda: sites.shop.shoppers(search="zoë+1@example.com"))
    page.wait_for_load_state("networkidle")
    items = [sites.shop.item(name) for name in pieces(look)]
    assert top in pieces(look)
    expect(look.locator(".pieces a").first).to_have_attribute("href", f"/fr/products/{items[0].handle}")
    expect(look.locator(".total")).to_contain_text("US$")
    sizes = choose_sizes(look)
    look.get_by_role("button", name="Add the look").click()
    expect(page).to_have_url(f"{address}/fr/cart")
    for item, size, line in zip(items, sizes, cart, strict=True):
        wanted = {item.colour, size} - {None}
        assert line["handle"] == item.handle and wanted <= set(line["options"])
    history = sites.shop.export
    eventually(
        lambda: sum(event["kind"] == "cart" for event in history(user="zoë+1@example.com")["events"]) == len(cart)
    )


def test_a_size_that_shopify_has_sold_adds_nothing(page, store, look, variants, monkeypatch):
    (look, _), before = look, list(store[1])
    page.wait_for_load_state("networkidle")
    for variant in variants:
        monkeypatch.setitem(variant, "available", False)
    choose_sizes(look)
    look.get_by_role("button", name="Add the look").click()
    expect(look.get_by_role("status")).to_contain_text("could not be added")
    assert store[1] == before
