"""How much of the exact top ten a large shop's index keeps, with and without filters, and the memory that it takes.

python benchmarks/recall.py SHOP [--shoppers 100]
"""

import argparse
from pathlib import Path

import numpy as np

from modiste.engine import Engine
from modiste.engine.filtering import allowed_by
from modiste.engine.recommending import scored, taste
from modiste.live import Live
from modiste.ranking import top
from modiste.requests import ListRequest
from modiste.store.database import Database
from modiste.store.shoppers import read_shoppers

FILTERS = ({}, {"audience": "men"}, {"slot": "shoes"}, {"slot": "top", "max_price": 15}, {"min_price": 600})


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shop", type=Path)
    parser.add_argument("--shoppers", type=int, default=100)
    options = parser.parse_args()
    database = Database(options.shop)
    with database.reading() as connection:
        users = read_shoppers(connection)["user_id"].drop_nulls().sample(options.shoppers, seed=0)
    engine = Engine(database, Live(database))
    view, queries = engine.view(), [engine.view_and_query(user)[1] for user in users]

    def indexed(query, filters):
        request = ListRequest.of(**filters)
        scores, allowed = scored(view, query, request, allowed_by(view, request))
        return top(scores, allowed.items, 10), np.packbits(allowed.items)

    lists = [[indexed(query, filters) for filters in FILTERS] for query in queries]
    print(*(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("Rss")), sep="\n")
    kept, shares = np.zeros((2, len(queries), len(FILTERS)))
    for row, query in enumerate(queries):
        exact = taste(view, query, eligible=view.available & view.state.catalog.unlike(query.trail.items))
        for column, (found, bits) in enumerate(lists[row]):
            allowed = np.unpackbits(bits, count=len(exact)).astype(bool)
            kept[row, column], shares[row, column] = np.isin(top(exact, allowed, 10), found).mean(), allowed.mean()
    for filters, share, recall in zip(FILTERS, shares.mean(axis=0), kept.mean(axis=0), strict=True):
        print(f"{filters or 'No filter'}: allows {share:.1%} of the items, keeps {recall:.1%} of the top ten")


if __name__ == "__main__":
    main()
