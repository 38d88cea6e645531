"""How often the outfit that the stylist ends on obeys a shopper's wishes.

    python benchmarks/chat_obedience.py SHOP ac_eval_t1.dev labels.csv   # FASCODE: the shopper's turns are replayed
    python benchmarks/chat_obedience.py SHOP test.csv labels.csv         # a table with a `request` column

The labels have a row to a wish: question (counted from 0), wanted (true or false), and the patterns name, text and
colour. One piece must match all three, or for an unwanted wish none may. They are matched against the catalog's raw
fields, so the lexicon has no part in its own marking. A wish that no item of the shop meets is left out, and a reply
with no outfit meets nothing. Every even-numbered question is replayed, to count such replies.
"""

import argparse
import re
from pathlib import Path

import polars as pl

from modiste import Shop
from modiste.formats.fascode import read_ranked_dialogues
from modiste.live import Live
from modiste.store.database import Database

FIELDS = ("name", "text", "colour")


def messages_of(path: Path) -> list[list[str]]:
    if path.suffix == ".csv":
        return [[request] for request in pl.read_csv(path)["request"]]
    return [[text for who, text in talk.turns if who == "shopper"] for talk in read_ranked_dialogues(path)]


def raw_fields(folder: Path) -> dict[str, dict[str, str]]:
    fields = {}
    for item in Live(Database(folder)).state().catalog.frame.iter_rows(named=True):
        pairs = [(pair["name"], pair["value"]) for pair in item["attributes"]]
        name = " ".join(filter(None, (item["category"], item["slot"], item["title"])))
        colours = [item["colour"] or "", *(value for key, value in pairs if "colo" in key)]
        text = " | ".join([name, item["description"] or "", *(value for _, value in pairs)])
        fields[item["item_id"]] = {"name": name, "text": text, "colour": " | ".join(colours)}
    return fields


def matches(wish: dict, item: dict[str, str]) -> bool:
    return all(re.search(wish[field] or "", item[field], re.IGNORECASE) for field in FIELDS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("shop", "questions", "labels"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--failures", action="store_true", help="print each wish that was not obeyed")
    args = parser.parse_args()
    shop, items, questions = Shop(args.shop), raw_fields(args.shop), messages_of(args.questions)

    last = {}
    for number in range(0, len(questions), 2):
        chat = shop.chat()
        last[number] = [chat.say(message) for message in questions[number]][-1]
    marks = []
    for wish in pl.read_csv(args.labels).iter_rows(named=True):
        reply = last[wish["question"]]
        if wish["wanted"] and not any(matches(wish, item) for item in items.values()):
            continue
        pieces = [items[item] for item in reply.outfits[0].item_ids] if reply.outfits else []
        obeyed = bool(pieces) and any(matches(wish, piece) for piece in pieces) == wish["wanted"]
        marks.append({"question": wish["question"], "obeyed": obeyed})
        if args.failures and not obeyed:
            print(*wish.values(), [piece["name"] for piece in pieces], [label for _, label in reply.brief.chips])
    wishes = pl.DataFrame(marks)["obeyed"]
    requests = pl.DataFrame(marks).group_by("question").agg(pl.col("obeyed").all())["obeyed"]
    print(f"wishes obeyed: {wishes.sum()} of {len(wishes)} ({wishes.mean():.1%})")
    print(f"requests obeyed in full: {requests.sum()} of {len(requests)} ({requests.mean():.1%})")
    print(f"conversations that end with no outfit: {sum(not reply.outfits for reply in last.values())} of {len(last)}")


if __name__ == "__main__":
    main()
