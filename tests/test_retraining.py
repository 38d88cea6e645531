"""A retrain keeps the parts whose inputs are as they were, and ends as a first training would."""

import shutil

import numpy as np
import pytest

from modiste import Shop
from modiste.content import Content
from modiste.records import with_rows
from modiste.store import arrays
from tests.recommend.planted import GROUPS, content_of


@pytest.fixture
def trained(own_shop):
    own_shop.configure(model="fossil", epochs=3)
    own_shop.train()
    return own_shop


def answers(shop, item):
    lists = shop.recommend(seen=[item]), shop.match([item]), shop.similar(item=item), shop.similar(text="wool coat")
    return [[(pick.item_id, pick.score) for pick in picks] for picks in lists]


def first_items(shop):
    slots = shop.slots()
    return [slots.filter(slot=slot)["item_id"][0] for slot in ("top", "bottom")]


CHANGES = {
    "nothing": (lambda shop, items: None, {"items", "search", "tastes", "outfits"}),
    "a view": (
        lambda shop, items: shop.record({"user_id": "new", "item_id": items[0], "kind": "view"}),
        {"items", "search", "outfits"},
    ),
    "an outfit": (lambda shop, items: shop.judge_outfit(items, good=True), {"items", "search", "tastes"}),
    "a setting": (lambda shop, items: shop.configure(factors=8), {"items", "search", "outfits"}),
    "a title": (lambda shop, items: shop.update_items({"item_id": items[0], "title": "Red wool coat"}), set()),
}


@pytest.mark.parametrize("change", CHANGES)
def test_only_what_a_change_reaches_is_made_again(trained, change, tmp_path):
    make, kept = CHANGES[change]
    items = first_items(trained)
    make(trained, items)
    trained.close()
    afresh = Shop(shutil.copytree(trained.folder, tmp_path / "afresh"))
    for model in (afresh.folder / "models").iterdir():
        (model / "model.json").write_text("damaged")

    report, first_report = trained.train(), afresh.train()

    assert (set(report.kept), first_report.kept) == (kept, [])
    assert (report.notes, report.validation_auc) == (first_report.notes, first_report.validation_auc)
    assert answers(trained, items[0]) == answers(afresh, items[0])


def test_a_large_stored_matrix_takes_items_without_a_copy_or_a_change_to_its_file(tmp_path, monkeypatch):
    monkeypatch.setattr(arrays, "MAPPED_FROM_BYTES", 1_000)
    groups = np.arange(200) % GROUPS
    content, rows = content_of(200, words=groups, photos=groups), content_of(2, words=[3, 4], photos=[3, 4])
    arrays.save_record(content, tmp_path)
    stored = arrays.load_record(Content, tmp_path)

    edited = with_rows(stored, np.int32([7, 200]), rows)
    outgrown = with_rows(edited, np.arange(201, 401, dtype=np.int32), content)

    assert np.shares_memory(edited.photos, stored.photos) and len(stored) == 200
    assert np.array_equal(outgrown.photos[[7, 200]], rows.photos)
    assert np.array_equal(outgrown.words.toarray().argmax(axis=1), [*groups[:7], 3, *groups[8:], 4, *groups])
    assert np.array_equal(outgrown.photos[201:], content.photos)
    assert np.array_equal(arrays.load_record(Content, tmp_path).photos, content.photos)
