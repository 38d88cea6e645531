"""The plain facts of each item, from the shop's own words."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from modiste.catalog import AUDIENCES, SLOTS
from modiste.content import Floats, Mask
from modiste.language.lexicon import ALL_SEASONS, USES, Concept, Lexicon, slot_word
from modiste.language.reading import read_field

UNKNOWN = -1
NEUTRAL_FORMALITY = 2.0
_CLOTHES = ("outer", "top", "bottom", "one-piece")
_DESCRIPTION_OPENING = 160  # characters; a description names its own garment early, and others later


@dataclass(frozen=True)
class Traits:
    """One row to an item."""

    slot: NDArray[np.int8]  # position in SLOTS, or UNKNOWN
    audience: NDArray[np.int8]  # position in AUDIENCES, or UNKNOWN
    garment: NDArray[np.str_]  # "beanie"; empty where unknown
    family: NDArray[np.str_]  # the wider type, of which an outfit holds one: "hat"
    colour: NDArray[np.str_]  # "navy"; empty where unknown
    doubtful: Mask  # the slot is a guess, or the item's fields disagree about it
    formality: Floats  # 0 gym or bed, 1 casual, 2 neutral, 3 business, 4 evening
    seasons: NDArray[np.uint8]  # bit n is SEASONS[n]; never zero
    use: NDArray[np.int8]  # position in USES
    baby: Mask  # among children's things, those for babies

    def __len__(self) -> int:
        return len(self.slot)


def attribute_text(items: pl.DataFrame, name_parts: tuple[str, ...], *, but: tuple[str, ...] = ()) -> pl.Series:
    """Each item's values, as one list in a text, of the attributes whose names hold one of `name_parts`."""
    name = pl.element().struct.field("name").str.to_lowercase()
    wanted = name.str.contains_any(list(name_parts))
    if but:
        wanted &= ~name.str.contains_any(list(but))
    return items["attributes"].list.eval(pl.element().struct.field("value").filter(wanted)).list.join("|")


def read_traits(items: pl.DataFrame, lexicon: Lexicon) -> Traits:
    """What the words say. `fill_from_neighbours` settles the slots and audiences that they leave unknown."""
    columns = lexicon.columns
    texts = {
        "slot": items["slot"],
        "category": items["category"],
        "title": items["title"],
        "kind": attribute_text(items, columns["kind"], but=columns["colour"] + columns["fabric"]),
        "description": _opening(items, columns["description"]),
        "audience": items["audience"],
        "gender": attribute_text(items, columns["audience"]),
        "colour": items["colour"],
        "shade": attribute_text(items, columns["colour"]),
        "fabric": attribute_text(items, columns["fabric"]),
    }
    read = pl.concat(
        [read_field(text, lexicon).select(pl.all().name.prefix(f"{name} ")) for name, text in texts.items()],
        how="horizontal",
    )
    given = items["slot"].str.to_lowercase().str.strip_chars().alias("given")
    facts = _with_garments(read.with_columns(given, _use().alias("said use")), lexicon)
    audience = pl.coalesce(
        "audience audience",
        # A gender column says "female" of a girl's dress too.
        pl.when(pl.any_horizontal(pl.col("category audience", "kind audience") == "children")).then(pl.lit("children")),
        *(f"{name} audience" for name in ("gender", "category", "kind", "title")),
        "usual audience",
    )
    said_seasons = pl.col("category seasons") & pl.col("title seasons") & pl.col("fabric seasons")
    seasons = pl.col("seasons") & said_seasons
    said_formality = pl.mean_horizontal("title formality", "category formality", "fabric formality")
    baby = pl.any_horizontal(f"{name} baby" for name in ("audience", "gender", "category", "kind", "title"))
    facts = facts.with_columns(
        slot=_position(pl.col("slot"), SLOTS),
        audience=_position(audience, AUDIENCES),
        colour=pl.coalesce("colour colour", "shade colour", "title colour", "description colour", pl.lit("")),
        seasons=pl.when(seasons > 0).then(seasons).otherwise("seasons").cast(pl.UInt8),
        formality=(pl.col("formality") * 2 + said_formality.fill_null(pl.col("formality"))) / 3,
        baby=baby & audience.eq_missing("children"),
    )
    return Traits(
        slot=facts["slot"].to_numpy(),
        audience=facts["audience"].to_numpy(),
        garment=facts["garment"].to_numpy().astype(np.str_),
        family=facts["family"].to_numpy().astype(np.str_),
        colour=facts["colour"].to_numpy().astype(np.str_),
        doubtful=facts["doubtful"].to_numpy(),
        formality=facts["formality"].to_numpy().astype(np.float32),
        seasons=facts["seasons"].to_numpy(),
        use=facts["use"].to_numpy(),
        baby=facts["baby"].to_numpy(),
    )


def _opening(items: pl.DataFrame, attribute_names: tuple[str, ...]) -> pl.Series:
    described = items["description"].fill_null(attribute_text(items, attribute_names))
    return described.str.slice(0, _DESCRIPTION_OPENING)


def _position(name: pl.Expr, names: tuple[str, ...]) -> pl.Expr:
    return name.replace_strict(list(names), range(len(names)), default=UNKNOWN, return_dtype=pl.Int8).fill_null(UNKNOWN)


def _use() -> pl.Expr:
    # In a title, "running" or "training" is as often a print or a name as a purpose, but "pyjama" and "swim" are meant.
    title = pl.when(pl.col("title use") != USES.index("sport")).then("title use")
    # An underwear department sells plain T-shirts too.
    kind = pl.when(pl.col("kind use") != USES.index("underwear")).then("kind use")
    return pl.coalesce("category use", title, kind)


_SOURCES = ("category", "title", "kind", "description")
_SETTLED = pl.Schema(
    {
        "slot": pl.String(),
        "garment": pl.String(),
        "family": pl.String(),
        "doubtful": pl.Boolean(),
        "formality": pl.Float32(),
        "seasons": pl.UInt8(),
        "use": pl.Int8(),
        "usual audience": pl.String(),
    }
)


def _with_garments(read: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    """Adds the columns of `_SETTLED`, worked out once for each distinct mix of readings."""
    on = [
        "given",
        "slot garment",
        "said use",
        *(f"{name} {part}" for name in _SOURCES for part in ("garment", "unsure")),
    ]
    cases, settled = read.select(on).unique(), []
    for given, given_garment, use, *named in cases.iter_rows():
        slot = given if given in SLOTS else given_garment and lexicon.concepts[given_garment].slot
        claims = [
            (lexicon.concepts[name], unsure or source == "description")
            for source, name, unsure in zip(_SOURCES, named[::2], named[1::2], strict=True)
            if name
        ]
        settled.append(_settle(slot, claims, USES[use or 0], lexicon))
    cases = cases.hstack(pl.DataFrame(settled, schema=_SETTLED, orient="row"))
    return read.join(cases, on=on, how="left", nulls_equal=True, maintain_order="left")


def _settle(given: str | None, claims: list[tuple[Concept, bool]], use: str, lexicon: Lexicon) -> tuple[object, ...]:
    garment, slot, doubtful = _choose(given, claims, lexicon)
    if garment is None:
        return slot, "", "", doubtful, NEUTRAL_FORMALITY, ALL_SEASONS, USES.index(use), None
    use = garment.use or (use if slot in _CLOTHES else "everyday")
    if use == "underwear" and not given:
        slot = "none"
    formality = NEUTRAL_FORMALITY if garment.formality is None else garment.formality
    if use not in ("everyday", "carried"):
        formality = min(formality, 0.5)
    seasons = lexicon.concepts["swimwear"].seasons if use == "swim" else garment.seasons
    for other, unsure in claims:  # trousers that are described as shorts are not for winter
        if unsure and other.slot == slot:
            seasons = seasons & other.seasons or seasons
    return slot, garment.name, lexicon.family(garment), doubtful, formality, seasons, USES.index(use), garment.audience


def _choose(
    given: str | None, claims: list[tuple[Concept, bool]], lexicon: Lexicon
) -> tuple[Concept | None, str | None, bool]:
    """Garment, slot and doubt. The first sure claim sets the slot, and later ones may say more within it."""
    firm = [garment for garment, unsure in claims if not unsure and not garment.broad]
    guesses = sorted((garment for garment, _ in claims), key=lambda garment: garment.broad)
    slot = given or next((garment.slot for garment in firm or guesses), None)
    fitting = [garment for garment in firm + guesses if slot in (garment.slot, garment.either)]
    best = fitting[0] if fitting else lexicon.concepts.get(slot_word(slot) or "")
    for garment in fitting[1:]:
        assert best is not None
        vague = best.name == slot_word(slot) or (best, True) in claims
        # Shops file blazers under "coats" and shorts under "trousers", so the second word on clothes is the better.
        closer = garment in firm[1:2] and slot in _CLOTHES and not best.use and garment.name not in best.lineage
        if best.name in garment.lineage[1:] or closer or (vague and garment in firm):
            best = garment
    disputed = any(slot not in (garment.slot, garment.either) for garment in firm[1:2])
    return best, slot, not given and (not firm or disputed)
