import threading
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest

from modiste import Shop
from modiste.errors import StoreError
from modiste.training import fit
from tests.server.serving import Api, eventually, in_a_thread, problem


@contextmanager
def asking_all_along(api):
    """Every answer that comes meanwhile must be a whole list."""
    lengths, stop = [], threading.Event()

    def ask():
        with Api(api.address, api.headers["Authorization"].split()[1]) as client:
            while not stop.wait(0.01):
                lengths.append(0)
                lengths[-1] = len(client.ids(user="u1"))

    (thread := threading.Thread(target=ask)).start()
    try:
        eventually(lambda: lengths)
        yield
    finally:
        stop.set()
        thread.join()
    assert set(lengths) == {10}


def damage(shop, version):
    path = shop.folder / "models" / str(version) / "model.sales.trend.npy"
    path.write_bytes(path.read_bytes()[:-4] + b"\xff\xff\xff\x7f")


def test_training_and_rolling_back_drop_no_request(small_shop):
    with in_a_thread(small_shop) as api, asking_all_along(api):
        before = api.ids(k=25)
        api.ask("events", [{"user_id": f"new-{n}", "item_id": before[-1]} for n in range(50)])
        assert api.ask("training", seed=7)["state"] == "running"
        assert problem(api.post("/v1/training", json={}))[:2] == (409, "running")
        job = api.ended("training")
        assert (job["state"], job["result"]["version"], job["result"]["settings"]["seed"]) == ("done", 4, 7)
        assert api.ids()[0] == before[-1]
        assert api.ask("rollback")["loaded"] == 3 and api.ids(k=25) == before
        small_shop.train()  # as the command line does
        eventually(lambda: api.read("models")["loaded"] == 5)
        eventually(lambda: "modiste_model_version 5.0" in api.get("/metrics").text)


def test_a_shop_with_no_model_is_not_ready_until_its_schedule_trains_it(shop):
    shop.update_items([{"item_id": n, "title": "Shirt"} for n in "ab"])
    shop.configure(model="popular", compatibility="style-distance")
    with in_a_thread(shop) as api:
        assert problem(api.get("/health/ready"))[:2] == (503, "not-ready")
        assert problem(api.post("/v1/recommend", json={}))[:2] == (409, "not-ready")
        with in_a_thread(shop, train_every=24) as scheduled:
            assert scheduled.ended("training")["state"] == "done"
        eventually(lambda: api.get("/health/ready").is_success)


def test_an_evaluation_is_kept_and_a_failed_one_says_why(small_shop):
    with in_a_thread(small_shop) as api:
        api.ask("evaluation", models="popular", only="recommendations", split="last")
        result = api.ended("evaluation")["result"]
        assert result["models"][0]["figures"]["auc"]["value"] > 0
    with in_a_thread(small_shop) as api:
        api.ask("evaluation", only="outfits")
        job = api.ended("evaluation")
        assert (job["state"], job["result"]) == ("failed", result) and "outfits" in job["error"]


def test_a_damaged_model_leaves_the_last_good_one_serving(small_shop, caplog):
    with in_a_thread(small_shop) as api, asking_all_along(api):
        damage(small_shop, 1)
        refused = api.post("/v1/rollback", json={"version": 1})
        assert "damaged" in refused.json()["detail"] and api.read("status")["model"]["version"] == 3
        with pytest.MonkeyPatch.context() as patch:  # as if only this replica's copy were damaged
            patch.setattr(small_shop._engine, "take_up", int)
            small_shop.roll_back(version=1)
        eventually(lambda: "Model 3 goes on answering" in caplog.text)
    with in_a_thread(small_shop) as restarted:
        assert len(restarted.ids()) == 10 and restarted.read("models")["loaded"] == 3


def test_a_model_that_fails_its_check_never_takes_over(small_shop, monkeypatch):
    def diverging(*arguments, fit_model=fit.fit_model):
        model, report = fit_model(*arguments)
        return replace(model, sales=replace(model.sales, trend=np.full_like(model.sales.trend, np.nan))), report

    monkeypatch.setattr(fit, "fit_model", diverging)
    with in_a_thread(small_shop) as api, asking_all_along(api):
        with pytest.raises(StoreError, match=r"not numbers|not finite"):
            small_shop.train()
        assert api.read("models")["loaded"] == Shop(small_shop.folder).status().model.version == 3
