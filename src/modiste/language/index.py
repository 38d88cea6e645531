"""What each item is and says, in the form that a brief is matched against."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from modiste.catalog import SLOTS
from modiste.content import Floats, Numbers
from modiste.language.brief import Wish
from modiste.language.classes import Sorter
from modiste.language.lexicon import Lexicon, slot_word
from modiste.language.reading import about_itself
from modiste.language.text import spelled, terms_of
from modiste.language.traits import Traits, attribute_text
from modiste.records import with_rows

IS = 1.0  # the strength of what an item's name and traits say
MENTIONS = 0.4  # of what its other text says
MAX_TERMS = 100_000

_TEXT_LIMIT = 1500  # characters read of an item's description, and of its attributes
_CHUNK = 50_000
_DENIED = r"(?i)\b(no|not|non|without)[ -]\w+|[가-힣]+ ?(거의 |전혀 )?(않|없)[가-힣]*"
_PER_ITEM = ("slot", "audience", "formality", "seasons", "use")
_ROWS = ("says", "moods", *_PER_ITEM)
_MOST_UNSORTED = 5_000  # edited items, each a class of its own, before all are sorted again


@dataclass(frozen=True)
class Meanings:
    """What a shop's conversations have taught of some words."""

    words: list[str]  # by `meaning_key`
    weights: csr_array  # a row to a word, over the columns of the index
    favourites: csr_array  # a row to a word, over the items as they were numbered then

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}


def meaning_key(wish: Wish) -> str:
    return terms_of(wish.name)[0] if wish.kind == "word" and wish.name.isascii() else wish.name


@dataclass(frozen=True)
class RequestIndex:
    """One row to an item. A column is a concept of the lexicon, or a term: an English word or two Korean syllables."""

    concepts: list[str]
    terms: list[str]
    rarity: Floats  # of each column, the concepts first: 0 where every item has it, 1 where one has
    says: csr_array
    moods: csr_array  # rows of unit length, for telling whether items share a mood
    slot: NDArray[np.int8]
    audience: NDArray[np.int8]
    formality: Floats
    seasons: NDArray[np.uint8]
    use: NDArray[np.int8]
    meanings: Meanings | None = None
    numbers: Numbers | None = None  # of the items in the whole catalog, if these are only some

    @classmethod
    def build(cls, items: pl.DataFrame, traits: Traits, lexicon: Lexicon) -> "RequestIndex":
        sample = items.sample(min(len(items), _CHUNK), seed=0)
        counts = _terms(_texts(sample, lexicon)).unique(["item", "name"]).group_by("name").len()
        terms = counts.sort("len", "name", descending=[True, False])["name"].head(MAX_TERMS).to_list()
        concepts = [name for name, concept in lexicon.concepts.items() if concept.kind not in ("grammar", "audience")]
        says = _says(items, traits, lexicon, concepts, terms)
        holders = np.bincount(says.indices, minlength=says.shape[1])
        rarity = (np.log((len(items) + 2) / np.maximum(holders, 1)) / np.log(len(items) + 2)).astype(np.float32)
        moods = _moods(says, rarity, concepts, lexicon)
        return cls(concepts, terms, rarity, says, moods, *(getattr(traits, name) for name in _PER_ITEM))

    def __len__(self) -> int:
        return len(self.slot)

    def rows_for(self, items: pl.DataFrame, traits: Traits, lexicon: Lexicon) -> "RequestIndex":
        """An index of other items, with these columns and weights."""
        says = _says(items, traits, lexicon, self.concepts, self.terms)
        moods = _moods(says, self.rarity, self.concepts, lexicon)
        return replace(self, says=says, moods=moods, **{name: getattr(traits, name) for name in _PER_ITEM})

    def with_rows(self, numbers: Numbers, rows: "RequestIndex") -> "RequestIndex":
        """With `rows` at `numbers`: changed items, and new ones that follow the last. No other item's score changes."""
        index = replace(self, **{name: with_rows(getattr(self, name), numbers, getattr(rows, name)) for name in _ROWS})
        kept: dict[str, Any] = {"concept_columns": self.concept_columns, "term_columns": self.term_columns}
        if "sorter" in vars(self) and len(self.sorter.changed) + len(numbers) <= _MOST_UNSORTED:
            kept["sorter"] = self.sorter.with_items(numbers, len(index))
        vars(index).update(kept)
        return index

    def take(self, items: Numbers) -> "RequestIndex":
        rows = {name: getattr(self, name)[items] for name in _ROWS}
        taken = replace(self, numbers=items if self.numbers is None else self.numbers[items], **rows)
        # Building the look-ups again would cost more than the scoring that follows.
        vars(taken).update(concept_columns=self.concept_columns, term_columns=self.term_columns)
        return taken

    def has_learnt(self, wish: Wish) -> bool:
        return self.meanings is not None and meaning_key(wish) in self.meanings.rows

    def learnt(self, wish: Wish) -> Floats:
        """How far each item is what a word that `has_learnt` has come to mean, from 0 to 1."""
        meaning, favourites = self.meaning(wish)
        degrees = np.minimum((self.says[:, meaning.indices] > 0) @ meaning.data, 1).astype(np.float32)
        degrees[favourites] = 1
        return degrees

    def meaning(self, wish: Wish) -> tuple[csr_array, Numbers]:
        """A learnt word's one row of weights, and its favourites among these items."""
        assert self.meanings is not None
        row = [self.meanings.rows[meaning_key(wish)]]
        favourites = self.meanings.favourites[row].indices
        places = favourites if self.numbers is None else np.flatnonzero(np.isin(self.numbers, favourites))
        return self.meanings.weights[row], places.astype(np.int32)

    @cached_property
    def sorter(self) -> Sorter:
        holds = csr_array((self.says.data >= IS, self.says.indices, self.says.indptr), self.says.shape)
        return Sorter.of(holds, [getattr(self, name) for name in _PER_ITEM])

    @cached_property
    def concept_columns(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.concepts)}

    @cached_property
    def term_columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms, len(self.concepts))}


def _texts(items: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    """Two rows to an item: its name, and the rest."""
    values = pl.col("attributes").list.eval(pl.element().struct.field("value")).list.join("|")
    name = ["title", "category", "brand", attribute_text(items, lexicon.columns["fabric"]).str.extract(r"^([^|]*)")]
    rest = ["colour", pl.col("description").str.slice(0, _TEXT_LIMIT), values.str.slice(0, _TEXT_LIMIT)]
    return pl.concat(
        items.select(
            item=pl.int_range(pl.len(), dtype=pl.Int32),
            text=about_itself(pl.concat_str(parts, separator="|", ignore_nulls=True)).str.replace_all(_DENIED, "|"),
            strength=pl.lit(strength, pl.Float32),
        )
        for parts, strength in ((name, IS), (rest, MENTIONS))
    )


def _terms(texts: pl.DataFrame) -> pl.DataFrame:
    words = texts.select("item", "strength", word=spelled(pl.col("text")).str.extract_all(r"\w{2,}")).explode("word")
    distinct = words["word"].drop_nulls().unique()
    pairs = [(word, term) for word in distinct for term in terms_of(word)]
    split = pl.DataFrame(pairs, {"word": pl.String, "name": pl.String}, orient="row")
    return words.join(split, on="word").select("item", "name", "strength")


def _concepts(texts: pl.DataFrame, traits: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    meanings = pl.DataFrame(
        [(form, p.concept.name, p.concept.kind) for form, p in lexicon.phrases.items() if p.concept],
        schema=["form", "concept", "kind"],
        orient="row",
    )
    found = texts.select("item", "strength", form=lexicon.found_in(pl.col("text"))).explode("form")
    found = found.join(meanings, on="form").join(traits.select("item", "slot"), on="item")
    slots = {name: SLOTS.index(c.slot) for name, c in lexicon.concepts.items() if c.slot}
    garment_slot = pl.col("concept").replace_strict(slots, default=None, return_dtype=pl.Int8)
    # Traits have settled garment and colour. Text may add shades, but "goes well with jeans" is not about a shoe.
    found = found.filter(garment_slot.is_null() | (garment_slot == pl.col("slot"))).select(
        "item",
        "concept",
        strength=pl.when(pl.col("kind").is_in(["garment", "colour"])).then(MENTIONS).otherwise("strength"),
    )
    settled = [traits.select("item", concept=name, strength=pl.lit(IS)) for name in ("garment", "colour")]
    lineages = pl.DataFrame(
        [(name, wider) for name, concept in lexicon.concepts.items() for wider in concept.lineage],
        schema=["concept", "name"],
        orient="row",
    )
    stated = pl.concat([found, *settled], how="vertical_relaxed")
    # Trousers in denim are jeans, though no field says so.
    for name, concept in lexicon.concepts.items():
        if (
            concept.kind == "garment"
            and len(concept.parents) == 2
            and lexicon.concepts[concept.parents[1]].kind == "fabric"
            and concept.parents[0] != slot_word(concept.slot)
        ):
            kind, look = (stated.filter(pl.col("concept") == parent) for parent in concept.parents)
            both = kind.filter(pl.col("strength") == IS).join(look, on="item", how="semi")
            settled.append(both.with_columns(concept=pl.lit(name), strength=pl.lit(MENTIONS)))
    stated = pl.concat([found, *settled], how="vertical_relaxed")
    return stated.join(lineages, on="concept").select("item", "name", pl.col("strength").cast(pl.Float32))


def _says(items: pl.DataFrame, traits: Traits, lexicon: Lexicon, concepts: list[str], terms: list[str]) -> csr_array:
    width, blocks = len(concepts) + len(terms), []
    columns = (
        pl.DataFrame({"name": concepts}).with_row_index("column"),
        pl.DataFrame({"name": terms}, {"name": pl.String}).with_row_index("column", len(concepts)),
    )
    for start in range(0, max(len(items), 1), _CHUNK):
        chunk, rows = items.slice(start, _CHUNK), slice(start, start + _CHUNK)
        texts = _texts(chunk, lexicon)
        facts = pl.DataFrame({name: getattr(traits, name)[rows] for name in ("slot", "garment", "colour")})
        facts = facts.with_columns(
            pl.col("garment", "colour").cast(pl.String), item=pl.int_range(pl.len(), dtype=pl.Int32)
        )
        found = (_concepts(texts, facts, lexicon), _terms(texts))
        cells = pl.concat(part.join(known, on="name") for part, known in zip(found, columns, strict=True))
        cells = cells.group_by("item", "column").agg(pl.col("strength").max())
        at = cells["item"].to_numpy(), cells["column"].cast(pl.Int32).to_numpy()
        blocks.append(csr_array((cells["strength"].to_numpy(), at), shape=(len(chunk), width)))
    return vstack(blocks, format="csr")


def _moods(says: csr_array, rarity: Floats, concepts: list[str], lexicon: Lexicon) -> csr_array:
    kinds = [lexicon.concepts[name].kind if name in lexicon.concepts else None for name in concepts]
    columns = np.flatnonzero([kind in ("mood", "occasion", "season", "weather") for kind in kinds])
    moods = says[:, : len(concepts)].tocsr()
    weights = np.zeros(len(concepts), np.float32)
    weights[columns] = rarity[columns]
    moods.data = weights[moods.indices]
    moods.eliminate_zeros()
    lengths = np.sqrt(moods.power(2).sum(axis=1))
    moods.data /= np.repeat(lengths, np.diff(moods.indptr))
    return moods
