"""Anyone's table of events, outfits, turns or vectors."""

import numpy as np
import polars as pl
import xxhash

from modiste.formats.catalog import remark_unused
from modiste.formats.cells import Cells, keyword, per_value
from modiste.formats.columns import dimensions, listed, match_columns
from modiste.formats.source import Frames
from modiste.formats.table import Table
from modiste.tables import Kind

_KIND_WORDS = {
    "view": "viewed views click clicked view_item product_view product_viewed page_view pageview detail_view pv",
    "like": "liked favorite favourite fav wishlist add_to_wishlist save saved",
    "cart": "add_to_cart addtocart added_to_cart add_to_bag add_to_basket basket product_added",
    "purchase": "purchased buy bought order ordered sale transaction",
    "return": "returned refund refunded",
    "dislike": "disliked",
}
_KINDS = {word: kind for kind, words in _KIND_WORDS.items() for word in (kind, *words.split())}
_SPEAKERS = dict.fromkeys(("shopper", "user", "customer", "us"), "shopper")
_SPEAKERS |= dict.fromkeys(("stylist", "assistant", "coordinator", "co"), "stylist")
NOBODY = ["NULL", "null", "\\N", "N/A", "n/a", "NaN", "-", "guest", "Guest", "GUEST"]
_CANCELLED = ("cancelled", "canceled", "voided", "void")
_STARS = ("rating", "stars", "star_rating", "review_rating")
_MOST_STARS_OF_A_DISLIKE = 2
_RETURNED = ("refunded", "returned")


def read_events(table: Table) -> Frames:
    for batch in table.batches:
        cells = Cells(table.source, batch)
        columns = _matched(cells, "events", ("item_id", "sku", "item_name"), ("user_id", "order_id"))
        rows = {field: cells.id(columns[field]) for field in columns if field.endswith("_id") or field == "sku"}
        # Or all guests would be one shopper. In our own export, every id is one that the shop has.
        if rows.keys() >= {"user_id", "order_id"} and not table.has("event_id", "answer_id", "cancelled"):
            rows["user_id"] = rows["user_id"].replace(NOBODY, None)
        if "item_name" in columns:
            rows["item_name"] = cells.text(columns["item_name"])
        cells.require(_first(rows, "item_id", "sku", "item_name"), "item")
        cells.require(_first(rows, "user_id", "order_id"), "shopper or order id")
        if "kind" in columns:
            expected = f"one of {', '.join(_KIND_WORDS)}. If the column is something else, pass --map kind="
            rows["kind"] = cells.choice(columns["kind"], _KINDS, pl.String, expected)
        used = list(columns.values())
        if columns.get("timestamp", "").endswith("date") and (clock := columns["timestamp"][:-4] + "time") in batch:
            used.append(clock)
            rows["timestamp"] = cells.time(columns["timestamp"], _with_clock(cells, columns["timestamp"], clock))
        elif "timestamp" in columns:
            rows["timestamp"] = cells.time(columns["timestamp"])
        rows |= {field: cells.whole(columns[field]) for field in ("position", "quantity") if field in columns}
        if "cancelled" in columns:
            rows["cancelled"] = cells.truth(columns["cancelled"])
        if "status" in columns:
            rows["status"] = per_value(cells.text(columns["status"]), keyword, pl.String)
        if "kind" not in columns and (stars := _stars_column(table)):
            used.append(stars)
            rows["stars"] = cells.text(stars).str.extract(r"^(\d+([.,]\d+)?)").str.replace(",", ".").cast(pl.Float64)
        remark_unused(table.source, batch.columns, used)
        yield "events", _with_dislikes(_settled(cells.good(rows)))


def _stars_column(table: Table) -> str | None:
    """None in a research set, such as Amazon's or RecBole's."""
    name = next(filter(table.has, _STARS), None)
    is_research = table.source.research or table.has("parent_asin") or ":" in table.headings.get(name or "", "")
    return None if is_research else name


def _with_dislikes(events: pl.DataFrame) -> pl.DataFrame:
    """A low rating says that the item was bought, and then disliked. A column of ones and noughts holds no stars."""
    if "stars" not in events.columns:
        return events
    stars = pl.col("stars")
    low = events.filter((stars > 0) & (stars <= _MOST_STARS_OF_A_DISLIKE) & (stars.max() > 1))
    low = low.with_columns(pl.col("^event_id$") + "/dislike", kind=pl.lit("dislike"))
    return pl.concat([events, low] if len(low) else [events], how="diagonal").drop("stars")


def _with_clock(cells: Cells, day: str, clock: str) -> pl.Series:
    """A date and a time of day that lie in two columns."""
    days = cells.text(day)
    joined = days.str.strip_suffix(" 00:00:00") + " " + cells.text(clock).str.strip_prefix("1899-12-31 ")
    return joined.zip_with(~days.str.contains("[1-9]:|:0?[1-9]").fill_null(True), days).fill_null(days)


def _settled(events: pl.DataFrame) -> pl.DataFrame:
    """What a sales ledger says by status and sign, said by kind: minus one is a return, and nought is no sale."""
    if not {"status", "quantity"} & {*events.columns}:
        return events
    status, quantity, kind, cancelled = (
        pl.col(name) if name in events.columns else pl.lit(None, dtype)
        for name, dtype in (
            ("status", pl.String),
            ("quantity", pl.Int64),
            ("kind", pl.String),
            ("cancelled", pl.Boolean),
        )
    )
    bought = kind.fill_null("purchase") == "purchase"
    returned = bought & (status.is_in(_RETURNED) | (quantity < 0))
    withdrawn = status.is_in(_CANCELLED) | (bought & (quantity == 0))
    changes = {"quantity": quantity.abs().replace(0, None)} if "quantity" in events.columns else {}
    any_returned, any_withdrawn = events.select(a=returned.any(), b=withdrawn.any()).row(0)
    if any_returned:
        changes["kind"] = pl.when(returned).then(pl.lit("return")).otherwise(kind)
        if "event_id" in events.columns:  # an earlier export gave this id to the purchase
            event_id = pl.col("event_id")
            changes["event_id"] = (
                pl.when(bought & status.is_in(_RETURNED)).then(event_id + "/return").otherwise(event_id)
            )
    if any_withdrawn:
        changes["cancelled"] = pl.when(withdrawn).then(True).otherwise(cancelled)
    settled = events.with_columns(**changes)
    # A failed payment is no sale, and no cancellation either: the shopper may try again.
    return settled.filter(status.ne_missing("failed")).drop("status") if "status" in events.columns else settled


def read_outfits(table: Table) -> Frames:
    # In one piece, so that no outfit is split between parts.
    frames = [_outfits(Cells(table.source, batch)) for batch in table.batches]
    if frames:
        outfits = pl.concat(frames, how="diagonal").unique(["outfit_id", "item_id"], keep="first", maintain_order=True)
        if "description" in outfits.columns:
            outfits = outfits.with_columns(pl.col("description").drop_nulls().first().over("outfit_id"))
        yield "outfits", outfits


def _outfits(cells: Cells) -> pl.DataFrame:
    source, names = cells.source, cells.batch.columns[1:]
    columns = match_columns(source, names, "outfits")
    pieces = [name for name in names if name.rstrip("0123456789_") in _PIECES]
    used: list[str]
    if "item_id" in columns and "outfit_id" in columns:
        items, used = cells.id(columns["item_id"]).reshape((-1, 1)).arr.to_list(), []
    elif "items" in columns:
        items, used = cells.texts(columns["items"]), []
    elif len(pieces) > 1:
        items, used = pl.select(pl.concat_list([cells.id(name) for name in pieces])).to_series(), pieces
    else:
        raise source.error(f"needs outfit_id and item_id, or a list of items, among {listed(names)}. Use --map.")
    items = items.list.drop_nulls()
    cells.refuse(items.list.len().fill_null(0) == 0, None, "has no item. Fill it in, or remove the row.")
    if "outfit_id" in columns or "id" in names:
        used.append(name := columns.get("outfit_id", "id"))
        outfit = cells.require(cells.id(name), "outfit id")
    else:
        outfit = per_value(
            items.list.sort().list.join("\n"), lambda ids: xxhash.xxh64_hexdigest(ids.encode()), pl.String
        )
    rows = {"outfit_id": outfit, "item_id": items}
    if "description" in columns:
        rows["description"] = cells.text(columns["description"])
    if "rejected" in columns:
        rows["rejected"] = cells.truth(columns["rejected"])
    remark_unused(source, names, [*columns.values(), *used])
    return cells.good(rows).explode("item_id").drop_nulls("item_id")


_PIECES = ("item", "item_id", "product", "outer", "top", "bottom", "one_piece", "dress", "shoes", "bag", "accessory")


def read_turns(table: Table) -> Frames:
    frames = []
    for batch in table.batches:
        cells = Cells(table.source, batch)
        columns = _matched(cells, "turns", ("conversation_id",), ("speaker",))
        rows = {
            "conversation_id": cells.require(cells.id(columns["conversation_id"]), "conversation id"),
            "speaker": cells.choice(columns["speaker"], _SPEAKERS, pl.String, "shopper or stylist"),
        }
        cells.require(rows["speaker"], "speaker")
        if "turn" in columns:
            rows["turn"] = cells.require(cells.whole(columns["turn"]), "turn number")
        if "text" in columns:
            rows["text"] = cells.text(columns["text"])
        rows |= {field: cells.texts(columns[field]) for field in ("shown", "tags") if field in columns}
        remark_unused(table.source, batch.columns, list(columns.values()))
        frames.append(cells.good(rows))
    if frames:
        turns = pl.concat(frames, how="diagonal")
        in_order = pl.int_range(pl.len()).over("conversation_id")
        yield "turns", turns if "turn" in turns.columns else turns.with_columns(turn=in_order)


def read_vectors(table: Table) -> Frames:
    length = None
    for batch in table.batches:
        cells = Cells(table.source, batch)
        spread = dimensions(batch.columns[1:])
        columns = _matched(cells, "vectors", ("item_id",), *([] if spread else [("vector",)]))
        vectors = _vectors(cells, spread or [columns["vector"]])
        length = length or next((len(vector) for vector in vectors if len(vector)), None)
        bad = pl.Series(
            [len(vector) != length or not np.isfinite(vector).all() for vector in vectors], dtype=pl.Boolean
        )
        cells.refuse(bad, None, f"needs a vector of {length or 'some'} finite numbers, like the first.")
        ids = cells.require(cells.id(columns["item_id"]), "item id")
        packed = pl.Series([vector.astype("<f4").tobytes() for vector in vectors], dtype=pl.Binary)
        yield "vectors", cells.good({"item_id": ids, "vector": packed})


def _vectors(cells: Cells, columns: list[str]) -> list[np.ndarray]:
    if len(columns) > 1:
        plain = [cells.text(column.name) if column.dtype == pl.List else column for column in cells.batch[columns]]
        return list(pl.DataFrame(plain).cast(pl.Float32, strict=False).to_numpy())
    column = cells.batch[columns[0]]
    if column.dtype == pl.Binary:
        return [np.frombuffer(cell if cell and len(cell) % 4 == 0 else b"", "<f4") for cell in column]
    if column.dtype != pl.List:
        column = cells.text(column.name).str.extract_all(r"[^\s,;|\[\]]+")
    return [np.empty(0) if cell is None else cell.to_numpy() for cell in column.cast(pl.List(pl.Float32), strict=False)]


def _matched(cells: Cells, kind: Kind, *needs: tuple[str, ...]) -> dict[str, str]:
    """The table's columns, which must give one field of each need."""
    source = cells.source
    names = cells.batch.columns[1:]
    columns = match_columns(source, names, kind)
    for fields in needs:
        if not columns.keys() & set(fields):
            raise source.error(
                f"holds {kind}, but none of {listed(names)} is surely the {fields[0]}. "
                f"Name it with --map {fields[0]}=COLUMN"
            )
    return columns


def _first(rows: dict[str, pl.Series], *fields: str) -> pl.Series:
    first, *others = (rows[field] for field in fields if field in rows)
    for other in others:
        first = first.fill_null(other)
    return first
