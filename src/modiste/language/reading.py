"""What one field of an item says: a title, a category or an attribute."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

import polars as pl

from modiste.language.lexicon import ALL_SEASONS, USES, Concept, Lexicon, Phrase

# Sentences about other products, which must lend this one neither colour nor type.
_ABOUT_OTHERS = (
    r"(?i)\b(also (available|comes?|offered)|other colou?rs|shown (here )?with|model (is wearing|wears)|shop (our|the)"
    r"|(pair|wear|style|team|match)(s|ed)? (it |them |this |yours |well |perfectly )*(with|over|under)"
    r"|(goes|go|great) with|also in)\b[^.!?\n|]*|[^.!?\n|]*(색상도|컬러도|함께 (입|코디|매치))[^.!?\n|]*"
)
_LISTS = ("<comma>", "<and>", "<or>")
_SUBORDINATES = ("<with>", "<in>")


class Reading(NamedTuple):
    garment: str | None = None
    unsure: bool = False  # the garment is a guess: a weak word, or one of a list that spans slots
    colour: str | None = None
    audience: str | None = None
    baby: bool = False
    use: int | None = None
    seasons: int = ALL_SEASONS
    formality: float | None = None


_SCHEMA = pl.Schema(
    {
        "garment": pl.String(),
        "unsure": pl.Boolean(),
        "colour": pl.String(),
        "audience": pl.String(),
        "baby": pl.Boolean(),
        "use": pl.Int8(),
        "seasons": pl.UInt8(),
        "formality": pl.Float32(),
    }
)


def about_itself(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(_ABOUT_OTHERS, " ")


def read_field(texts: pl.Series, lexicon: Lexicon) -> pl.DataFrame:
    """A `Reading` for each row. Texts that hold the same phrases are read once."""
    rows = texts.fill_null("").to_frame("text")
    phrases = lexicon.found_in(about_itself(pl.col("text"))).list.join("|")
    distinct = rows.unique().with_columns(phrases=phrases)
    keys = distinct["phrases"].unique()
    found = [_read([lexicon.phrases[form] for form in key.split("|") if form]) for key in keys]
    readings = pl.DataFrame(found, schema=_SCHEMA, orient="row").with_columns(keys)
    by_text = distinct.join(readings, on="phrases")
    return rows.join(by_text, on="text", how="left", maintain_order="left").select(_SCHEMA.names())


def _read(phrases: list[Phrase]) -> Reading:
    concepts = [phrase.concept for phrase in phrases if phrase.concept]
    garment, unsure = _garment(concepts)
    if garment is None or garment.broad:
        weak, _ = _garment([concept for phrase in phrases if (concept := phrase.weak or phrase.concept)])
        if weak is not garment and (garment is None or garment.use is None):
            garment, unsure = weak, True
    # A shade alone ("dark") is no colour.
    colour = next((c.name for c in concepts if c.kind == "colour" and not c.broad), None)
    seasons, formalities = ALL_SEASONS, []
    for concept in concepts:
        if concept.name == "<with>":  # "with fur trim" does not make it a fur
            break
        if concept.kind in ("fabric", "detail", "season"):
            seasons = seasons & concept.seasons or seasons | concept.seasons
        if concept.kind in ("fabric", "detail", "mood") and concept.formality is not None:
            formalities.append(concept.formality)
    uses = {USES.index(c.use) for c in concepts if c.use and (c.kind == "occasion" or c.broad)}
    return Reading(
        garment.name if garment else None,
        unsure,
        colour,
        _audience({c.audience for c in concepts if c.kind == "audience"}),
        any(c.name == "baby" for c in concepts),
        None if not uses or USES.index("everyday") in uses else max(uses),
        seasons,
        sum(formalities) / len(formalities) if formalities else None,
    )


def _audience(named: set[str | None]) -> str | None:
    if "children" in named and not named & {"women", "men"}:
        return "children"
    adults = named - {"children"}
    return "anyone" if len(adults) > 1 else next(iter(adults), None)


def _garment(concepts: list[Concept]) -> tuple[Concept | None, bool]:
    """The garment that a name, or several values such as tags, are about, and whether they span slots."""
    values = [_heads(value) for stop, value in groupby(concepts, lambda c: c.name == "<stop>") if not stop]
    # "Clothing, Shoes & Jewellery" names a department, and says nothing of the item.
    values = [heads for heads in values if not (_span_slots(heads) and any(head.broad for head in heads))]
    alone = [heads[0] for heads in values if len(heads) == 1 and not heads[0].broad]
    every = [head for heads in values for head in heads]
    heads = alone or [head for head in every if not head.broad] or every
    if not heads:
        return None, False
    slot = Counter(head.slot for head in heads).most_common(1)[0][0]
    best = next(head for head in heads if head.slot == slot)
    for head in heads:
        if best.name in head.lineage:
            best = head
    return best, _span_slots([best, *heads])


def _span_slots(garments: list[Concept]) -> bool:
    return any(garments[0].slot not in (garment.slot, garment.either) for garment in garments)


def _heads(concepts: Iterable[Concept]) -> list[Concept]:
    """In both languages a name ends in its noun: a "dress shirt" is a shirt, and a "shirt dress" is a dress."""
    heads: list[Concept] = []
    new_name, new_level = True, False
    for concept in concepts:
        if concept.name in _SUBORDINATES and heads:
            break
        new_name |= concept.name in _LISTS
        new_level |= concept.name == "<under>"
        if concept.kind != "garment":
            continue
        if new_level:
            heads = [concept]
        elif new_name:
            heads.append(concept)
        elif not concept.broad and concept.name not in heads[-1].lineage:  # a "turtleneck top" stays a turtleneck
            heads[-1] = concept
        new_name = new_level = False
    return heads
