import subprocess
import sys

from modiste import Shop
from tests.server.serving import in_a_thread

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_every_json_body_has_an_example(api):
    document = api.get("/openapi.json").json()
    operations = [operation for path in document["paths"].values() for operation in path.values()]
    for body in filter(
        None, (one.get("requestBody", {}).get("content", {}).get("application/json") for one in operations)
    ):
        name = body["schema"].get("anyOf", [body["schema"]])[0]["$ref"].rpartition("/")[2]
        assert document["components"]["schemas"][name]["examples"]


def test_no_input_causes_a_fault(small_shop, tmp_path, database_url, monkeypatch):
    monkeypatch.setattr("modiste.server.jobs.Runner.start", lambda _, kind, __: small_shop.jobs.latest(kind))
    with Shop(tmp_path / "fuzzed", database_url=database_url) as shop:
        shop.restore(small_shop.folder)
        names = ("shirt--white", "chinos--navy", "cardigan--grey", "0", "1")  # those of the examples, and likely draws
        shop.update_items([{"item_id": name, "title": name, "price": 9} for name in names])
        page = shop.keys.create("publishable", origins=["https://shop.example"])
        (tmp_path / "schemathesis.toml").write_text(f'[parameters]\n"query.key" = "{page.key}"')
        with in_a_thread(shop, visitor_rate_limit=1_000) as api:
            command = [sys.executable, "-m", "schemathesis.cli", "run", f"{api.address}/openapi.json"]
            command += ["-H", f"Authorization: {api.headers['Authorization']}", "--checks", CHECKS, "--seed", "1"]
            command += ["-H", "Origin: https://shop.example", "-H", f"Modiste-Visitor: {'0' * 32}"]
            command += ["-H", "Modiste-Consent: yes", "-H", "Modiste-Shopper:"]
            command += ["--phases", "examples,fuzzing", "--max-examples", "10", "--generation-database", "none"]
            command += ["--exclude-operation-id", "revoke_key", "--suppress-health-check", "all", "--no-shrink"]
            done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
            assert 'route="/v1/storefront/for-you",status="200"' in api.get("/metrics").text, done.stdout
    assert done.returncode == 0 and " passed" in done.stdout, done.stdout + done.stderr
