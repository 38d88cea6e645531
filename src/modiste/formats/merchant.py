"""Google Merchant feeds, as RSS, Atom or a table."""

from collections.abc import Mapping
from xml.parsers import expat

import polars as pl

from modiste.formats.catalog import AVAILABILITY
from modiste.formats.cells import Cells, keyword, per_value
from modiste.formats.colourways import audience, colourway_id, folded, price_today, style_from_title
from modiste.formats.columns import listed
from modiste.formats.prose import description, plain_text
from modiste.formats.records import MAX_DEPTH, Records, records_table
from modiste.formats.source import MAX_LINE, Frames, Reading, Source
from modiste.formats.table import Table

_CHUNK = 1_000_000
_ATTRIBUTES = ("material", "pattern", "size_type", "size_system")
# Each of our columns, and those of the feed that it is made from.
_MADE_FROM = {
    "style_id": ("title",),
    "title": ("title",),
    "description": ("description", "summary"),
    "category": ("product_type", "google_product_category"),
    "taxonomy": ("google_product_category",),
    "brand": ("brand",),
    "colour": ("color", "colour"),
    "audience": ("gender", "age_group"),
    "price": ("price",),
    "currency": ("price",),
    "link": ("link",),
    "image": ("image_link",),
    "size": ("size",),
    "stock": ("availability", "quantity"),
    **{name: (name,) for name in _ATTRIBUTES},
}


def recognise_merchant(table: Table) -> Reading | None:
    marks = {"image_link", "item_group_id", "google_product_category", "availability"}
    if table.has("id") and not table.has("item_id") and len(marks & {*table.columns}) > 1:
        return merchant_feed(table)
    return None


def merchant_feed(table: Table) -> Reading:
    return Reading("Google Merchant feed", "items", _items(table))


def xml_table(source: Source) -> Table:
    table = records_table(source, _xml_records(source))
    source.typed = False
    if not table.has("id"):
        raise source.error("is XML, but has no <item> or <entry> with an id. Give a Google Merchant feed, or a CSV.")
    return table


def _items(table: Table) -> Frames:
    cells = Cells(table.source, table.whole())
    period = cells.text("sale_price_effective_date").str.split_exact("/", 1).struct.unnest()
    start, end = (cells.time("sale_price_effective_date", side.str.strip_chars()) for side in period)
    taxonomy = cells.text("google_product_category").str.replace(r"^\d+$", "").replace("", None)
    rows = {
        "sku": cells.require(cells.id("id"), "id"),
        "group": cells.id("item_group_id"),
        "title": _without_size(plain_text(cells.text("title")), cells.text("size")),
        "description": description(cells.text("description").fill_null(cells.text("summary"))),
        "category": cells.text("product_type").fill_null(taxonomy),
        "taxonomy": taxonomy,
        "colour": cells.text("color").fill_null(cells.text("colour")),
        "price": price_today(cells.price("price"), cells.price("sale_price"), start, end),
        "currency": cells.currency("price"),
        "image": cells.text("image_link"),
        "stock": _stock(cells),
        **{name: cells.text(name) for name in ("brand", "link", "size", "gender", "age_group", *_ATTRIBUTES)},
    }
    product = pl.coalesce("group", "sku")
    variants = cells.good(rows).with_columns(
        item_id=colourway_id(product, pl.when(pl.col("group").is_not_null()).then("colour")),
        handle=product,
        audience=audience(pl.col("gender"), pl.col("age_group")),
    )
    given = [name for name, columns in _MADE_FROM.items() if {*columns} & {*cells.batch.columns}]
    variants = variants.with_columns(style_id=style_from_title(pl.col("handle")))
    yield from folded(variants.select("item_id", "handle", "sku", *given))


def _without_size(titles: pl.Series, sizes: pl.Series) -> pl.Series:
    """`Slim jeans - Size 8` names one variant, and the item is `Slim jeans`."""
    title = pl.col("title")
    stem = title.str.strip_suffix(pl.col("size"))
    bare = stem.str.replace(r"(?i)(\s*[-–—,/|]\s+|(\s*[-–—,/|])?\s+size:?\s+)$", "")
    shorter = pl.when((stem != title) & (bare != stem) & (bare != "")).then(bare).otherwise(title)
    return pl.DataFrame({"title": titles, "size": sizes}).select(shorter).to_series()


def _stock(cells: Cells) -> pl.Series:
    """A feed says only whether a variant can be bought, so one that can is untracked."""
    words = cells.text("availability")
    available = per_value(words, lambda word: AVAILABILITY.get(keyword(word)), pl.Boolean)
    if len(unknown := words.filter(available.is_null()).drop_nulls()):
        cells.source.remark(
            f"availability {listed(unknown.unique().sort().to_list())} was not understood on {len(unknown):,} rows, "
            "which count as in stock. Write in_stock or out_of_stock."
        )
    return cells.whole("quantity").set(available.eq_missing(False), 0)


class _Entries:
    """Keeps the direct children of each item, so a shipping price is never the price."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.finished: list[dict[str, str]] = []
        self.depth = 0
        self.entry_depth: int | None = None
        self.entry: dict[str, str] = {}
        self.google: dict[str, str] = {}  # g:link overrules link
        self.text: list[str] = []
        self.google_prefixes = {"g"}

    def parser(self) -> expat.XMLParserType:
        """It expands nothing: an entity, a default attribute or a namespace is written once and used without end."""
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self.start, self.end
        parser.CharacterDataHandler = self.data
        parser.EntityDeclHandler = parser.AttlistDeclHandler = parser.SkippedEntityHandler = self.refuse
        return parser

    def refuse(self, *_: object) -> None:
        raise self.source.error("has XML entities or default attributes, which no feed needs. Remove its DOCTYPE.")

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.depth += 1
        if self.depth > 4 * MAX_DEPTH:
            raise self.source.error(f"is nested over the limit of {4 * MAX_DEPTH} levels. Flatten it.")
        for name, address in attributes.items():
            if name.startswith("xmlns:") and "google" in address:
                self.google_prefixes.add(name.removeprefix("xmlns:"))
        if self.entry_depth is None and tag.rpartition(":")[2] in ("item", "entry"):
            self.entry_depth, self.entry, self.google = self.depth, {}, {}
        elif self.entry_depth == self.depth - 1:
            self.text = [attributes.get("href", "")]

    def data(self, text: str) -> None:
        if self.entry_depth is not None:
            self.text.append(text)

    def end(self, tag: str) -> None:
        if self.entry_depth == self.depth:
            self.finished.append(self.entry | self.google)
            self.entry_depth = None
        elif self.entry_depth == self.depth - 1:
            prefix, _, name = tag.rpartition(":")
            (self.google if prefix in self.google_prefixes else self.entry).setdefault(name, "".join(self.text))
        self.depth -= 1


def _xml_records(source: Source) -> Records:
    entries = _Entries(source)
    parser = entries.parser()
    count = since_entry = 0
    try:
        # XML names its own encoding, unless the caller overrules it.
        with source.text() if source.options.encoding else source.binary() as stream:
            chunk = stream.read(_CHUNK).lstrip()
            while chunk:
                following = stream.read(_CHUNK)
                _parse(source, parser, chunk, is_last=not following)
                since_entry = 0 if entries.finished else since_entry + len(chunk)
                if since_entry > MAX_LINE:
                    raise source.error(f"has an item over the limit of {MAX_LINE:,} characters. Shorten or remove it.")
                yield from enumerate(entries.finished, count + 1)
                count, entries.finished, chunk = count + len(entries.finished), [], following
    except expat.ExpatError as error:
        cure = "Correct it, or name its encoding with --encoding."
        raise source.error(f"is not well-formed XML ({expat.ErrorString(error.code)}). {cure}", error.lineno) from error


def _parse(source: Source, parser: expat.XMLParserType, chunk: str | bytes, *, is_last: bool) -> None:
    try:
        parser.Parse(chunk, is_last)
    except (ValueError, LookupError) as error:
        raise source.error(f"is in an encoding that XML does not read ({error}). Name it with --encoding.") from error
