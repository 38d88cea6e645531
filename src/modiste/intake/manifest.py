"""The part of an export that is not a table: settings, rules, aliases, Shopify's records, and whose photo is which."""

import json
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field
from sqlalchemy import Connection, delete, select, update

from modiste.checked import Checked
from modiste.errors import BadFileError
from modiste.settings import Settings
from modiste.store.database import Write
from modiste.store.frames import write_columns
from modiste.store.items import item_numbering
from modiste.store.rules import NO_ITEM, Rule, put_rule, put_settings, read_rules, read_settings
from modiste.store.schema import conversations, erasures, items, shoppers
from modiste.store.shopify import Record, Records
from modiste.store.shoppers import HASHED_EMAIL, Shoppers, read_secret, set_secret

MANIFEST_FILE = "modiste-shop.json"
EXPORT_FORMAT = 2


class Manifest(Checked):
    format: int = EXPORT_FORMAT
    secret: str  # without it, the exported hashes could not be found by email again
    settings: dict[str, Any]
    rules: list[Rule]
    aliases: dict[str, str]
    erasures: dict[str, Annotated[int, Field(ge=0, lt=2**63)]]
    departed: list[str]  # the items that the last full feed left out
    conversations: dict[str, tuple[str | None, str | None]]  # whose each is, and what resumes it
    shopify: list[Record] = []
    photos: dict[str, str] = {}  # item id to file name

    @classmethod
    def of_shop(cls, connection: Connection) -> "Manifest":
        kept = shoppers.alias()
        aliases = select(shoppers.c.user_id, kept.c.user_id).join(kept, kept.c.number == shoppers.c.alias_of)
        departed = select(items.c.item_id).where(items.c.listed, items.c.departed).order_by(items.c.item_id)
        talks = select(conversations.c.conversation_id, shoppers.c.user_id, conversations.c.memory).outerjoin(
            shoppers, shoppers.c.number == conversations.c.shopper
        )
        return cls(
            departed=list(connection.scalars(departed)),
            conversations={name: (user, memory) for name, user, memory in connection.execute(talks) if user or memory},
            shopify=Records(connection).all(),
            secret=read_secret(connection),
            settings=read_settings(connection),
            rules=read_rules(connection),
            aliases=dict(connection.execute(aliases).all()),
            erasures=dict(connection.execute(select(erasures)).all()),
        )

    @classmethod
    def read(cls, path: Path) -> "Manifest":
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] > EXPORT_FORMAT:
                cause = f"has format {stored['format']}, and this modiste reads up to {EXPORT_FORMAT}. Upgrade modiste."
                raise BadFileError(path, cause)
            manifest = cls.model_validate(stored)
            if not all(map(_is_sound, manifest.rules)) or "\\u0000" in manifest.model_dump_json(
                exclude={"conversations"}
            ):
                raise ValueError("no shop wrote this")
        except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
            raise BadFileError(path, "is damaged. Export the shop again.") from error
        Settings.of(**manifest.settings)
        return manifest

    def photo_of(self, item_id: str, _image: str | None) -> str | None:
        return self.photos.get(item_id)

    def apply(self, write: Write, path: Path) -> bool:
        """Before the tables, whose emails must be hashed with this key. Says whether anything changed."""
        connection, before = write.connection, Manifest.of_shop(write.connection)
        hashed = select(shoppers).where(shoppers.c.user_id.startswith(HASHED_EMAIL)).limit(1)
        if before.secret != self.secret and (before.erasures or connection.execute(hashed).first()):
            raise BadFileError(path, "hashes emails with another key than this shop's. Import it into a new shop.")
        set_secret(write, self.secret)
        put_settings(write, self.settings)
        write_columns(connection, erasures, {"digest": [*self.erasures], "erased_at": [*self.erasures.values()]})
        people, numbering = Shoppers(connection), item_numbering(write)
        for alias, user_id in self.aliases.items():
            if not people.erased_at([alias, user_id]):
                people.join(alias, user_id)
        erased = people.erased_at(record.user_id for record in self.shopify)
        Records(connection).keep(
            record for record in self.shopify if record.updated_at > erased.get(record.user_id or "", -1)
        )
        for rule in self.rules:
            item, other = numbering.numbers([rule.item_id, rule.other_id], NO_ITEM)
            put_rule(write, rule.kind, item, other, rule.amount)
        return Manifest.of_shop(connection) != before

    def claim_conversations(self, write: Write) -> None:
        """After the tables. One whose shopper was erased after the export is deleted again."""
        people = Shoppers(write.connection)
        erased = people.erased_at(user for user, _ in self.conversations.values())
        for name, (user, memory) in self.conversations.items():
            this = conversations.c.conversation_id == name
            if user in erased and people.find(user) is None:
                write.connection.execute(delete(conversations).where(this))
            else:
                shopper = people.numbers([user])[0] if user else None
                write.connection.execute(update(conversations).where(this).values(shopper=shopper, memory=memory))


def _is_sound(rule: Rule) -> bool:
    amount = rule.amount or 0
    return {"pin": 1 <= amount < 2**31, "boost": amount > 0, "block": True, "block-pair": rule.other_id is not None}[
        rule.kind
    ]
