"""What a shop holds, and what would improve it."""

from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
from sqlalchemy import ColumnElement, Table, func, select

from modiste.intake.photos import photos_to_fetch
from modiste.live import Live
from modiste.store import schema
from modiste.store.database import Database
from modiste.store.events import COUNTS
from modiste.store.models import Models, StoredModel
from modiste.tables import EventKind

STALE_AFTER_DAYS = 7


@dataclass(frozen=True)
class Status:
    items: int
    styles: int
    available: int  # shown, and in stock
    skus: int
    photos: int
    photos_to_fetch: int
    shoppers: int
    events: int
    events_by_kind: dict[str, int]
    unknown_items: int  # named by events or outfits, and not in the catalog
    outfits: int
    conversations: int
    model: StoredModel | None
    model_age_days: float | None
    advice: list[str]


def status_of(database: Database, live: Live) -> Status:
    with database.reading() as connection:

        def count(table: Table, *conditions: ColumnElement[bool]) -> int:
            return connection.execute(select(func.count()).select_from(table).where(*conditions)).scalar_one()

        stock, events, people = live.state_in(connection).stock, schema.events.c, schema.shoppers.c
        catalog = stock.catalog
        by_kind = connection.execute(select(events.kind, func.count()).where(COUNTS).group_by(events.kind)).all()
        dated = connection.scalar(select(events.timestamp).where(events.timestamp.is_not(None)).limit(1)) is not None
        model = next((model for model in Models(database).stored() if model.serving), None)
        status = Status(
            items=int(catalog.listed.sum()),
            styles=len(np.unique(catalog.styles[catalog.listed])),
            available=int(stock.available.sum()),
            skus=len(stock.rows),
            photos=catalog.frame["photo"].count(),
            photos_to_fetch=len(photos_to_fetch(connection)),
            shoppers=count(schema.shoppers, people.user_id.is_not(None), people.alias_of.is_(None)),
            events=sum(events for _, events in by_kind),
            events_by_kind={EventKind(kind).name.lower(): events for kind, events in by_kind},
            unknown_items=int((~catalog.listed & ~catalog.rows["departed"].to_numpy()).sum()),
            outfits=count(schema.outfits, ~schema.outfits.c.rejected),
            conversations=count(schema.conversations),
            model=model,
            model_age_days=(datetime.now(UTC) - model.trained_at).total_seconds() / 86_400 if model else None,
            advice=[],
        )
    status.advice.extend(_advice(status, str(database.folder), dated=dated, worded=catalog.rows["listed"].any()))
    return status


def _advice(status: Status, shop: str, *, dated: bool, worded: bool) -> list[str]:
    learnt = status.model and [status.model.report[name] for name in ("events", "outfits")]
    behind = learnt != [status.events, status.outfits] or (status.model_age_days or 0) > STALE_AFTER_DAYS
    advice = {
        f"{'The model is behind' if status.model else 'There is no model'}. Run: modiste train {shop}": behind,
        f"{status.photos_to_fetch:,} photos are still to fetch. Run: modiste photos {shop}": status.photos_to_fetch,
        "Import a catalog, for outfits and for recommending new items.": not worded,
        "Import photos, for look-alikes and better outfits.": not status.photos and not status.photos_to_fetch,
        "Import orders or views, for personal recommendations.": not status.events,
        "Give events their times, so that trends and seasons count.": status.events and not dated,
        f"Import the {status.unknown_items:,} products that events name and the catalog lacks.": status.unknown_items,
        "Import outfits that someone styled, to teach the shop's own taste in pairing.": not status.outfits,
        "Import sizes and stock, so that sold-out items are never shown.": not status.skus,
    }
    return [text for text, applies in advice.items() if applies]
