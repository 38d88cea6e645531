"""What the shop has made of its items, and how a merchandiser corrects it."""

import hashlib
import json
from typing import Any

import numpy as np
import polars as pl

from modiste.catalog import AUDIENCES, SLOTS
from modiste.errors import BadValueError
from modiste.language import Traits
from modiste.live import State
from modiste.requests import Corrections, Verdict


def slots_table(state: State, traits: Traits) -> pl.DataFrame:
    """A row for each item of the catalog. Slot and audience are null where they are not known yet."""
    facts = pl.DataFrame(
        {
            "slot": np.array([*SLOTS, ""])[traits.slot],
            "audience": np.array([*AUDIENCES, ""])[traits.audience],
            "garment": traits.garment,
        }
    ).select(pl.all().cast(pl.String).replace("", None))
    items = state.catalog.frame.select("item_id", "title", "category").hstack(facts)
    return items.with_columns(doubtful=pl.Series(traits.doubtful)).filter(state.catalog.listed)


def corrected_items(state: State, corrections: Corrections) -> list[dict[str, Any]]:
    """Records for `update_items`. A handle names all of its colours."""
    return [
        {"item_id": state.catalog.ids[item], field: value}
        for field, values in (("slot", corrections.slots), ("audience", corrections.audiences))
        for name, value in values.items()
        for item in np.flatnonzero(state.stock.marked([name]))
    ]


def judged_outfit(state: State, verdict: Verdict) -> list[dict[str, Any]]:
    """Records of an outfit. Its id comes from its items, so a later verdict replaces an earlier one."""
    ids = sorted({state.catalog.ids[item] for item in state.stock.numbers(verdict.items)})
    if len(ids) < 2:
        raise BadValueError("items", "an outfit has at least two different items.")
    outfit_id = f"judged-{hashlib.sha256(json.dumps(ids).encode()).hexdigest()[:20]}"
    return [{"outfit_id": outfit_id, "item_id": item_id, "rejected": not verdict.good} for item_id in ids]
