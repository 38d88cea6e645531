"""Writes items, training dialogues and questions in FASCODE's formats, with a signal that only the dialogues carry.

    python benchmarks/planted_dialogues.py FOLDER
    modiste paper table6 FOLDER/questions.dev FOLDER/items.txt FOLDER/dialogues.txt

Each item suits one occasion, and its text does not say which. A question's best outfit has four pieces that suit its
occasion, the next has two and the last has none. The sentences are model-written.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

OCCASIONS = ("면접", "소풍", "결혼식", "등산", "데이트", "여행")
REQUESTS = ("{}에 입고 갈 옷을 추천해 주세요.", "내일 {} 때 입을 코디 좀 보여 주세요.", "{}에는 뭘 입으면 좋을까요?")
TYPES = (("O", "JK"), ("T", "SH"), ("B", "PT"), ("S", "SE"))
ASPECTS = {
    "C": ("검정 색상", "베이지 색상", "파란 색상"),
    "M": ("부드러운 소재", "두꺼운 소재"),
    "E": ("무난한 느낌", "세련된 느낌"),
}
ITEMS_OF_A_KIND = 3  # for each type and occasion

Rails = dict[tuple[str, str], list[str]]


def write_planted(folder: Path, rng: random.Random, dialogues: int = 600, questions: int = 200) -> tuple[Path, ...]:
    numbers = iter(rng.sample(range(1000), len(TYPES) * len(OCCASIONS) * ITEMS_OF_A_KIND))
    rails = {
        (code, occasion): [f"{code}-{next(numbers):03}" for _ in range(ITEMS_OF_A_KIND)]
        for _, code in TYPES
        for occasion in OCCASIONS
    }
    files = {
        "questions.dev": [*(line for number in range(questions) for line in _question(number, rails, rng)), "; end"],
        "items.txt": [
            f"{item}\t{slot}\t{code}\t{aspect}\t{rng.choice(texts)}"
            for slot, code in TYPES
            for item in sorted(item for occasion in OCCASIONS for item in rails[code, occasion])
            for aspect, texts in ASPECTS.items()
        ],
        "dialogues.txt": [f"{n}\t{line}" for _ in range(dialogues) for n, line in enumerate(_dialogue(rails, rng))],
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n", encoding="cp949")
    return tuple(folder / name for name in files)


def _piece(rails: Rails, code: str, occasion: str, suits: bool, rng: random.Random) -> str:
    return rng.choice(rails[code, occasion if suits else rng.choice([o for o in OCCASIONS if o != occasion])])


def _dialogue(rails: Rails, rng: random.Random) -> Iterator[str]:
    occasion, fails = rng.choice(OCCASIONS), rng.random() < 0.1
    yield "<CO>\t안녕하세요. 무엇을 도와드릴까요?\tINTRO"
    yield f"<US>\t{rng.choice(REQUESTS).format(occasion)}"
    for _, code in TYPES:
        yield "<CO>\t잠시만 기다려 주세요.\tWAIT"
        giving_up = fails and code == TYPES[-1][1]
        if giving_up or rng.random() < 0.4:
            yield f"<AC>\t{_piece(rails, code, occasion, False, rng)}"
            yield "<US>\t이건 별로예요. 다른 걸로 보여 주세요.\tUSER_FAIL"
        if not giving_up:
            yield f"<AC>\t{_piece(rails, code, occasion, True, rng)}"
            yield "<US>\t마음에 들어요.\tUSER_SUCCESS"
    yield "<CO>\t이용해 주셔서 감사합니다.\tCLOSING"


def _question(number: int, rails: Rails, rng: random.Random) -> Iterator[str]:
    occasion = rng.choice(OCCASIONS)
    yield f"; {number}"
    yield f"US\t{rng.choice(REQUESTS).format(occasion)}"
    for rank, count in enumerate((4, 2, 0), 1):
        suiting = rng.sample(TYPES, count)
        yield f"R{rank}\t{' '.join(_piece(rails, kind[1], occasion, kind in suiting, rng) for kind in TYPES)}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    write_planted(parser.parse_args().folder, random.Random(0))
