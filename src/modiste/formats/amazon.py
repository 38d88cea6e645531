"""Amazon's reviews, metadata and image features, as published in 2014, 2018 and 2023."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from modiste.formats.activity import read_events
from modiste.formats.catalog import read_items_in_batches
from modiste.formats.columns import plain_name
from modiste.formats.prose import unescaped
from modiste.formats.records import Record, Records, leaves, records_table
from modiste.formats.source import Frames, Reading, Source

_FEATURES = np.dtype([("id", "S10"), ("vector", "<f4", 4096)])
_FEATURE_ROWS = 2_000
_ID = re.compile(rb"[0-9A-Z]{10}")
_DETAILS = {"department": "audience", "color": "colour", "material": "material", "pattern": "pattern", "style": "style"}
_META_KEYS = {"categories", "related", "salesRank", "imUrl", "also_buy", "also_view", "rank", "feature", "main_cat"}


def recognise_amazon(source: Source, first: Record, records: Records) -> Reading | None:
    if not first.keys() & {"asin", "parent_asin"}:
        return None
    if "reviewerID" in first or first.keys() >= {"user_id", "rating"}:
        return Reading("Amazon reviews", "events", read_events(records_table(source, records, _review)))
    if first.keys() & _META_KEYS or "main_category" in first:
        return Reading("Amazon metadata", "items", read_items_in_batches(records_table(source, records, _product)))
    return None


def recognise_image_features(source: Source, head: bytes) -> Reading | None:
    size = _FEATURES.itemsize
    follows = len(head) == size or _ID.match(head, size)
    if _ID.match(head) and follows and re.search(rb"[\x00-\x08]", head[10:size]):
        return Reading("Amazon image features", "vectors", _image_features(source))
    return None


def _review(record: Record) -> Record:
    """Every review is a purchase, whatever its stars, as in the papers that use these sets."""
    time = _either(record, "unixReviewTime", "timestamp", "sort_timestamp")
    return {
        "user_id": _either(record, "reviewerID", "user_id"),
        "item_id": _either(record, "parent_asin", "asin"),  # 2023's metadata is keyed by the parent
        "timestamp": None if str(time) == "-1" else time,
    }


def _product(record: Record) -> Record:
    features = list(leaves(_either(record, "features", "feature")))
    paths = _either(record, "categories", "category")
    first_path = paths[0] if isinstance(paths, list) and paths and isinstance(paths[0], list) else paths
    # In 2018 the list of categories may run on into the features, and a title may be the page's script.
    path = [name for name in leaves(first_path) if name not in features]
    title = " ".join(leaves(record.get("title")))
    details = record.get("details")
    known = {plain_name(str(key)): value for key, value in details.items()} if isinstance(details, Mapping) else {}
    price = re.match(r"(?:from )?\$?(\d[\d,]{0,9}(?:\.\d+)?)(?: - |$)", " ".join(leaves(record.get("price"))))
    return {
        "item_id": _either(record, "parent_asin", "asin"),
        "title": None if title.startswith("var ") else unescaped(title),
        "description": " ".join([*leaves(record.get("description")), *features]),
        "category": unescaped(path[-1]) if path else None,
        "tags": list(dict.fromkeys(unescaped(name) for name in leaves(paths) if name not in features)),
        "brand": _either(record, "brand", "store"),
        "price": price and price[1].replace(",", ""),
        "currency": price and "USD",
        "image": _image(_either(record, "imUrl", "imageURLHighRes", "imageURL", "image", "images")),
        **{ours: known.get(theirs) for theirs, ours in _DETAILS.items()},
    }


def _image(images: object) -> str | None:
    first = images[0] if isinstance(images, list) and images else images
    return next(leaves(_either(first, "large", "hi_res", "thumb") if isinstance(first, Mapping) else first), None)


def _either(record: Record, *keys: str) -> Any:
    return next((record[key] for key in keys if record.get(key)), None)


def _image_features(source: Source) -> Frames:
    done = 0
    with source.binary() as stream:
        while data := stream.read(_FEATURE_ROWS * _FEATURES.itemsize):
            if len(data) % _FEATURES.itemsize:
                raise source.error(
                    "ends inside a record. Download it again.", done + len(data) // _FEATURES.itemsize + 1
                )
            records = np.frombuffer(data, _FEATURES)
            good = np.isfinite(records["vector"]).all(axis=1) & [bool(_ID.fullmatch(name)) for name in records["id"]]
            cause = "needs a 10-character id and 4,096 finite numbers. Download the file again."
            source.reject([(done + int(place) + 1, cause, None) for place in np.flatnonzero(~good)])
            done += len(records)
            rows = [(record["id"].decode(), record["vector"].tobytes()) for record in records[good]]
            yield "vectors", pl.DataFrame(rows, {"item_id": pl.String, "vector": pl.Binary}, orient="row")
