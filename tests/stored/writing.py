"""Writes a small shop that uses every table, and what it answered, for all later versions to open.

Run `python tests/stored/writing.py` once for each release that changes the schema or the model format, and commit the
new zip. A question may be added here, since a shop is held only to those that it answered.
"""

import hashlib
import json
import shutil
import sqlite3
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path
from unittest.mock import patch

import polars as pl
from PIL import Image

from modiste import Shop
from modiste.demo import write_demo_files
from modiste.store.jobs import Job
from modiste.store.migrations import SCHEMA_VERSION
from modiste.store.models import MODEL_FORMAT

SHOPS = Path(__file__).parent / "shops"
SHOPPER, MEMBER, ERASED = "shopper-0001", "ann@example.com", "gone@example.com"
OLD_ORDER = {"user_id": ERASED, "timestamp": "2024-01-31T09:30:00Z"}
REGULARS = 8  # the shoppers whose events are kept
PHOTOS = 4
# A model's arrays carry their own widths. At the usual ones, this one would take megabytes.
NARROW = {
    "modiste.outfits.tower._HIDDEN": 4,
    "modiste.outfits.tower.STYLE_DIMENSIONS": 8,
    "modiste.outfits.features._WORD_DIMENSIONS": 8,
    "modiste.choosing._NETWORKS": 1,
}


def contents(shop, given):
    """What the shop holds, which no later version may change."""
    items, keys = [product.item for product in shop.products(given["items"])], shop.keys
    status = shop.status()
    counts = ("items", "styles", "available", "skus", "photos", "events", "outfits", "conversations")
    return {
        "counts": {name: getattr(status, name) for name in counts},
        "items": {
            item.item_id: [item.title, item.category, item.price, item.sizes, item.attributes] for item in items[::9]
        },
        "photos": {
            pick.item_id: hashlib.sha256(pick.photo.read_bytes()).hexdigest()
            for pick in shop.recommend(among=given["items"], k=len(items))
            if pick.photo
        },
        "aliases": shop.export(user="visitor")["ids"],
        "events": {
            user: [[event[name] for name in ("item_id", "kind", "timestamp")] for event in events]
            for user in (SHOPPER, MEMBER, ERASED)
            for events in [shop.export(user=user)["events"]]
        },
        "rules": [[rule.kind, rule.item_id, rule.other_id, rule.amount] for rule in shop.rules.all()],
        "settings": shop.configure().model_dump(include={"factors", "photo_encoder", "returns_answer"}),
        "keys": [[key.key_id, key.role, key.name, key.revoked] for key in keys.all()],
        "roles": [(caller := keys.caller(key, "key")) and caller.role for key in given["keys"]],
        "conversation": [[turn.speaker, turn.text, turn.outfits] for turn in shop.chat(id=given["chat"]).turns()],
        "answers given": sum(outcome.answers for outcome in shop.answers.outcomes(days=10_000)),
        "job": shop.jobs.latest("training").result,
        "models": [[model.version, model.serving, model.report["model"]] for model in shop.models()],
        "taught word": shop.slots().filter(item_id="late")["garment"].item(),
    }


def scores(shop, given):
    """What the model determines. Each list is whole, so rounding may swap two neighbours and lose neither."""
    items = given["items"]
    every = {"among": items, "k": len(items)}
    lists = {
        "recommend to a shopper": shop.recommend(user=SHOPPER, **every),
        "recommend to an alias": shop.recommend(user="visitor", **every),
        "recommend to a stranger": shop.recommend(**every),
        "similar to an item": shop.similar(item=items[0], **every),
        "similar to a late item": shop.similar(item="late", **every),
        "match": shop.match([items[10]], **every),
    }
    found = {name: {pick.item_id: pick.score for pick in picks} for name, picks in lists.items()}
    return found | {
        "outfits": dict(zip(map(" ".join, given["outfits"]), shop.score_outfits(given["outfits"]), strict=True))
    }


def _filled(shop, scratch):
    """Returns what the questions need to know."""
    files = write_demo_files(scratch, items=100, shoppers=400)
    items = pl.read_csv(files.tables[0])["item_id"].to_list()
    for place, path in enumerate(sorted(files.photos.iterdir())):
        with Image.open(path) as photo:
            small = photo.resize((24, 32))
        small.save(path) if place < PHOTOS else path.unlink()
    (scratch / "words.toml").write_text('[garment]\nsneakers = { en = "tackies" }\n')
    shop.import_files(*files.tables, scratch / "words.toml", photos=files.photos)
    shop.configure(photo_encoder="builtin", factors=4, returns_answer="Within 30 days.")
    with ExitStack() as stack:
        for name, width in NARROW.items():
            stack.enter_context(patch(name, width))
        shop.train()
    _keep_only_the_regulars(shop)

    shop.update_items({"item_id": "late", "title": "White tackies", "price": 49.5})
    shop.record(
        [{"user_id": "visitor", "item_id": items[20], "kind": "view"}, {"user_id": MEMBER, "item_id": items[30]}]
    )
    shop.identify(visitor="visitor", user=MEMBER)
    shop.record(OLD_ORDER | {"item_id": items[0]})
    shop.erase(ERASED)
    shop.rules.pin(items[40], place=2)
    shop.rules.boost(items[50], factor=3)
    shop.rules.block(items[60])
    shop.rules.block_pair(items[10], items[70])
    keys = [shop.keys.create(role, name=f"{role} key") for role in ("ask", "admin")]
    shop.keys.revoke(keys[1].key_id)
    chat = shop.chat(user=MEMBER)
    chat.say("an outfit for the office")
    shop.answers.new_id("recommend")
    shop.answers.save()
    shop.jobs.save("training", Job(state="done", result={"version": 1}))
    looks = pl.read_csv(files.tables[3]).group_by("outfit_id", maintain_order=True).agg("item_id")["item_id"]
    outfits = [*looks.head(3).to_list(), items[5:95:30]]
    return {"items": [*items, "late"], "outfits": outfits, "keys": [key.key for key in keys], "chat": chat.id}


def _keep_only_the_regulars(shop):
    """It takes thousands of events to learn a reranker, and they would be most of the folder."""
    shop.close()
    with closing(sqlite3.connect(shop.folder / "shop.sqlite", isolation_level=None)) as connection:
        others = "SELECT number FROM shoppers WHERE user_id > ?"
        connection.execute(f"DELETE FROM events WHERE shopper IN ({others})", [f"shopper-{REGULARS:04}"])
        connection.execute("PRAGMA journal_mode = DELETE")
        connection.execute("PRAGMA page_size = 1024")
        connection.execute("VACUUM")


def write(archive):
    """A zip, since opening a folder in place would migrate it."""
    if archive.exists():
        raise SystemExit(f"{archive} exists. A shop is written once for each schema and model format.")
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as scratch:
        with Shop(Path(folder, "shop")) as shop:
            given = _filled(shop, Path(scratch))
        with Shop(shop.folder) as shop:
            answered = {"given": given, "contents": contents(shop, given), "scores": scores(shop, given)}
        Path(folder, "answers.json").write_text(json.dumps(answered))
        shutil.make_archive(archive.with_suffix(""), "zip", folder)


if __name__ == "__main__":
    write(SHOPS / f"schema-{SCHEMA_VERSION}-model-{MODEL_FORMAT}.zip")
