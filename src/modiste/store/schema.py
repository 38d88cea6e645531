"""The tables as they are today. Every change here needs a migration.

Items, SKUs and shoppers have numbers that count up from zero and are never reused, so a model's arrays can be indexed
by them. Times are microseconds since 1970, in UTC. A `change` column holds the change number of the row's last write.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    text,
)

metadata = MetaData()

state = Table(
    "state",  # one row
    metadata,
    Column("change", BigInteger, nullable=False),  # raised by every write
    Column("model", Integer),  # the version that serves
    Column("secret", Text, nullable=False),  # the key that emails are hashed with
    Column("settings", Text, nullable=False),  # JSON
)

items = Table(
    "items",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("item_id", Text, nullable=False, unique=True),
    Column("style_id", Text),
    Column("handle", Text, index=True),
    Column("title", Text),
    Column("description", Text),
    Column("category", Text),
    Column("brand", Text),
    Column("colour", Text),
    Column("audience", Text),
    Column("slot", Text),
    Column("price", Double),
    Column("currency", Text),
    Column("link", Text),
    Column("image", Text),
    Column("hidden", Boolean),
    Column("attributes", Text),  # JSON: a list of names and values
    Column("photo", Text),  # content hash
    Column("listed", Boolean, nullable=False),  # false while only events or outfits have named it
    Column("departed", Boolean, nullable=False),  # the last full feed left it out
    Column("change", BigInteger, nullable=False, index=True),
)

skus = Table(
    "skus",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("item", Integer, nullable=False, index=True),
    Column("sku", Text, index=True),
    Column("size", Text),
    Column("stock", BigInteger),
    Column("price", Double),
    Column("updated_at", BigInteger, nullable=False),
    Column("change", BigInteger, nullable=False, index=True),
    Column("keeps_selling", Boolean),  # whatever a warehouse counts; null if no source has said
)

shoppers = Table(
    "shoppers",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("user_id", Text, unique=True),  # null once erased
    Column("alias_of", Integer, index=True),
)

erasures = Table(
    "erasures",
    metadata,
    Column("digest", Text, primary_key=True),  # a keyed hash of the erased id
    Column("erased_at", BigInteger, nullable=False),
)

events = Table(
    "events",  # kept in shopper order, so that one history is one short read
    metadata,
    Column("shopper", Integer, primary_key=True, autoincrement=False),  # -1 in an anonymous order
    Column("key", BigInteger, primary_key=True, autoincrement=False),  # a hash of what identifies the event
    Column("item", Integer, nullable=False),
    Column("kind", SmallInteger, nullable=False),
    Column("timestamp", BigInteger),
    Column("position", BigInteger),
    Column("quantity", Integer, nullable=False),
    Column("event_id", Text),
    Column("order_id", Text),
    Column("answer_id", Text),
    Index(
        "ix_events_event_id",
        "event_id",
        unique=True,
        sqlite_where=text("event_id IS NOT NULL"),
        postgresql_where=text("event_id IS NOT NULL"),
    ),
    Index(
        "ix_events_answer_id",
        "answer_id",
        sqlite_where=text("answer_id IS NOT NULL"),
        postgresql_where=text("answer_id IS NOT NULL"),
    ),
    sqlite_with_rowid=False,
)

outfits = Table(
    "outfits",
    metadata,
    Column("outfit_id", Text, primary_key=True),
    Column("pieces", Text, nullable=False),  # JSON: item numbers
    Column("description", Text),
    Column("rejected", Boolean, nullable=False),
)

conversations = Table(
    "conversations",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("shopper", Integer, index=True),
    Column("turns", Text, nullable=False),  # JSON: speaker, text, the ids shown and tags
    Column("memory", Text),  # JSON: what the stylist needs to resume
)

rules = Table(
    "rules",
    metadata,
    Column("kind", Text, primary_key=True),  # pin, boost, block or block-pair
    Column("item", Integer, primary_key=True, autoincrement=False),
    Column("other", Integer, primary_key=True, autoincrement=False),  # the second of a pair, else -1
    Column("amount", Double),  # a pin's place or a boost's factor
)

item_vectors = Table(
    "item_vectors",  # photo features that the shop brought
    metadata,
    Column("item", Integer, primary_key=True, autoincrement=False),
    Column("vector", LargeBinary, nullable=False),
)

photo_vectors = Table(
    "photo_vectors",
    metadata,
    Column("encoder", Text, primary_key=True),
    Column("photo", Text, primary_key=True),
    Column("vector", LargeBinary, nullable=False),
)

models = Table(
    "models",
    metadata,
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("trained_at", BigInteger, nullable=False),
    Column("report", Text, nullable=False),  # JSON
)

keys = Table(
    "keys",  # what opens the HTTP service
    metadata,
    Column("digest", Text, primary_key=True),  # SHA-256 of the secret
    Column("key_id", Text, nullable=False),  # a session has the id of the key that opened it
    Column("kind", Text, nullable=False),  # key, link or session
    Column("role", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    Column("ends_at", BigInteger),  # when it expires, or was revoked
    Column("origins", Text),  # of a publishable key: the pages that may use it, separated by spaces
    Column("signing_secret", Text),  # of a publishable key: what the shop signs its shoppers' tokens with
)

answers = Table(
    "answers",  # how many the HTTP service gave
    metadata,
    Column("day", Integer, primary_key=True, autoincrement=False),  # since 1970
    Column("kind", Text, primary_key=True),
    Column("count", BigInteger, nullable=False),
)

jobs = Table(
    "jobs",  # the latest training and evaluation that the HTTP service ran
    metadata,
    Column("kind", Text, primary_key=True),
    Column("job", Text, nullable=False),  # JSON
)

shopify_records = Table(
    "shopify_records",  # the latest word of Shopify's webhooks on each thing; `store.shopify` lists the kinds
    metadata,
    Column("kind", Text, primary_key=True),
    Column("id", Text, primary_key=True),  # Shopify's
    Column("parent", Text, index=True),
    Column("body", Text, nullable=False),  # JSON
    Column("updated_at", BigInteger, nullable=False),
    Column("triggered_at", BigInteger, nullable=False),
    Column("user_id", Text, index=True),  # whose erasure deletes it
)
