import re

import pytest

from tests.server.serving import Api, eventually, in_a_thread, problem

PUBLIC = {("post", "/v1/session"), ("get", "/health/live"), ("get", "/health/ready"), ("post", "/webhooks/shopify")}
FOR_ASKING = re.compile(
    r"post /v1/(recommend|similar|match|outfits|swap|score-outfits|capsule|styles|browse|events|identify)"
    r"|\w+ /v1/(conversations.*|session)|get /v1/(categories|items/.+|photos/.+)|get /metrics"
)


@pytest.fixture
def browser(api):
    with Api(api.address) as browser:
        browser.headers["Origin"] = api.address
        yield browser


def test_every_route_needs_a_key_and_the_office_an_admin_one(served, monkeypatch):
    monkeypatch.setattr("modiste.server.access.STRANGERS_REQUESTS_A_SECOND", 1_000)
    key = served.keys.create("ask").key
    with in_a_thread(served) as api, Api(api.address) as stranger, Api(api.address, key) as storefront:
        paths = stranger.get("/openapi.json").json()["paths"]
        for method, path in {(verb, route) for route in paths for verb in paths[route]} - PUBLIC:
            address = re.sub(r"\{.*?\}", "x", path)
            assert problem(stranger.request(method, address))[:2] == (401, "unauthorised")
            if path.startswith("/v1/storefront/"):  # a secret key is of no use in a page
                assert api.request(method, address).status_code == 401
                continue
            refused = storefront.request(method, address).status_code == 403
            assert refused != bool(FOR_ASKING.fullmatch(f"{method} {path}")), (method, path)
        assert [stranger.get(f"/health/{kind}").status_code for kind in ("live", "ready")] == [200, 200]


def test_keys_are_stored_hashed_and_can_be_revoked(api, served):
    here, elsewhere = api.ask("keys", role="ask", name="storefront"), api.ask("keys", role="ask")
    assert not any(here["key"].encode() in path.read_bytes() for path in _copy_of(served).glob("shop.sqlite*"))
    assert here["key"] not in api.get("/v1/keys").text
    with Api(api.address, here["key"]) as one, Api(api.address, elsewhere["key"]) as other:
        assert one.ids() == other.ids()
        api.delete(f"/v1/keys/{here['key_id']}")
        assert one.get("/v1/session").status_code == 401
        served.keys.revoke(elsewhere["key_id"])
        eventually(lambda: other.get("/v1/session").status_code == 401)


def _copy_of(shop):
    """Opening the files of a database that this process has open would drop SQLite's locks."""
    shop.backup(folder := shop.folder.with_name("copy"))
    return folder


def test_a_link_signs_in_once_and_signing_out_ends_the_session(browser, served):
    token = served.keys.create_link()
    cookie = browser.post("/v1/session", json={"token": token}).headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=strict" in cookie
    assert browser.read("session")["role"] == "admin" and browser.ids()
    assert problem(browser.post("/v1/session", json={"token": token}))[0] == 401
    assert browser.delete("/v1/session").status_code == 204
    assert browser.get("/v1/session", headers={"Cookie": cookie.partition(";")[0]}).status_code == 401


def test_a_pasted_key_signs_in_with_its_own_rights(browser, served):
    assert browser.ask("session", key=served.keys.create("ask").key)["role"] == "ask"
    assert browser.ids() and problem(browser.get("/v1/status"))[:2] == (403, "needs-admin")


@pytest.mark.parametrize(
    ("headers", "code"),
    [
        ({"Origin": "https://other.example"}, "other-origin"),
        ({"Origin": "http://127.0.0.1:1"}, "other-origin"),
        ({"Origin": "null"}, "other-origin"),
        ({}, "other-origin"),
        ({"Host": "rebound.example:{port}", "Origin": "http://rebound.example:{port}"}, "unknown-host"),
    ],
)
def test_another_site_cannot_act_through_a_session_or_start_one(browser, served, headers, code):
    browser.ask("session", token=served.keys.create_link())
    del browser.headers["Origin"]
    headers = {name: value.format(port=browser.base_url.port) for name, value in headers.items()}
    for path, body in (("keys", {"role": "admin"}), ("session", {"token": served.keys.create_link()})):
        assert problem(browser.post(f"/v1/{path}", json=body, headers=headers))[:2] == (403, code)
    assert browser.get("/v1/status", headers={"Sec-Fetch-Site": "same-site"}).status_code == 403
    assert browser.get("/v1/status", headers={"Sec-Fetch-Site": "same-origin"}).status_code == 200


def test_behind_a_proxy_the_public_address_signs_in_securely(served):
    with in_a_thread(served, public_url="https://stylist.example") as api:
        headers = {"Origin": "https://stylist.example", "Host": "stylist.example"}
        response = api.post("/v1/session", json={"token": served.keys.create_link()}, headers=headers)
        assert "Secure" in response.headers["set-cookie"]


def test_strangers_are_slowed_and_do_not_lock_a_key_out(served, monkeypatch):
    monkeypatch.setattr("modiste.server.access.STRANGERS_REQUESTS_A_SECOND", 0.001)
    with in_a_thread(served) as api, Api(api.address, "wrong") as stranger:
        assert [stranger.get("/v1/session").status_code for _ in range(2)] == [401, 429]
        assert stranger.post("/v1/session", json={"key": "wrong"}).status_code == 429 and api.ids()


def test_each_key_has_a_rate(served):
    with in_a_thread(served, rate_limit=0.001) as api, Api(api.address, served.keys.create("ask").key) as other:
        allowed, refused = api.get("/v1/session"), api.get("/v1/session")
        assert allowed.is_success and other.get("/v1/session").is_success
        assert problem(refused)[:2] == (429, "rate-limit") and int(refused.headers["retry-after"]) > 900


@pytest.mark.parametrize(
    ("path", "body", "expected"),
    [
        ("recommend", {"usr": "ann"}, (422, "bad-value", "usr")),
        ("recommend", {"cursor": "AAAA"}, (422, "bad-value", "cursor")),
        ("recommend", {"seen": ["no such"]}, (404, "unknown-item", None)),
        ("similar", {"photo": "AAAA"}, (422, "bad-file", "photo")),
        ("items", {"item_id": "a", "price": "NaN"}, (422, "bad-value", "0.price")),
        ("swap", {"item": "a"}, (422, "bad-value", "items")),
        ("training", {"model": "oracle"}, (422, "bad-value", "model")),
        ("nowhere", {}, (404, "not-found", None)),
        ("status", {}, (405, "method-not-allowed", None)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_field(api, path, body, expected):
    assert problem(api.post(f"/v1/{path}", json=body)) == expected


@pytest.mark.parametrize(
    ("content", "status"),
    [(b"{", 400), (b"\xff", 400), (b"[" * 100_000, 400), (b'{"user": "\\ud800"}', 422), (b'{"\\ud800": NaN}', 422)],
    ids=["cut short", "not text", "deep", "half a character", "in a name"],
)
def test_a_body_that_is_not_json_is_a_problem(api, content, status):
    assert (
        problem(api.post("/v1/recommend", content=content, headers={"Content-Type": "application/json"}))[0] == status
    )


def test_a_form_is_not_json(api):
    assert problem(api.post("/v1/recommend", data={"user": "ann"}))[:2] == (415, "not-json")
