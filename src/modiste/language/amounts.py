"""Budgets and sizes in a message. Each reader also returns the message without what it has read."""

import re

_AMOUNT = r"(?<![\d.,])(\d{1,3}(?:,\d{3}){1,3}|\d{1,12}(?:[.,]\d{1,2})?)(?!\d)\s?(k\b|만|천)?"
_CURRENCY = r"(?:[$€£₩]|(?:dollars?|bucks|euros?|pounds?|quid|usd|eur|gbp|won|krw)\b|원|달러|유로)"
_LIMIT = (
    r"(?:\b(?:under|below|within|up to|at most|less than|no more than|not over|max(?:imum)?|spend|"
    r"budget(?: is| of|:)?)|예산[은이]?)(?: about| around)?"
)
_NOT_MONEY = r"(?!\s?(?:degrees?|°|cm|mm|inch|years?|days?|minutes|hours|pieces|items|%|도|살|세))"
_FLOOR = re.compile(r"(?<!no )(?<!not )\b(?:over|above|at least|more than) $")
_BUDGET = re.compile(
    rf"{_LIMIT}\s?(?:[$€£₩]\s?)?{_AMOUNT}{_NOT_MONEY}\s?{_CURRENCY}?"
    rf"|[$€£₩]\s?{_AMOUNT}|{_AMOUNT}\s?{_CURRENCY}(?! ?이상)"
)
_MULTIPLES = {"k": 1_000, "천": 1_000, "만": 10_000}

_SYSTEM = r"(?:us|uk|eu|fr|it|kr)"
_LETTERS = r"(?:x{0,3}[sl]|m|[23]xl|(?:extra[- ]|x{1,2}[- ]?)?(?:small|large)|medium)"
_VALUE = rf"(?:(?:{_SYSTEM} ?)?\d{{1,3}}(?:\.5)?(?!\d)|{_LETTERS}(?![a-z]))"
_VALUES = rf"{_VALUE}(?:(?: or |/){_VALUE}){{0,3}}"
_SIZE = re.compile(
    rf"(?:\bsizes?(?: is|:)? |사이즈[는가]? ?)(?:an? )?({_VALUES})"
    rf"|(?<![a-z\d])({_VALUES}) ?사이즈"
    rf"|\b((?:uk|eu|fr|kr) ?\d{{1,3}}(?:\.5)?|w\d\d|x{{1,3}}[sl])\b"
    rf"|\bi(?:['’]?m| am| wear| take) an? ({_VALUES})(?= ?(?:$|[,.;]|in\b|and\b))"
    rf"|\b(waist \d\d)\b"
)
SIZE_MARK = "sizemark"  # stands where a size was, so that it binds to a garment as any other word does


def take_budget(text: str) -> tuple[float | None, str]:
    budget, text = None, re.sub(r"(?<=\d)만 ?(\d)천", r".\1만", text)  # 3만 5천 is 3.5만
    for match in _BUDGET.finditer(text):
        if not _FLOOR.search(text, max(0, match.start() - 20), match.start()):
            number, *multiple = (group for group in match.groups() if group)
            plain = re.sub(r",(?=\d{3})", "", number).replace(",", ".")
            budget = float(plain) * (_MULTIPLES[multiple[0]] if multiple else 1)
    return budget, _BUDGET.sub(" ", text)


def take_sizes(text: str) -> tuple[list[list[str]], str]:
    """The sizes named at each `SIZE_MARK` of the returned text."""
    found = [next(group for group in match.groups() if group) for match in _SIZE.finditer(text)]
    sizes = [[size.upper() for size in re.split(" or |/", values)] for values in found]
    return sizes, _SIZE.sub(f" {SIZE_MARK} ", text.replace(SIZE_MARK, " "))
