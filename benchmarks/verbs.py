"""The calls that `everything.py` times, and how each is made through the library, the command and HTTP."""

import base64
import itertools
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from chat import CONVERSATIONS
from outfits import TEXTS

from modiste import Shop

SAMPLE = 500
MESSAGES = [line for conversation in CONVERSATIONS[:3] for line in conversation.split("|")]
# Their time grows with the shoppers, so they are left out for a shop that has very many.
BATCHES = ("recommend_all", "evaluate", "export")


def calls_for(folder):
    """For each row of the table, a verb and the options of its calls. Writes come last."""
    rng = np.random.default_rng(0)
    with Shop(folder) as shop:
        worn = shop.slots().filter(pl.col("slot").is_in(["top", "bottom", "one-piece"]))
        known = shop.shoppers(k=20_000)
        listed = (worn if len(worn) else shop.slots())["item_id"].sample(SAMPLE, with_replacement=True, seed=0)
        products = [product for product in shop.products(listed.to_list()) if product.available]
        items = [product.item.item_id for product in products]
        users = [known[place].user for place in rng.integers(len(known), size=SAMPLE)] if known else [None]
        looks = [[pick.item_id for pick in look.items] for item in items[:10] for look in shop.outfits(items=[item])]
        skus = {} if not any(product.item.sizes for product in products) else {"sizes": {"top": "M", "bottom": "M"}}
        photos = [str(path) for path in itertools.islice(folder.glob("photos/*/*"), 20)]
    mixed = list(zip(items, itertools.cycle(users), itertools.cycle(TEXTS)))
    rows = {
        "recommend": ("recommend", [{"user": user} for user in users]),
        "recommend, filtered": ("recommend", [{"user": user, "slot": ["top"], **skus} for user in users]),
        "similar to an item": ("similar", [{"item": item} for item in items]),
        "similar to words": ("similar", [{"text": text} for text in TEXTS]),
        "similar to a photo": ("similar", [{"photo": photo} for photo in photos]),
        "match": ("match", [{"items": [item]} for item in items]),
        "outfits": (
            "outfits",
            [
                options
                for item, user, text in mixed
                for options in ({"items": [item]}, {"text": text}, {"user": user}, {"text": text, "user": user, **skus})
            ],
        ),
        "swap": ("swap", [{"items": look, "item": look[-1]} for look in looks]),
        "score_outfits": ("score_outfits", [{"outfits": looks[:3], "request": text} for text in TEXTS if looks]),
        "capsule": ("capsule", [{"user": user} for user in users]),
        "styles": ("styles", [{}]),
        "a chat turn": ("chat", [{"text": text} for text in MESSAGES]),
        "status": ("status", [{}]),
        **{verb: (verb, [{}]) for verb in BATCHES},
        "record": (
            "record",
            [{"user_id": f"new-{n}", "item_id": item, "kind": "view"} for n, item in enumerate(items)],
        ),
        "erase": ("erase", [{"user": f"new-{n}"} for n in range(len(items))]),
        "new stock, then recommend": (
            "update_items",
            [{"item_id": item, "sku": f"{item}/M", "stock": 9} for item in items],
        ),
        "new item, then recommend": (
            "update_items",
            [{"item_id": f"new-{n}", "title": "Shirt"} for n in range(SAMPLE)],
        ),
    }
    return {row: (verb, options) for row, (verb, options) in rows.items() if options}, users[0]


def read(answer):
    """What a page would read of an answer."""
    for entry in answer:
        for pick in getattr(entry, "items", [entry]):
            getattr(pick, "item", None)


class Library:
    def __init__(self, folder, user):
        self._shop, self._user = Shop(folder), user
        self._chat = self._shop.chat(user=user)

    def call(self, verb, options):
        shop = self._shop
        match verb:
            case "chat":
                read(self._chat.say(options["text"]).outfits)
            case "record":
                shop.record(options)
            case "update_items":
                shop.update_items(options)
                shop.recommend(user=self._user)
            case "export":
                with tempfile.TemporaryDirectory() as scratch:
                    shop.export(Path(scratch, "export"))
            case "recommend" | "similar" | "match" | "outfits" | "swap":
                read(getattr(shop, verb)(**options))
            case _:
                getattr(shop, verb)(**options)


class Command:
    """From start to exit. A write is the import of a file of one row."""

    def __init__(self, folder, user):
        self._folder, self._user = folder, user

    def call(self, verb, options):
        with tempfile.TemporaryDirectory() as scratch:
            if verb in ("record", "update_items"):
                pl.DataFrame([options]).write_csv(path := Path(scratch, "row.csv"))
                self._run("import", path)
                if verb == "update_items":
                    self.call("recommend", {"user": self._user})
            else:
                self._run(
                    verb.replace("_", "-"), *_arguments(verb, options), *[Path(scratch, "out")] * (verb == "export")
                )

    def _run(self, verb, *arguments):
        done = subprocess.run([sys.executable, "-m", "modiste", verb, self._folder, *arguments], capture_output=True)
        if done.returncode:
            raise RuntimeError(done.stderr.decode())


def _arguments(verb, options):
    for name, value in options.items():
        if name == "outfits":
            yield from map(",".join, value)
        elif name == "items" and verb != "outfits":
            yield from value
        elif verb in ("chat", "erase"):
            yield value
        elif name == "sizes":
            yield from (f"--size={slot}={size}" for slot, size in value.items())
        elif value is not None:
            yield from (f"--{name.removesuffix('s')}={one}" for one in (value if isinstance(value, list) else [value]))


class Http:
    def __init__(self, client, user):
        self._client, self._user = client, user
        self._chat = self._send("POST", "conversations", {"user": user}).json()["id"]

    def call(self, verb, options):
        if "photo" in options:
            options = {"photo": base64.b64encode(Path(options["photo"]).read_bytes()).decode()}
        match verb:
            case "chat":
                self._send("POST", f"conversations/{self._chat}/messages", options)
            case "record":
                self._send("POST", "events", options)
            case "update_items":
                self._send("POST", "items", options)
                self._send("POST", "recommend", {"user": self._user})
            case "status":
                self._send("GET", "status")
            case "erase":
                self._send("DELETE", f"shoppers/{options['user']}")
            case "evaluate":
                self._send("POST", "evaluation", {})
                while (job := self._send("GET", "evaluation").json())["state"] == "running":
                    time.sleep(0.2)
                if job["error"]:
                    raise RuntimeError(json.dumps(job))
            case "export":
                raise NotImplementedError
            case _:
                self._send("POST", verb.replace("_", "-"), options)

    def _send(self, method, path, body=None):
        return self._client.request(method, f"/v1/{path}", json=body).raise_for_status()
