"""Lists of ratings with no header, as of Epinions and Amazon."""

import re

_ASIN = re.compile(r"B[0-9A-Z]{9}|\d{9}[\dX]")


def rating_columns(rows: list[list[str]]) -> list[str] | None:
    """The columns of ratings that have no header: shopper, item, stars and perhaps Unix time."""
    rows = [row for row in rows[:-1] or rows if row]  # the sample may end inside its last row
    if not rows or len(rows[0]) not in (3, 4):
        return None
    if not all(re.fullmatch(r"([0-9]|10)(\.\d+)?( -?\d+(\.0)?)?", " ".join(row[2:])) for row in rows):
        return None
    # Amazon's files of 2018 put the item first.
    item_first = all(_ASIN.fullmatch(row[0]) and row[1].startswith("A") for row in rows)
    return [*(("item_id", "user_id") if item_first else ("user_id", "item_id")), "rating", "timestamp"][: len(rows[0])]
