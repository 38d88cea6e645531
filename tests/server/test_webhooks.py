import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from modiste.server import ServerOptions
from modiste.server.limits import MAX_BATCH_BODY_BYTES
from tests.intake.shopify.story import ANN, COAT
from tests.server.serving import in_a_thread, problem
from tests.shopify import ROUTE, SECRET, MockShopify, Webhook


@pytest.fixture(scope="module")
def api(served):
    with in_a_thread(served, shopify_secret=f"the-one-before {SECRET}") as api:
        yield api


@pytest.fixture
def store(api):
    return MockShopify(api.address)


def test_a_piece_that_sells_out_leaves_the_next_answer(api, served, store):
    best = api.ids()[0]
    store.sell_out(served, best)
    assert best not in api.ids(k=200)


def test_a_renamed_piece_is_served_under_its_new_id_alone(api, served, store):
    best = api.ids()[0]
    store.sell_out(served, best)
    product = store.products[best]
    store.set_stock(product["variants"][0]["sku"], 3)
    store.edit(product, handle="renamed")
    store.deliver()
    ids = api.ids(k=200, among=[best, "renamed"])
    assert ids == ["renamed"] and api.ask("outfits", items=ids)


def test_only_the_signed_bytes_are_taken(api, store):
    store.add_product("forged", *COAT[1:])
    webhook = store.take()[-1]
    signature = {
        "X-Shopify-Hmac-Sha256": replace(webhook, payload={"id": 1})
        .post(api.address)
        .request.headers["X-Shopify-Hmac-Sha256"]
    }
    for response in (
        webhook.post(api.address, "another secret"),
        webhook.post(api.address, ""),
        webhook.post(api.address, **signature),
        api.post(ROUTE, content=webhook.body, headers={"X-Shopify-Topic": webhook.topic}),  # a key is no signature
        api.post(ROUTE, content=b"{", headers={"X-Shopify-Hmac-Sha256": "é".encode()}),
    ):
        assert problem(response)[:2] == (401, "bad-signature")
    assert api.post("/v1/similar", json={"item": "forged"}).status_code == 404
    assert webhook.post(api.address, "the-one-before").json() == {"used": True}
    assert api.ids("similar", item="forged")


def test_with_no_secret_nothing_is_taken(served, store):
    store.emit("products/delete", {"id": 1})
    with in_a_thread(served) as api:
        assert problem(store.outbox[0].post(api.address, ""))[:2] == (404, "no-secret")


def test_the_secret_comes_from_the_environment_and_is_not_shown(monkeypatch):
    monkeypatch.setenv("MODISTE_SHOPIFY_SECRET", SECRET)
    options = ServerOptions.resolved()
    assert options.shopify_secret.get_secret_value() == SECRET and SECRET not in repr(options)


def test_samples_and_other_topics_are_acknowledged_and_change_nothing(api, served, store, caplog):
    store.add_product("sample", *COAT[1:])
    before, sample = served.status(), store.take()[-1]
    assert sample.post(api.address, **{"X-Shopify-Test": "true"}).json() == {"used": False}
    for topic in ("collections/update", "orders/edited", "shop/redact", "customers/data_request"):
        assert replace(sample, topic=topic).post(api.address).json() == {"used": False}
    assert served.status().items == before.items
    assert "uninstalled" in caplog.text and "modiste export SHOP --user" in caplog.text


@pytest.mark.parametrize(
    ("payload", "time", "expected"),
    [
        ([], "2025-01-01T00:00:00Z", (422, "bad-value", "body")),
        ({"id": "1; --"}, "2025-01-01T00:00:00Z", (422, "bad-value", "id")),
        ({"id": 1}, "yesterday", (422, "bad-value", "triggered_at")),
        ({"id": 1, "note": "x" * MAX_BATCH_BODY_BYTES}, "", (413, "too-large", "body")),
    ],
    ids=["list", "id", "time", "size"],
)
def test_a_bad_delivery_is_refused_with_its_cause(api, payload, time, expected):
    assert problem(Webhook("products/delete", payload, time).post(api.address)) == expected


def test_a_burst_is_not_held_to_the_rate_for_strangers(served, store, monkeypatch):
    monkeypatch.setattr("modiste.server.access.STRANGERS_REQUESTS_A_SECOND", 0.001)
    store.emit("products/delete", {"id": 1})
    with in_a_thread(served, shopify_secret=SECRET) as api, ThreadPoolExecutor(4) as pool:
        webhook = store.outbox[0]
        assert [webhook.post(api.address, "wrong").status_code for _ in range(2)] == [401, 429]
        assert {response.status_code for response in pool.map(webhook.post, [api.address] * 8)} == {200}


def test_nothing_personal_is_stored_or_logged(shop, caplog):
    caplog.set_level(logging.DEBUG, "modiste")
    shop.configure(seed=0)  # which makes the shop
    with in_a_thread(shop, shopify_secret=SECRET) as api:
        store = MockShopify(api.address)
        store.add_product(*COAT)
        ann = store.add_customer(ANN)
        store.refund(store.place_order(ann, {"C-M": 1}), {"C-M": 1}, note="Zelda rang")
        store.place_order(None, {"C-M": 1}, email=ANN)
        store.emit("customers/data_request", {"customer": ann})
        store.deliver()
        assert api.read("history", user=str(ann["id"]))["total"] == 3
        shop.export(shop.folder / "export")
        stored = b"".join(path.read_bytes() for path in shop.folder.rglob("*") if path.is_file())
    logged = str([vars(record) for record in caplog.records if record.name.startswith("modiste")]).encode()
    assert not [
        word for word in (b"example.com", b"zelda", b"yew walk", b"555-0199") if word in (stored + logged).lower()
    ]
    assert ROUTE.encode() in logged and str(ann["id"]).encode() not in logged
