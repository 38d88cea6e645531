"""How long the stylist takes over a message, the write to the store included. The target is 100 ms.

    python benchmarks/chat.py SHOP [--user ID]

The conversations are model-written. One pass over them comes first and is not timed: it loads the model and Kiwi.
They are stored, so run it on a copy of a shop.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from modiste import Shop

CONVERSATIONS = (
    "Something for a rainy date|women|no skirts|the second one|keep the jacket, different shoes|warmer|cheaper|"
    "actually a skirt is fine|show me more|the first one|I'll take it",
    "smart casual for a first date, I'm a guy|autumn|a navy blazer and a white shirt|none of these|swap the trousers "
    "for jeans|how long is delivery?|blak boots|the last one|start over",
    "a purple leather jumpsuit, a straw hat and silver sandals for a summer wedding|no heels|another colour|asdf",
    "가을 결혼식 하객룩 추천해주세요|치마는 싫어요|두 번째|자켓은 그대로 두고 신발만 바꿔주세요|"
    "더 따뜻하게|이걸로 할게요",
)


def timed_pass(shop: Shop, user: str | None) -> list[tuple[float, float]]:
    """The clock's and the processor's milliseconds for each message."""
    times = []
    for conversation in CONVERSATIONS:
        chat = shop.chat(user=user)
        for message in conversation.split("|"):
            clock, processor = time.perf_counter(), time.process_time()
            chat.say(message)
            times.append((1000 * (time.perf_counter() - clock), 1000 * (time.process_time() - processor)))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shop", type=Path)
    parser.add_argument("--user")
    parser.add_argument("--passes", type=int, default=10)
    args = parser.parse_args()
    shop = Shop(args.shop)
    timed_pass(shop, args.user)
    times = np.array([pair for _ in range(args.passes) for pair in timed_pass(shop, args.user)])
    for name, column in zip(("clock", "processor"), times.T, strict=True):
        median, high, most = np.percentile(column, [50, 95, 100])
        print(f"{name}: median {median:.0f} ms, 95th percentile {high:.0f} ms, most {most:.0f} ms, of {len(column)}")


if __name__ == "__main__":
    main()
