"""How often slot and audience are right on a labelled sample of a catalog.

    python benchmarks/slots.py items.csv --sample 100 --seed 1 > sample.csv   # raw rows to label, with no output shown
    python benchmarks/slots.py items.csv --labels labels.csv

The labels have the columns item_id, slot and audience. Where a row allows two answers, separate them with `|`.
Photos are not used, so neighbours are found by text alone.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
import polars as pl

from modiste.catalog import AUDIENCES, CATALOG, SLOTS
from modiste.encoders import ContentEncoder
from modiste.formats import read_files
from modiste.language import fill_from_neighbours, load_lexicon, read_traits
from modiste.tables import ITEMS, completed


def read_rows(path: Path) -> pl.DataFrame:
    return pl.concat([part.rows for part in read_files([path]) if part.kind == "items"], how="diagonal")


def as_catalog(rows: pl.DataFrame) -> pl.DataFrame:
    if pairs := [pl.struct(name=pl.lit(name), value=name) for name in rows.columns if name not in ITEMS]:
        filled = pl.element().struct.field("value").is_not_null()
        rows = rows.with_columns(attributes=pl.concat_list(pairs).list.filter(filled))
    return completed(rows, CATALOG)


def answers(items: pl.DataFrame) -> pl.DataFrame:
    no_photos = np.zeros((len(items), 0), np.float32), np.zeros(len(items), bool)
    content = ContentEncoder.fit(items, *no_photos).encode(items, *no_photos)
    traits = fill_from_neighbours(read_traits(items, load_lexicon()), content)
    return items.select("item_id", "category", "title").with_columns(
        found_slot=np.array(SLOTS)[traits.slot], found_audience=np.array(AUDIENCES)[traits.audience]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("items", type=Path)
    task = parser.add_mutually_exclusive_group(required=True)
    task.add_argument("--labels", type=Path)
    task.add_argument("--sample", type=int)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rows = read_rows(args.items)
    if args.sample:
        rows.sample(args.sample, seed=args.seed).write_csv(sys.stdout)
        return
    labels = pl.read_csv(args.labels, infer_schema=False)
    judged = labels.join(answers(as_catalog(rows)), on="item_id", how="left")
    for fact in ("slot", "audience"):
        right = pl.col(fact).str.split("|").list.contains(pl.col(f"found_{fact}")).fill_null(False)
        wrong = judged.filter(~right).select("item_id", "category", "title", fact, f"found_{fact}")
        print(f"{fact}: {len(judged) - len(wrong)} of {len(judged)} right")
        for row in wrong.iter_rows():
            print("  ", *row, sep=" | ")


if __name__ == "__main__":
    main()
