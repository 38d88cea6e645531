"""The part of an export that is not a table: settings, rules, shoppers' aliases, and whose photo is which."""

from pathlib import Path
from typing import Any, Literal

import polars as pl
from pydantic import ValidationError
from sqlalchemy import Connection, select

from modiste.checked import Checked
from modiste.errors import BadFileError
from modiste.settings import Settings
from modiste.store.database import Write
from modiste.store.frames import write_frame
from modiste.store.items import item_numbering
from modiste.store.rules import NO_ITEM, Rule, put_rule, put_settings, read_rules, read_settings
from modiste.store.schema import erasures, shoppers
from modiste.store.shoppers import HASHED_EMAIL, Shoppers, read_secret, set_secret

MANIFEST_FILE = "modiste-shop.json"


class Manifest(Checked):
    format: Literal[1] = 1
    secret: str  # without it, the exported hashes could not be found by email again
    settings: dict[str, Any]
    rules: list[Rule]
    aliases: dict[str, str]
    erasures: dict[str, int]
    photos: dict[str, str] = {}  # item id to file name

    @classmethod
    def of_shop(cls, connection: Connection) -> "Manifest":
        kept = shoppers.alias()
        aliases = select(shoppers.c.user_id, kept.c.user_id).join(kept, kept.c.number == shoppers.c.alias_of)
        return cls(
            secret=read_secret(connection),
            settings=read_settings(connection),
            rules=read_rules(connection),
            aliases=dict(connection.execute(aliases).all()),
            erasures=dict(connection.execute(select(erasures)).all()),
        )

    @classmethod
    def read(cls, path: Path) -> "Manifest":
        try:
            manifest = cls.model_validate_json(path.read_bytes())
        except (OSError, ValidationError) as error:
            raise BadFileError(path, "is damaged, or comes from a newer modiste. Export again, or upgrade.") from error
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
        tombstones = pl.DataFrame({"digest": list(self.erasures), "erased_at": list(self.erasures.values())})
        write_frame(connection, erasures, tombstones)
        people, numbering = Shoppers(connection), item_numbering(write)
        for alias, user_id in self.aliases.items():
            if people.erased_at(pl.Series([alias, user_id])).is_null().all():
                people.join(alias, user_id)
        for rule in self.rules:
            item, other = numbering.numbers(pl.Series([rule.item_id, rule.other_id])).fill_null(NO_ITEM)
            put_rule(write, rule.kind, item, other, rule.amount)
        return Manifest.of_shop(connection) != before
