import csv
import io
import json
import time
from datetime import UTC, datetime

import numpy as np
import pytest
from typer.testing import CliRunner

from modiste import ModisteError, Shop
from modiste.cli import app
from modiste.evaluation.bench import Bench
from modiste.recommend.base import Query

LAST_WEEK = datetime(2024, 2, 5, tzinfo=UTC)


def run(*words):
    return CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False)


def test_a_planted_taste_beats_popularity_and_the_shop_is_left_alone(selling_shop):
    evaluation = selling_shop.evaluate(models=["popular", "context"])
    popular, context = evaluation.models
    for metric in ("auc", "hit@10", "ndcg@10", "coverage@10"):
        assert context[metric].low > popular[metric].high
    assert context.auc_by_epoch[-1] > 0.8
    assert evaluation.verdict.startswith("context") and "chance" not in evaluation.verdict
    assert selling_shop.models() == []


@pytest.mark.parametrize("model", ["context", "ensemble"])
def test_figures_are_those_of_a_shop_that_never_had_the_held_out_events(selling_shop, sales, tmp_path, model):
    past = [sale for sale in sales if sale["timestamp"] < LAST_WEEK]
    catalog, aucs, gains = [f"i{item}" for item in range(130)], [], []
    with Shop(tmp_path / "past") as shop:
        shop.update_items([{"item_id": item, "title": f"thing {item[1:]}"} for item in catalog])
        shop.record(past)
        shop.train(model=model, factors=8, epochs=12)
        for sale in (sale for sale in sales if sale["timestamp"] == LAST_WEEK):
            user, item = sale["user_id"], sale["item_id"]
            owned = {old["item_id"] for old in past if old["user_id"] == user}
            scores = {pick.item_id: pick.score for pick in shop.recommend(user=user, among=catalog, k=130)}
            rivals = np.array([score for other, score in scores.items() if other not in {*owned, item}])
            aucs.append((np.sign(scores[item] - rivals).mean() + 1) / 2)
            listed = [pick.item_id for pick in shop.recommend(user=user)]
            gains.append(1 / np.log2(listed.index(item) + 2) if item in listed else 0)
    (result,) = selling_shop.evaluate(models=model, cut=LAST_WEEK).models
    assert result["auc"].value == pytest.approx(np.mean(aucs))
    assert result["ndcg@10"].value == pytest.approx(np.mean(gains))
    assert result["hit@10"].value == pytest.approx(np.mean(np.array(gains) > 0))


@pytest.mark.parametrize("split", ["time", "last"])
def test_changing_held_out_events_cannot_change_the_model(tmp_path, sales, monkeypatch, split):
    seen, train = [], Bench.train

    def watched(bench, trails, settings):
        trained = train(bench, trails, settings)
        seen.append([trained.ranker.scores(Query(trails.of(s), s), np.ones(130, bool)) for s in range(240)])
        return trained

    monkeypatch.setattr(Bench, "train", watched)
    figures = []
    for name, weeks in (("same", []), ("held out", [LAST_WEEK]), ("learnt from", [sales[0]["timestamp"]])):
        with Shop(tmp_path / name) as shop:
            shop.update_items([{"item_id": f"i{item}"} for item in range(130)])
            shop.record([sale | {"item_id": "i125"} if sale["timestamp"] in weeks else sale for sale in sales])
            figures.append(shop.evaluate(models="ensemble", split=split, settings={"epochs": 3}).models[0]["auc"])
    assert np.array_equal(seen[0], seen[1]) and figures[0] != figures[1]
    assert not np.array_equal(seen[0], seen[2])


def test_todays_stock_and_rules_do_not_count(selling_shop):
    before = selling_shop.evaluate(models="popular").models[0]
    selling_shop.update_items([{"item_id": "i19", "hidden": True}, {"item_id": "i39", "stock": 0}])
    selling_shop.rules.block("i59")
    selling_shop.rules.boost("i0", factor=100)
    after = selling_shop.evaluate(models="popular").models[0]
    assert (after["auc"], after["ndcg@10"]) == (before["auc"], before["ndcg@10"])


@pytest.mark.parametrize("cut", ["2024-03-01T00:00Z", "2024-03-01", "2024-03-01T09:00+09:00"])
def test_zones_are_respected_on_any_host(shop, cut, monkeypatch):
    times = {"a": "2024-03-01T00:30+02:00", "b": "2024-02-29 23:59", "c": "2024-02-29T23:30-02:00"}
    shop.record([{"user_id": "ann", "item_id": item, "timestamp": when} for item, when in times.items()])
    try:
        with monkeypatch.context() as patch:
            patch.setenv("TZ", "KST-9")
            time.tzset()
            facts = shop.evaluate(models="popular", cut=cut).facts
    finally:
        time.tzset()
    assert (facts["training events"], facts["held-out events"]) == (2, 1)


@pytest.mark.parametrize("wanted", [range(1, 11), range(190, 200)])
def test_tied_items_gain_nothing_from_their_numbers(shop, wanted):
    shop.update_items([{"item_id": f"{item:03}"} for item in range(200)])
    shop.record(
        [
            {"user_id": f"u{item}", "item_id": f"{bought:03}", "position": position}
            for item in wanted
            for position, bought in enumerate((0, item))
        ]
    )
    evaluation = shop.evaluate(models="popular")
    assert evaluation.facts["split"] == "last" and "time cut" in evaluation.notes[0]
    assert evaluation.models[0]["auc"].value == evaluation.models[0]["cold auc"].value == 0.5
    assert evaluation.models[0]["hit@10"].value <= 0.2


def test_sizes_listed_apart_are_one_answer(shop):
    jeans = [{"item_id": size, "style_id": "jeans", "colour": "blue"} for size in "SML"]
    shop.update_items([*jeans, *({"item_id": f"i{item}"} for item in range(30))])
    bought = {"ann": ["i0", "L"], "bo": ["S", "M"], "cy": ["S"]}
    shop.record(
        [{"user_id": user, "item_id": item, "position": n} for user in bought for n, item in enumerate(bought[user])]
    )
    evaluation = shop.evaluate(models="popular")
    assert evaluation.facts["shoppers asked"] == 1  # bo had the jeans already
    assert evaluation.models[0]["ndcg@10"].value == 1


def test_lone_baskets_are_split_at_random(shop, sales):
    shop.record([sale | {"timestamp": LAST_WEEK} for sale in sales])
    evaluation = shop.evaluate(models="popular")
    assert (evaluation.facts["split"], evaluation.facts["held-out events"]) == ("random", 240)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"cut": "2030-01-01"}, "between 2024-01-01"),
        ({"cut": "soon"}, "cut"),
        ({"cut": "2024-02-01", "split": "last"}, "time split"),
        ({"models": ["als"]}, "bpr-mf"),
        ({"settings": {"factor": 3}}, "factors"),
        ({"only": "outfits"}, "Import more outfits"),
    ],
)
def test_bad_requests_name_the_cure(selling_shop, options, words):
    with pytest.raises(ModisteError, match=words):
        selling_shop.evaluate(**options)


def test_a_catalog_alone_has_nothing_to_score(shop):
    shop.update_items([{"item_id": "a", "title": "shirt"}])
    with pytest.raises(ModisteError, match="Import sales"):
        shop.evaluate()


def test_every_format_gives_the_same_figures(selling_shop, tmp_path):
    selling_shop.close()
    folder, page = selling_shop.folder.rename(tmp_path / "<b>shop"), tmp_path / "report.html"
    command = ("evaluate", folder, "--model", "bpr-mf", "--model", "popular")
    auc = json.loads(run(*command, "--format", "json").stdout)["models"][0]["figures"]["auc"]
    row = next(csv.DictReader(io.StringIO(run(*command, "--format", "csv").stdout)))
    assert (row["model"], row["metric"], float(row["low"])) == ("bpr-mf", "auc", pytest.approx(auc["low"]))
    assert f"{auc['value']:.3f}" in run(*command, "--html", page).stdout
    html = page.read_text("utf-8")
    assert f"{auc['value']:.3f}" in html and html.count('src="data:image/svg') == 2
    assert "<b>" not in html and "http" not in html


def test_outfits_are_scored_against_choices_of_one_type(demo_shop):
    evaluation = demo_shop.evaluate(only="outfits", settings={"epochs": 5})
    learnt, baseline = evaluation.outfit_models
    assert (learnt.name, baseline.name) == ("learnt", "style-distance")
    assert learnt["fill the blank"].low > 0.25 and learnt["compatibility auc"].low > 0.5


@pytest.mark.parametrize("planted", [True, False])
@pytest.mark.parametrize("source", ["curated", "baskets"])
def test_held_out_outfits_are_guessed_only_where_there_is_a_pattern(shop, tmp_path, source, planted):
    rng, garments, cloths = (
        np.random.default_rng(0),
        ("shirt", "trousers", "boots"),
        ["linen", "wool", "denim", "silk", "cord"],
    )
    items = [{"item_id": f"{g}{n}", "title": f"{cloths[n % 5]} {g}"} for g in garments for n in range(200)]
    shop.update_items(items)
    rows = [
        (look, f"{garment}{rng.integers(40) * 5 + (look % 5 if planted else rng.integers(5))}")
        for look in range(400)
        for garment in garments
    ]
    if source == "curated":
        (tmp_path / "outfits.csv").write_text("outfit_id,item_id\n" + "".join(f"{o},{i}\n" for o, i in rows))
        shop.import_files(tmp_path / "outfits.csv")
    else:
        shop.record([{"user_id": f"u{o}", "item_id": i, "timestamp": f"2024-01-{1 + o // 20:02}"} for o, i in rows])
    evaluation = shop.evaluate(only="outfits", holdout=0.2, settings={"epochs": 2})
    learnt = evaluation.outfit_models[0]
    assert source in evaluation.facts["held-out outfits"]
    for metric, chance in (("fill the blank", 0.25), ("compatibility auc", 0.5), ("recall@5", 0.1)):
        assert learnt[metric].low > chance + 0.1 if planted else abs(learnt[metric].value - chance) < 0.12


def test_the_papers_tables_drop_rare_shoppers_and_mark_blind_models(selling_shop):
    selling_shop.record([{"user_id": "rare", "item_id": item} for item in ("i128", "i129")])
    printed = run("paper", "tables", selling_shop.folder, "--set", "epochs=2", "--format", "json")
    (tables,) = json.loads(printed.stdout)
    assert (tables["users"], tables["feedback"], tables["evaluation"]["facts"]["split"]) == (240, 1440, "random")
    names = [result["name"] for result in tables["evaluation"]["models"]]
    assert len(set(names)) == 12 and {"vbpr (20 factors, no photos)", "fpmc (10 factors)"} <= set(names)
    assert "list length" in printed.stderr


def test_the_ablation_finds_the_terms_that_matter(shop):
    """Each shopper walks a ring of items, so only order tells what comes next."""
    shop.record(
        [
            {"user_id": f"u{u}", "item_id": f"i{(u + step) % 40}", "position": step}
            for u in range(200)
            for step in range(8)
        ]
    )
    command = ("paper", "ablation", shop.folder, "--set", "lags=2", "--set", "epochs=10", "--format", "json")
    evaluation = json.loads(run(*command).stdout)
    ratios = {result["name"]: result["figures"]["ndcg@10 ratio"] for result in evaluation["models"]}
    assert list(ratios) == ["whole, L=2", "without bias", "without history", "without transitions", "L=1", "L=3"]
    assert ratios["without transitions"]["high"] < 1
    assert any("visual" in note for note in evaluation["notes"])
