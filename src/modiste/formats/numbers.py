"""Numbers as people write them: `1.234,50 €`, `$2,030`, `(3)`."""

import re
import unicodedata
from dataclasses import dataclass

from modiste.formats.options import DecimalMark

MAX_NUMBER = 1e15

# `$` and `¥` belong to several currencies, so they name none.
_SYMBOLS = {
    "€": "EUR",
    "£": "GBP",
    "₩": "KRW",
    "원": "KRW",
    "₹": "INR",
    "₽": "RUB",
    "zł": "PLN",
    "円": "JPY",
    "R$": "BRL",
}
_THREE_DECIMALS = {"BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"}
_UNIT = r"[A-Z]{3}|[A-Z]{0,2} ?\$|[€£¥₩₹₽₺원円元]|zł|kr\.?|Kč|(?i:usd|eur|gbp)"
_NUMBER = re.compile(
    rf"(?P<sign>[-+(]?) ?(?P<before>{_UNIT})? ?(?P<late_sign>-?)(?P<digits>[\d.,][\d.,' ]*?)(?P<exponent>[eE][-+]?\d+)?"
    rf"(?:[.,]-)? ?(?P<after>{_UNIT}|pcs\.?|units?)?(?P<end>[-)]?)",
    re.ASCII,
)


@dataclass(frozen=True)
class Written:
    """What a cell says under each decimal mark that it can be read with."""

    values: dict[DecimalMark, float]
    currency: str | None = None

    @property
    def in_doubt(self) -> bool:
        return len(set(self.values.values())) > 1


def read_number(cell: str) -> Written:
    text = unicodedata.normalize("NFKC", cell[:60]).replace("−", "-").replace("’", "'")
    match = _NUMBER.fullmatch(text)
    if not match or len(cell) > 60 or (match["sign"] == "(") != (match["end"] == ")"):
        return Written({})
    sign = -1 if match["sign"] in ("-", "(") or match["late_sign"] or match["end"] else 1
    unit = match["before"] or match["after"] or ""
    currency = _SYMBOLS.get(unit) or (unit.upper() if re.fullmatch("[A-Z]{3}|usd|eur|gbp", unit) else None)
    values: dict[DecimalMark, float] = {}
    marks: tuple[tuple[DecimalMark, str], ...] = ((".", ","), (",", "."))
    for mark, other in marks:
        grouped = rf"[1-9]\d{{0,2}}(?:[{other}' ]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"  # the second is Indian
        parts = re.fullmatch(rf"({grouped}|\d*)(?:[{mark}](\d*))?", match["digits"])
        if parts and (parts[1] or parts[2]):
            value = float(f"{re.sub('[^0-9]', '', parts[1])}.{parts[2] or 0}{match['exponent'] or ''}")
            if value <= MAX_NUMBER:
                values[mark] = sign * value
    if len(set(values.values())) > 1 and (match["exponent"] or (unit and currency not in _THREE_DECIMALS)):
        # Money has no third decimal, and a number with an exponent has no thousands.
        mark = (min if match["exponent"] else max)(values, key=lambda mark: abs(values[mark]))
        values = {mark: values[mark]}
    return Written(values, currency)
