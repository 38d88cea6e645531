"""TF-IDF over an item's attribute values and the words of its text."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from modiste.content import Floats
from modiste.tables import VALUE_SEPARATOR

MAX_TERMS = 100_000

_NAMED_COLUMNS = ("category", "brand", "colour", "audience")
_PRICE_BANDS = ("lowest", "low", "middle", "high", "highest")
_LONGEST_VALUE = 60  # characters. Anything longer is prose, and counts only by its words
_LONGEST_TEXT = 4000
_CHUNK = 50_000  # items at a time, which bounds the memory that their words take
# What a term counts for, by where it stands.
_VALUE, _TITLE_WORD, _VALUE_WORD, _DESCRIPTION_WORD = 1.0, 1.0, 0.5, 0.4

_STOP_WORDS = """a an and are as at be by for from has have in is it its of on or our that the this to was will with
you your nbsp amp"""
# Korean joins particles and endings to its words. Two syllables must be left, so that 하이 keeps its 이.
_KOREAN_ENDINGS = "입니다|합니다|하면서|스러운|스럽게|적인|으로|에서|하고|하게|하며|하여|[은는이가을를의에와과로한함]"
_KOREAN_STEM = r"^(\p{Hangul}{2,}?)(?:" + _KOREAN_ENDINGS + ")$"


@dataclass(frozen=True)
class WordEncoder:
    terms: list[str]  # one to a column: "colour=navy" for an attribute's value, "linen" for a word
    rarity: Floats  # inverse document frequency
    price_edges: Floats  # between the price bands

    @classmethod
    def fit(cls, items: pl.DataFrame) -> "WordEncoder":
        prices = items["price"].drop_nulls().to_numpy()
        cuts = np.linspace(0, 1, len(_PRICE_BANDS) + 1)[1:-1]
        edges = (np.quantile(prices, cuts) if len(prices) else np.zeros(0)).astype(np.float32)
        counts = pl.concat([_terms(chunk, edges).group_by("term").len() for chunk in _chunks(items)])
        # A term that one item alone has links it to nothing, but a small shop's next item may share it.
        kept = (
            counts.group_by("term")
            .agg(pl.col("len").sum())
            .filter(pl.col("len") >= (2 if len(items) > 200 else 1))
            .sort("len", "term", descending=[True, False])
            .head(MAX_TERMS)
        )
        rarity = np.log((1 + len(items)) / (1 + kept["len"].to_numpy())) + 1
        return cls(kept["term"].to_list(), rarity.astype(np.float32), edges)

    def encode(self, items: pl.DataFrame) -> csr_array:
        columns = pl.DataFrame({"term": self.terms}, {"term": pl.String}).with_row_index("column")
        found = pl.concat(
            [_terms(chunk, self.price_edges).join(columns, on="term").drop("term") for chunk in _chunks(items)]
        )
        rows, places = (found[name].to_numpy().astype(np.int32) for name in ("row", "column"))
        values = found["weight"].to_numpy() * self.rarity[places]
        values /= np.sqrt(np.bincount(rows, values**2))[rows]
        return csr_array((values.astype(np.float32), (rows, places)), shape=(len(items), len(self.terms)))


def _chunks(items: pl.DataFrame) -> list[pl.DataFrame]:
    numbered = items.with_row_index("row")
    return [numbered.slice(start, _CHUNK) for start in range(0, max(1, len(items)), _CHUNK)]


def _terms(items: pl.DataFrame, price_edges: Floats) -> pl.DataFrame:
    """Each item's distinct terms: row, term and weight."""
    values = _values(items)
    named = pl.concat_str("name", pl.lit("="), "value")
    short = pl.col("value").str.len_chars() <= _LONGEST_VALUE
    priced = items.filter(pl.col("price").is_not_null())
    bands = np.searchsorted(price_edges, priced["price"].to_numpy().astype(np.float32))
    band_terms = pl.Series([f"price={band}" for band in _PRICE_BANDS]).gather(bands)
    parts = [
        (values.filter(short).select("row", term=named), _VALUE),
        (priced.select("row", term=band_terms), _VALUE),
        (_words(values, "value"), _VALUE_WORD),
        (_words(items, "title"), _TITLE_WORD),
        (_words(items, "description"), _DESCRIPTION_WORD),
    ]
    weighted = pl.concat([terms.with_columns(weight=pl.lit(weight, pl.Float64)) for terms, weight in parts])
    return weighted.group_by("row", "term").agg(pl.col("weight").max())


def _values(items: pl.DataFrame) -> pl.DataFrame:
    """A row for each value of each attribute: row, name and value."""
    named = items.unpivot(_NAMED_COLUMNS, index="row", variable_name="name")
    others = items.select("row", "attributes").explode("attributes").unnest("attributes")
    return (
        pl.concat([named, others])
        .with_columns(pl.col("value").str.split(VALUE_SEPARATOR))
        .explode("value")
        .with_columns(pl.col("name", "value").str.normalize("NFKC").str.to_lowercase().str.strip_chars())
        .filter(pl.col("value") != "")
    )


def _words(rows: pl.DataFrame, column: str) -> pl.DataFrame:
    # Catalogs repeat their texts, so each distinct one is split once.
    text = pl.col(column).str.head(_LONGEST_TEXT).str.replace_all(r"</?[a-zA-Z][^<>]*>|https?://\S+", " ")
    words = text.str.normalize("NFKC").str.to_lowercase().str.extract_all(r"\p{L}[\p{L}\p{M}]+|\p{Hangul}")
    split = (
        rows.select(pl.col(column).drop_nulls().unique())
        .with_columns(term=words)
        .explode("term")
        .filter(~pl.col("term").is_in(_STOP_WORDS.split()))
        .with_columns(pl.col("term").str.replace(_KOREAN_STEM, "$1"))
    )
    return rows.select("row", column).join(split, on=column).select("row", "term")
