import pytest
from typer.testing import CliRunner

from modiste import ModisteError, Shop
from modiste.cli import app


def test_the_shop_keeps_a_winner(selling_shop):
    selling_shop.configure(model="fossil", learning_rate=1e-6)
    assert not selling_shop.tune(trials=2, keep=False).kept
    assert selling_shop.configure().learning_rate == 1e-6
    tuning = selling_shop.tune(trials=3, settings={"factors": 32})
    assert tuning.kept and len(tuning.trials) == 3
    assert tuning.trials[0].settings.items() <= selling_shop.configure().model_dump().items()
    assert selling_shop.configure().factors == 32


def test_the_shop_does_not_keep_a_loser(selling_shop):
    before = selling_shop.configure(model="context")
    command = ["tune", str(selling_shop.folder), "--trials", "2", "--set", "without=history,transitions"]
    assert "Nothing was changed" in CliRunner().invoke(app, command, catch_exceptions=False).stderr
    assert selling_shop.configure() == before


def test_time_bounds_the_trials(selling_shop):
    assert len(selling_shop.tune(trials=50, seconds=1e-3, settings={"model": "bpr-mf"}).trials) <= 1


def test_what_evaluate_holds_out_plays_no_part(tmp_path, sales):
    last, tunings = sales[-1]["timestamp"], []
    for name in ("i0", "i1"):
        with Shop(tmp_path / name) as shop:
            shop.update_items([{"item_id": f"i{item}"} for item in range(130)])
            shop.record([sale | {"item_id": name} if sale["timestamp"] == last else sale for sale in sales])
            shop.configure(model="fossil", epochs=3)
            tunings.append(shop.tune(trials=2))
    assert tunings[0] == tunings[1]


def test_too_little_to_tune_is_refused(selling_shop):
    with pytest.raises(ModisteError, match="needs 40 shoppers"):
        selling_shop.tune(shoppers=10)
    with pytest.raises(ModisteError, match="no settings"):
        selling_shop.tune(settings={"model": "popular"})
