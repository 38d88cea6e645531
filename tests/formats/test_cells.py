from datetime import UTC, datetime

import pytest

from modiste.errors import BadFileError


def prices(*cells):
    return "id;title;price\n" + "".join(f"{n};Tee;{cell}\n" for n, cell in enumerate(cells))


def times(*cells):
    return "user;item;date\n" + "".join(f"u;a;{cell}\n" for cell in cells)


@pytest.mark.parametrize(
    ("cell", "price", "currency"),
    [
        ("$2,030", 2030, None),
        ("1.234,50 €", 1234.5, "EUR"),
        ("1\u00a0234,5", 1234.5, None),
        ("CHF 1'200.50", 1200.5, "CHF"),
        ("39,000원", 39000, "KRW"),
        ("₹1,23,456", 123456, "INR"),
        ("１２", 12, None),
        ("1.234E+3", 1234, None),
        ("0.125", 0.125, None),
        ("49,-", 49, None),
        ("n/a", None, None),
    ],
)
def test_prices(read, cell, price, currency):
    item = read(prices(cell))["items"].row(0, named=True)
    assert (item["price"], item.get("currency")) == (price, currency)


@pytest.mark.parametrize("cell", ["NaN", "inf", "1e39", "-5", "(5)", "about 5", "#DIV/0!", "1.2.3", "10 - 20"])
def test_bad_prices(read, cell):
    with pytest.raises(BadFileError, match="row 3: price"):
        read(prices("5", cell))


def test_a_decimal_mark_is_shown_given_or_asked_for(read, tmp_path):
    assert read(prices("1.234", "9,50"))["items"]["price"].to_list() == [1234, 9.5]
    assert read(prices("1.234", "9.50"))["items"]["price"].to_list() == [1.234, 9.5]
    assert read(prices("1.234"), decimal=",")["items"]["price"].to_list() == [1234]
    with pytest.raises(BadFileError, match=r"row 3: price '1\.234' could be 1\.234 or 1234"):
        read(prices("5", "1.234"), skip_bad_rows=tmp_path / "bad.csv")


@pytest.mark.parametrize(
    "cell",
    [
        "2024-01-31T21:30:00Z",
        "2024-01-31 21:30",
        "2024-02-01T03:00:00.000+05:30",
        "2024-01-31 16:30:00 -0500",
        "2024-01-31 21:30:00 UTC",
        "31.01.2024 21:30",
        "1/31/24 9:30 PM",
        "January 31st, 2024 at 9:30 pm",
        "Wed, 31 Jan 2024 21:30:00 GMT",
        "2024년 1월 31일 21:30",
        "1706736600",
        "1706736600000",
        "20240131213000",
        "45322.8958333",
    ],
)
def test_times(read, cell):
    expected = datetime(2024, 1, 31, 21, 30, tzinfo=UTC)
    assert read(times(cell))["events"]["timestamp"].to_list() == [expected]
    assert read(times("2020-01-01", cell))["events"]["timestamp"][1] == expected


@pytest.mark.parametrize(
    "cell", ["2024-02-30", "2024-01-31 25:00", "yesterday", "3", "2024-01-31 09:00 CST", "9999-01-01"]
)
def test_bad_times(read, cell):
    with pytest.raises(BadFileError, match="row 2: date"):
        read(times(cell))


def test_the_order_of_a_date_is_shown_given_or_asked_for(read):
    def month(*cells, **options):
        return read(times(*cells), **options)["events"]["timestamp"][0].month

    assert (month("01/02/2024", "13/02/2024"), month("01/02/2024", "02/13/2024")) == (2, 1)
    assert month("01/02/2024", dates="month-first") == 1
    with pytest.raises(BadFileError, match=r"row 2: date '01/02/2024' could have .* --dates"):
        month("01/02/2024")
    with pytest.raises(BadFileError, match="row 3: date '02/13/2024' is not a day-first date"):
        month("13/02/2024", "02/13/2024")
