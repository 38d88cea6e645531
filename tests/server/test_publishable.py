"""What a key that stands in a page can do, and each thing that it cannot."""

import hmac
import re
import secrets
import time
from types import SimpleNamespace

import pytest

from modiste import ModisteError, Shop
from modiste.errors import StoreError
from modiste.server import limits, rates
from tests.server.serving import Api, in_a_thread, problem

ORIGIN = "https://shop.example"
SHOPPER = "shopper-0001"


class Page(Api):
    """One browser at the shop's site."""

    def __init__(self, address, key, *, consents=True, token=None):
        super().__init__(address)
        self.params = {"key": key.key}
        self.headers.update({"Origin": ORIGIN, "Modiste-Visitor": secrets.token_hex(16)})
        self.headers.update({"Modiste-Consent": "yes" if consents else "no", "Modiste-Shopper": token or ""})

    def send_to(self, path, **body):
        return self.post(f"/v1/storefront/{path}", json=body)

    def do(self, path, **body):
        return self.ask(f"storefront/{path}", body)

    def for_you(self, **body):
        return self.ids("storefront/for-you", **body)

    def view(self, item, **fields):
        self.do("events", events=[{"item": item, "kind": "view"} | fields])


def token(key, shopper=SHOPPER, seconds=60):
    claim = f"{int(time.time()) + seconds}.{shopper}"
    return f"{hmac.digest(key.signing_secret.encode(), claim.encode(), 'sha256').hex()}.{claim}"


def own_list(shop, user=None):
    return [pick.item_id for pick in shop.recommend(user=user, k=8)]


@pytest.fixture(scope="module")
def key(served):
    return served.keys.create("publishable", origins=["HTTPS://Shop.Example:443/"])


@pytest.fixture(scope="module")
def api(served):
    with in_a_thread(served, visitor_rate_limit=1_000) as api:
        yield api


@pytest.fixture
def browser(api, key):
    opened = []
    yield lambda **options: opened.append(Page(api.address, key, **options)) or opened[-1]
    for page in opened:
        page.close()


def test_it_reaches_no_other_route_and_opens_no_session(served, key, monkeypatch):
    monkeypatch.setattr("modiste.server.access.STRANGERS_REQUESTS_A_SECOND", 1_000)
    with in_a_thread(served) as api, Page(api.address, key) as page:
        page.headers["Authorization"] = f"Bearer {key.key}"
        for path, operations in api.get("/openapi.json").json()["paths"].items():
            for method in (name for name, about in operations.items() if about.get("x-role") in ("ask", "admin")):
                response = page.request(method, re.sub(r"\{.*?\}", "x", path))
                assert response.status_code == 401 and "access-control-allow-origin" not in response.headers
        assert page.post("/v1/session", json={"key": key.key}, headers={"Origin": api.address}).status_code == 401
        page.params = {"key": api.headers["Authorization"].split()[1]}
        assert page.send_to("for-you").status_code == 401


@pytest.mark.parametrize("origin", ["http://shop.example", f"{ORIGIN}:8443", f"{ORIGIN}.other.example", "null", None])
def test_it_works_from_no_other_origin(browser, origin):
    page = browser()
    photo = page.do("for-you")["items"][0]["photo"]
    assert page.get(photo).is_success and page.get(f"{photo}/cut-out").is_success
    page.headers.update({"Origin": origin}) if origin else page.headers.pop("Origin")
    for response in (page.send_to("for-you"), page.get(photo), page.options("/v1/storefront/for-you")):
        assert problem(response)[:2] == (403, "other-origin")
        assert response.headers["vary"] == "Origin" and "access-control-allow-origin" not in response.headers


def test_a_listed_origin_can_read_preflights_answers_and_refusals(browser):
    page = browser()
    preflight = page.options("/v1/storefront/conversations/x/messages")
    assert preflight.status_code == 204 and "Modiste-Shopper" in preflight.headers["access-control-allow-headers"]
    for response in (preflight, page.send_to("for-you"), page.send_to("for-you", k=0)):
        assert (response.headers["access-control-allow-origin"], response.headers["vary"]) == (ORIGIN, "Origin")
        assert "access-control-allow-credentials" not in response.headers


@pytest.mark.parametrize("origins", [[], ["*"], ["https://*.shop.example"], [f"{ORIGIN}/products"], ["shop.example"]])
def test_a_key_lists_whole_origins(served, origins):
    with pytest.raises(ModisteError, match="origins"):
        served.keys.create("publishable", origins=origins)


def test_its_secret_is_shown_once_and_it_can_be_revoked(api, served):
    made = api.ask("keys", role="publishable", origins=[ORIGIN])
    assert made["signing_secret"] not in api.get("/v1/keys").text and api.read("keys")["keys"][-1]["origins"] == [
        ORIGIN
    ]
    with Page(api.address, SimpleNamespace(**made)) as page:
        assert page.for_you()
        api.delete(f"/v1/keys/{made['key_id']}")
        assert page.send_to("for-you").status_code == 401


def test_only_a_fresh_token_of_the_shops_names_a_shopper(browser, served, key):
    assert browser(token=token(key)).for_you() == own_list(served, SHOPPER) != own_list(served)
    assert browser(token=token(key), consents=False).for_you() == own_list(served)
    another_key = served.keys.create("publishable", origins=[ORIGIN])
    stale, lasting = token(key, seconds=-1), token(key, seconds=limits.MAX_TOKEN_SECONDS + 60)
    for wrong in (SHOPPER, token(key, "me").replace(".me", f".{SHOPPER}"), token(another_key), stale, lasting):
        assert problem(browser(token=wrong).send_to("for-you"))[:2] == (403, "bad-token")
    assert problem(browser().send_to("for-you", user=SHOPPER)) == (422, "bad-value", "user")


def test_a_visitors_id_cannot_name_a_shopper(browser, served):
    page, item = browser(), own_list(served)[0]
    lookalike = page.headers["Modiste-Visitor"]
    served.record({"user_id": lookalike, "item_id": item})
    assert page.for_you() == own_list(served) != own_list(served, lookalike)
    page.view(item)
    assert len(served.export(user=lookalike)["events"]) == 1 and item not in page.for_you()
    page.headers["Modiste-Visitor"] = SHOPPER
    assert problem(page.send_to("for-you")) == (422, "bad-value", "Modiste-Visitor")


def test_signing_in_takes_the_visitors_history_and_leaves_them_no_way_to_the_shoppers(browser, served, key):
    page, item, before = browser(), own_list(served)[0], len(served.export(user="shopper-0002")["events"])
    page.view(item)
    started = page.do("conversations")["id"]
    page.headers["Modiste-Shopper"] = token(key, "shopper-0002")
    page.do("visit")
    assert len(served.export(user="shopper-0002")["events"]) == before + 1
    assert page.do(f"conversations/{started}/messages", text="For work")["outfits"]
    del page.headers["Modiste-Shopper"]
    assert page.for_you() == own_list(served)
    assert page.get(f"/v1/storefront/conversations/{started}").status_code == 404
    page.view(item)
    page.do("visit")
    assert len(served.export(user="shopper-0002")["events"]) == before + 1


@pytest.mark.parametrize(
    "fields",
    [
        *({"kind": kind} for kind in ("purchase", "return", None)),
        *({name: SHOPPER} for name in ("user_id", "event_id", "order_id")),
        *({"timestamp": "2020-01-01T00:00:00Z"}, {"quantity": 9}, {"cancelled": True}),
    ],
    ids=str,
)
def test_it_reports_no_purchase_and_nothing_of_anothers(browser, served, key, fields):
    event = {"item": own_list(served)[0], "kind": "view"} | fields
    assert problem(browser(token=token(key)).send_to("events", events=[event]))[2] == f"events.0.{next(iter(fields))}"


def test_nothing_is_stored_against_an_id_without_consent(browser, served, key):
    page, shoppers = browser(consents=False, token=token(key, "newcomer")), served.shoppers(k=10_000)
    page.do("visit")
    assert page.do(f"conversations/{page.do('conversations')['id']}/messages", text="For work")["outfits"]
    response = page.send_to("events", events=[{"item": own_list(served)[0], "kind": "view"}])
    assert problem(response)[:2] == (403, "no-consent") and served.shoppers(k=10_000) == shoppers


@pytest.mark.parametrize("consents", [True, False])
def test_anothers_conversation_gives_nothing(api, browser, consents):
    owner, other = browser(consents=consents), browser(consents=consents)
    theirs = owner.do("conversations")["id"]
    assert owner.get(f"/v1/storefront/conversations/{theirs}").is_success
    for name in (theirs, theirs.partition(".")[0], api.ask("conversations", user=SHOPPER)["id"], "é"):
        for response in (
            other.get(f"/v1/storefront/conversations/{name}"),
            other.send_to(f"conversations/{name}/messages"),
        ):
            assert problem(response)[:2] == (404, "unknown-conversation")


def test_anothers_answer_counts_nothing(api, browser, served):
    def clicks():
        return sum(outcome.clicks for outcome in served.answers.outcomes())

    owner, other, before = browser(), browser(), clicks()
    answer = owner.do("for-you")
    for answer_id in (answer["answer_id"], api.ask("recommend")["answer_id"]):
        other.view(answer["items"][0]["item_id"], answer_id=answer_id)
    assert clicks() == before
    owner.view(answer["items"][0]["item_id"], answer_id=answer["answer_id"])
    assert clicks() == before + 1


def test_answers_hold_no_reasons_scores_or_attributes(browser, served):
    page, top = browser(), served.recommend(slot="top")[0].item_id
    served.update_items({"item_id": top, "margin": "seventy"})
    chat = page.do("conversations")["id"]
    said = page.send_to(f"conversations/{chat}/messages", text="For work")
    for response in (page.send_to("for-you"), page.send_to("looks", item=top), said):
        assert "item_id" in response.text and not re.search(r'seventy|"(reason|score|note|attributes)"', response.text)


@pytest.mark.parametrize("hide", ["hidden", "blocked"])
def test_a_hidden_item_is_like_one_that_never_was(browser, served, hide):
    page = browser()
    chat = f"conversations/{page.do('conversations')['id']}"
    item = page.do(f"{chat}/messages", text="For work")["outfits"][0]["items"][0]["item_id"]
    page.do(f"{chat}/messages", text="I'll take the first one")
    assert page.do("looks", item=item)["outfits"]
    served.rules.block(item) if hide == "blocked" else served.update_items({"item_id": item, "hidden": True})
    before = served.status()
    for name in (item, "never-was"):
        page.view(name)
        assert page.do("looks", item=name)["outfits"] == [] and page.for_you(item=name) == own_list(served)
    assert (served.status().events, served.status().items) == (before.events, before.items)
    assert item not in page.send_to(f"{chat}/messages", text="Other shoes").text
    assert item not in page.get(f"/v1/storefront/{chat}").text


def test_each_visitor_has_a_rate_and_new_ids_are_no_way_round_it(served, key, monkeypatch):
    def status(network, page):
        return page.post("/v1/storefront/visit", headers={"X-Forwarded-For": network}).status_code

    monkeypatch.setattr(rates, "time", SimpleNamespace(monotonic=lambda: 0))
    with in_a_thread(served, visitor_rate_limit=0.2) as api, Page(api.address, key) as page:
        assert [status(f"192.0.2.{n}", page) for n in range(3)] == [204, 204, 429]
        allowed = 0
        for n in range(20):
            page.headers["Modiste-Visitor"] = secrets.token_hex(16)
            allowed += status(f"2001:db8::{n}", page) == 204
        assert allowed == 2 * limits.VISITORS_AT_AN_ADDRESS and status("2001:db8:1::", page) == 204


def test_a_page_is_not_told_where_the_shop_is_kept(api, browser, monkeypatch):
    def fail(*_, **__):
        raise StoreError("/srv/shop cannot be used")

    monkeypatch.setattr(Shop, "outfits", fail)
    response = browser().send_to("looks", item=api.ids()[0])
    assert problem(response)[:2] == (503, "store") and "/srv/shop" not in response.text
    assert "/srv/shop" in api.post("/v1/outfits", json={}).text


def test_rates_take_bounded_memory():
    limit = rates.RateLimit(1)
    for caller in range(rates.CALLERS_REMEMBERED + 100):
        limit.spend(str(caller))
    assert len(limit) == rates.CALLERS_REMEMBERED


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("for-you", {"k": limits.MAX_PAGE_K + 1}, 422),
        ("events", {"events": [{"item": "a", "kind": "view"}] * (limits.MAX_PAGE_EVENTS + 1)}, 422),
        ("looks", {"item": "a" * limits.MAX_PAGE_BODY_BYTES}, 413),
        ("conversations/x/messages", {"photo": "AAAA"}, 422),
    ],
    ids=range(4),
)
def test_a_page_has_tighter_limits(browser, path, body, status):
    assert problem(browser().send_to(path, **body))[0] == status
